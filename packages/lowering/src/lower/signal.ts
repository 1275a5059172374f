/* Fourier transforms. A signal's last axis holds a real number, or the parts of a complex one. */
import { add, type Extent, entry, floorDivide, product } from "../extents.js";
import { cast, over, scalar, times } from "../graph/formulas.js";
import { call } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { alongAxis, moveAxis, narrow, reshape, slice, withLength } from "../graph/views.js";
import { type Lowerings, type Node, operator } from "./node.js";

const binsOf = (length: Extent): Extent => add(floorDivide(length, 2), 1);

/** Along the last axis but one, which is cut or filled to fit. It computes in f32. */
function transform(signal: Value, n: Extent, oneSided: boolean, inverse: boolean): Value {
  const isReal = signal.shape.at(-1) === 1;
  const kind = oneSided && inverse ? "c2r" : oneSided && isReal ? "r2c" : "c2c";
  const sized = withLength(cast(signal, "f32"), -2, kind === "c2r" ? binsOf(n) : n);
  const batch = signal.shape.slice(0, -2);
  const result = call(
    "fft",
    { n, batch: product(batch), kind, direction: inverse ? "inverse" : "forward" },
    { input: kind === "r2c" ? sized : withLength(sized, -1, 2) },
    {
      name: "output",
      type: "f32",
      shape: [...batch, kind === "r2c" ? binsOf(n) : n, kind === "c2r" ? 1 : 2],
    },
  );
  const kept = oneSided && !inverse ? narrow(result, -2, 0, binsOf(n)) : result;
  return cast(inverse ? over(kept, scalar(n, "f32")) : kept, signal.type);
}

function discreteTransform(node: Node): Value {
  const { attributes, context } = node;
  const x = node.input(0);
  const axis = context.axis(
    node.number(2, node.opset < 20 ? attributes.integer("axis", 1) : -2),
    x.shape.length,
  );
  const [oneSided, inverse] = [attributes.flag("onesided"), attributes.flag("inverse")];
  const natural = oneSided && !inverse ? entry(x.shape, axis) : node.extent(axis);
  const length = context.has(1) ? (context.scalar(1) ?? natural) : natural;
  return moveAxis(transform(moveAxis(x, axis, -2), length, oneSided, inverse), -2, axis);
}

function shortTimeTransform(node: Node): Value {
  const [given, window] = [node.input(0), node.optional(2)];
  const signal = given.shape.length === 2 ? reshape(given, [...given.shape, 1]) : given;
  const [batch, samples, parts] = signal.shape as [Extent, Extent, Extent];
  const length = (node.context.has(3) ? node.context.scalar(3) : window?.shape[0]) ?? samples;
  const axes = [0, 1, 1, 2].map((from, axis) => ({ from, step: axis === 1 ? node.number(1) : 1 }));
  const frames = slice(signal, [batch, node.extent(1), length, parts], [0, 0, 0], axes);
  const windowed = times(frames, window && alongAxis(window, 2, 4));
  return transform(windowed, length, node.attributes.flag("onesided", true), false);
}

export const signalLowerings: Lowerings = {
  DFT: operator("axis inverse onesided", discreteTransform),
  STFT: operator("onesided", shortTimeTransform),
};
