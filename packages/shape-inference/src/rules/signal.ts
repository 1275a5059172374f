import { add, multiply, product, subtract } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import { type Extent, highOf } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import type { FourierWork } from "../work.js";
import {
  entry,
  forEach,
  inMicrosoftDomain,
  shape3,
  shapeOfRankAtLeast,
  typeFromAttribute,
} from "./common.js";

interface Transform {
  readonly shape: Shape;
  readonly work: FourierWork;
}

const stridedNote = "the packed equivalent of a strided transform";

const oneSidedBins = (length: Extent): Extent => add(floorDivide(length, 2), 1);

const sizeFrom = (node: NodeContext, index: number): Extent => node.scalar(index) ?? node.fresh();

function discreteTransform(node: NodeContext): Transform {
  const shape = shapeOfRankAtLeast(node, 0, 2);
  const [oneSided, inverse] = [node.attributes.flag("onesided"), node.attributes.flag("inverse")];
  const toReal = oneSided && inverse;
  const fallback = node.opset < 20 ? node.attributes.integer("axis", 1) : -2;
  const given = node.has(2) ? node.scalar(2) : fallback;
  const axis = typeof given === "number" ? node.axis(given, shape.length) : undefined;
  if (axis === shape.length - 1) node.fail("the last axis holds the parts of a complex number");
  const signals = shape.slice(0, -1);
  const extent = axis === undefined ? node.fresh() : entry(shape, axis);
  const natural = toReal ? multiply(subtract(extent, 1), 2) : extent;
  const length = node.has(1) ? sizeFrom(node, 1) : natural;
  const unchanged = !oneSided && !node.has(1);
  const outer =
    axis === undefined
      ? signals.map((other) => (unchanged ? other : node.fresh()))
      : signals.with(axis, oneSided && !inverse ? oneSidedBins(length) : length);
  const isStrided = axis !== undefined && signals.slice(axis + 1).some((other) => other !== 1);
  return {
    shape: [...outer, toReal ? 1 : 2],
    work: {
      kind: "fourier",
      length,
      batch: axis === undefined ? node.fresh() : product(signals.toSpliced(axis, 1)),
      real: oneSided,
      inverse,
      dtype: node.type(0),
      ...(isStrided && { note: stridedNote }),
    },
  };
}

function shortTimeTransform(node: NodeContext): Transform {
  // PyTorch's exporter leaves out the last axis of a real signal.
  const signal = node.input(0).shape?.length === 2 ? node.shape(0) : shape3(node, 0);
  const [batch, samples] = [entry(signal, 0), entry(signal, 1)];
  const window = node.has(2) ? entry(node.shape(2, 1), 0) : undefined;
  const stated = node.has(3) ? sizeFrom(node, 3) : (window ?? samples);
  const length = node.same(stated, window ?? stated, "frame_length and the window");
  const step = sizeFrom(node, 1);
  if (highOf(step) < 1) node.fail("frame_step must be positive");
  const frames = add(floorDivide(subtract(samples, length), step), 1);
  if (highOf(frames) < 1) node.fail(`a frame of ${length} does not fit the signal`);
  const real = node.attributes.flag("onesided", true);
  return {
    shape: [batch, frames, real ? oneSidedBins(length) : length, 2],
    work: {
      kind: "fourier",
      length,
      batch: multiply(batch, frames),
      real,
      inverse: false,
      dtype: node.type(0),
    },
  };
}

const transformRule = (
  transform: (node: NodeContext) => Transform,
  needsValues: number[],
): ShapeRule => ({
  needsValues,
  shapes: (node) => [transform(node).shape],
  work: (node) => [transform(node).work],
});

/** A real transform along the last axis, with a complex one along each further axis of the signal. */
function realTransform(inverse: boolean): ShapeRule {
  function shapesOf(node: NodeContext): { signal: Shape; spectrum: Shape } {
    const given = shapeOfRankAtLeast(node, 0, inverse ? 2 : 1);
    if (!inverse)
      return { signal: given, spectrum: given.with(-1, oneSidedBins(entry(given, -1))) };
    const spectrum = given.slice(0, -1);
    return { signal: spectrum.with(-1, multiply(subtract(entry(spectrum, -1), 1), 2)), spectrum };
  }
  return {
    shapes: (node) => [inverse ? shapesOf(node).signal : [...shapesOf(node).spectrum, 2]],
    work(node) {
      const { signal, spectrum } = shapesOf(node);
      const first = node.axis(-node.attributes.positive("signal_ndim", 1), signal.length);
      return signal.slice(first).map((length, at): FourierWork => {
        const real = first + at === signal.length - 1;
        const batch = product(spectrum.toSpliced(first + at, 1));
        const work = {
          kind: "fourier",
          length,
          batch,
          real,
          inverse,
          dtype: node.type(0),
        } as const;
        return real ? work : { ...work, note: stridedNote };
      });
    },
  };
}

export const signalRules: Rules = {
  DFT: transformRule(discreteTransform, [1, 2]),
  STFT: transformRule(shortTimeTransform, [1, 3]),
  ...inMicrosoftDomain({
    Rfft: realTransform(false),
    Irfft: realTransform(true),
    ...forEach("ComplexMul ComplexMulConj", {
      shapes: (node) => [node.broadcast(node.shape(0), node.shape(1))],
    }),
  }),
  ...forEach("BlackmanWindow HammingWindow HannWindow", {
    needsValues: [0],
    ...typeFromAttribute("output_datatype", "FLOAT"),
    shapes: (node) => [[sizeFrom(node, 0)]],
  }),
  MelWeightMatrix: {
    needsValues: [0, 1],
    ...typeFromAttribute("output_datatype", "FLOAT"),
    shapes: (node) => [[oneSidedBins(sizeFrom(node, 1)), sizeFrom(node, 0)]],
  },
};
