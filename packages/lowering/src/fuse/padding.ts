import { add, entry, isAtMost, subtract } from "../extents.js";
import type { Pattern } from "../graph/rewrite.js";
import { make } from "../graph/value.js";

/** Zeros that are put around an image, as TensorFlow's models do, become a convolution's own padding. */
export const convolutionPadding: Pattern = (value) => {
  if (value.kind !== "conv" || value.transposed) return undefined;
  const padded = value.inputs.x;
  if (padded.kind !== "pad" || padded.mode !== "constant" || padded.value !== 0) return undefined;
  const { before, inputs, shape } = padded;
  const after = shape.map((extent, axis) =>
    subtract(extent, add(entry(inputs.x.shape, axis), entry(before, axis))),
  );
  const fits = [before, after].every((side) =>
    side.every((amount, axis) => (axis < 2 ? amount === 0 : isAtMost(0, amount))),
  );
  const window = value.window.map((along, axis) => ({
    ...along,
    before: add(along.before, entry(before, axis + 2)),
    after: add(along.after, entry(after, axis + 2)),
  }));
  return fits ? make({ ...value, inputs: { ...value.inputs, x: inputs.x }, window }) : undefined;
};
