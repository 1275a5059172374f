import { SessionError } from "../errors.js";
import { attribute, floatsOf, type HostOperator, numbersOf } from "./host-tensor.js";

/** The two positions on either side of a sample, and their weights. */
type Tap = readonly [low: number, high: number, lowWeight: number, highWeight: number];

/** For each bin along one axis of a region, its samples. */
function binsAlong(
  start: number,
  length: number,
  bins: number,
  ratio: number,
  extent: number,
): Tap[][] {
  const samples = ratio > 0 ? ratio : Math.ceil(length / bins);
  return Array.from({ length: bins }, (_, bin) =>
    Array.from({ length: samples }, (_, sample): Tap => {
      const position = start + ((bin + (sample + 0.5) / samples) * length) / bins;
      if (!(position >= -1 && position <= extent)) return [0, 0, 0, 0];
      const inside = Math.min(Math.max(position, 0), extent - 1);
      const low = Math.floor(inside);
      return [low, Math.min(low + 1, extent - 1), 1 - (inside - low), inside - low];
    }),
  );
}

/** One bin of one plane. As in ONNX, `max` takes the greatest of the weighted corners. */
function pooled(
  plane: Float32Array,
  width: number,
  down: readonly Tap[],
  across: readonly Tap[],
  isMax: boolean,
): number {
  let result = isMax && down.length * across.length > 0 ? -Infinity : 0;
  for (const [top, bottom, topWeight, bottomWeight] of down) {
    for (const [left, right, leftWeight, rightWeight] of across) {
      const a = topWeight * leftWeight * (plane[top * width + left] as number);
      const b = topWeight * rightWeight * (plane[top * width + right] as number);
      const c = bottomWeight * leftWeight * (plane[bottom * width + left] as number);
      const d = bottomWeight * rightWeight * (plane[bottom * width + right] as number);
      result = isMax ? Math.max(result, a, b, c, d) : result + a + b + c + d;
    }
  }
  return isMax ? result : result / Math.max(down.length * across.length, 1);
}

export const roiAlign: HostOperator = ([x, regions, images], step) => {
  const [batch = 0, channels = 0, height = 0, width = 0] = x?.dims ?? [];
  const [rows, columns] = [attribute(step, "output_height", 1), attribute(step, "output_width", 1)];
  const [ratio, scale] = [
    attribute(step, "sampling_ratio", 0),
    attribute(step, "spatial_scale", 1),
  ];
  const isMax = attribute<string>(step, "mode", "avg") === "max";
  const isCentred =
    step.opset >= 16 &&
    attribute(step, "coordinate_transformation_mode", "half_pixel") === "half_pixel";
  const imageOf = numbersOf(images);
  const data = new Float32Array(imageOf.length * channels * rows * columns);
  let written = 0;
  for (const [region, image] of imageOf.entries()) {
    if (image < 0 || image >= batch)
      throw new SessionError(`node "${step.label}": there is no image ${image}`);
    const corners = floatsOf(regions).subarray(4 * region, 4 * region + 4);
    const [left = 0, top = 0, right = 0, bottom = 0] = Array.from(
      corners,
      (at) => at * scale - (isCentred ? 0.5 : 0),
    );
    const span = (length: number): number => (isCentred ? length : Math.max(length, 1));
    const down = binsAlong(top, span(bottom - top), rows, ratio, height);
    const across = binsAlong(left, span(right - left), columns, ratio, width);
    for (let channel = 0; channel < channels; channel++) {
      const plane = floatsOf(x).subarray((image * channels + channel) * height * width);
      for (const row of down)
        for (const column of across) data[written++] = pooled(plane, width, row, column, isMax);
    }
  }
  return [{ type: "f32", dims: [imageOf.length, channels, rows, columns], data }];
};
