import type { Pattern } from "../graph/rewrite.js";
import { make } from "../graph/value.js";

/** Has constant block-quantised weights packed as they load. It runs once their rows are final. */
export const packedWeights =
  (packs: () => boolean): Pattern =>
  (value) => {
    if (value.kind !== "blockMatmul") return undefined;
    const { b, scales, zeroPoints = b } = value.inputs;
    const isConstant = b.isConstant && scales.isConstant && zeroPoints.isConstant;
    return isConstant && packs() ? make({ ...value, isPacked: true }) : undefined;
  };
