/* Operators that pick elements out. */
import { product } from "../data-types.js";
import {
  attribute,
  floatsOf,
  type HostOperator,
  type HostTensor,
  int64s,
  numbersOf,
} from "./host-tensor.js";

export const nonZero: HostOperator = ([x]) => {
  const { dims, data } = x as HostTensor;
  const offsets: number[] = [];
  for (let offset = 0; offset < data.length; offset++)
    if (Number(data[offset]) !== 0) offsets.push(offset);
  // As in onnxruntime, a scalar counts as a vector.
  const extents = dims.length > 0 ? dims : [1];
  const coordinates = extents.flatMap((extent, axis) => {
    const stride = product(extents.slice(axis + 1));
    return offsets.map((offset) => Math.floor(offset / stride) % extent);
  });
  return [int64s([extents.length, offsets.length], coordinates)];
};

/** TopK of integers. Ties go to the lower index, as they do in the kernels for floats. */
export const topK: HostOperator = ([x, count], step) => {
  const { type, dims, data } = x as HostTensor;
  const axis = (attribute(step, "axis", -1) + dims.length) % dims.length;
  const k = numbersOf(count)[0] ?? attribute(step, "k", 0);
  const [n = 0, inner] = [dims[axis], product(dims.slice(axis + 1))];
  const sign = attribute(step, "largest", 1) ? -1 : 1;
  const shape = dims.with(axis, k);
  const values = data.slice(0, product(shape));
  const indices = new Array<number>(values.length);
  for (let line = 0; line * k < values.length; line++) {
    const [row, column] = [Math.floor(line / inner), line % inner];
    const at = (index: number): number | bigint => data[(row * n + index) * inner + column] ?? 0;
    const order = Array.from({ length: n }, (_, index) => index).sort(
      (a, b) => sign * (Number(at(a) > at(b)) - Number(at(a) < at(b))),
    );
    for (const [place, index] of order.slice(0, k).entries()) {
      values[(row * k + place) * inner + column] = at(index);
      indices[(row * k + place) * inner + column] = index;
    }
  }
  return [{ type, dims: shape, data: values }, int64s(shape, indices)];
};

type Box = readonly [top: number, left: number, bottom: number, right: number];

function boxAt(boxes: Float32Array, index: number, isCentred: boolean): Box {
  const [a = 0, b = 0, c = 0, d = 0] = boxes.subarray(4 * index, 4 * index + 4);
  if (isCentred) return [b - d / 2, a - c / 2, b + d / 2, a + c / 2];
  return [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
}

const areaOf = ([top, left, bottom, right]: Box): number =>
  Math.fround(Math.max(bottom - top, 0) * Math.max(right - left, 0));

function intersectionOverUnion(a: Box, b: Box): number {
  const shared = areaOf([
    Math.max(a[0], b[0]),
    Math.max(a[1], b[1]),
    Math.min(a[2], b[2]),
    Math.min(a[3], b[3]),
  ]);
  return shared === 0 ? 0 : Math.fround(shared / Math.fround(areaOf(a) + areaOf(b) - shared));
}

export const nonMaxSuppression: HostOperator = ([boxes, scores, ...limits], step) => {
  const [batch = 0, classes = 0, count = 0] = scores?.dims ?? [];
  const [most = 0, overlap = 0, least = -Infinity] = [0, 1, 2].map(
    (index) => numbersOf(limits[index])[0],
  );
  const isCentred = attribute<number>(step, "center_point_box", 0) === 1;
  const selected: number[] = [];
  for (let line = 0; line < batch * classes; line++) {
    const image = Math.floor(line / classes);
    const candidates = Array.from(
      floatsOf(scores).subarray(line * count, (line + 1) * count),
      (score, index) => ({ score, index }),
    )
      .filter(({ score }) => score > least)
      .sort((a, b) => b.score - a.score);
    const kept: Box[] = [];
    for (const { index } of candidates) {
      if (kept.length >= most) break;
      const box = boxAt(floatsOf(boxes), image * count + index, isCentred);
      if (kept.some((other) => intersectionOverUnion(box, other) > overlap)) continue;
      kept.push(box);
      selected.push(image, line % classes, index);
    }
  }
  return [int64s([selected.length / 3, 3], selected)];
};
