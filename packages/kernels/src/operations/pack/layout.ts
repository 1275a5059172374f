/**
 * The order of packed weights. They are cut into tiles of 64 rows by a depth of 128, which lie row of
 * tiles after row of tiles. A tile is four strips of 16 rows, one for each warp of a warpgroup, and a
 * strip is some runs of 512 bytes, in which each lane has 16. Lane 4p + q holds the strip's rows 2p and
 * 2p + 1, at the depths 2q and 2q + 1 of every eight. The low halves of its words have the even depths
 * and the high halves the odd ones, both in rising order with the two rows in turn. One mask therefore
 * yields one register of a fragment.
 *
 * Scales and zero points lie as [row of tiles][block][64]. Whatever fills a tile up is zero.
 */
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import type { Operand } from "../../family.js";
import { storageOf } from "../../storage.js";

export type Weights = Pick<GemmProblem, "m" | "k" | "type" | "typeA" | "blockSize" | "zeroPoints">;

export const packedTile = { rows: 64, depth: 128 } as const;

export function bitsOf({ typeA }: Pick<Weights, "typeA">): number {
  return 8 * elementBytes(typeA);
}

/** The depth of packed weights is whole tiles and whole blocks. */
export function packedDepth({ k, blockSize }: Pick<Weights, "k" | "blockSize">): number {
  const granule = Math.max(packedTile.depth, blockSize);
  return granule * Math.ceil(k / granule);
}

/** Expressions in m and k for the padded rows, and for the tiles and the blocks along each. */
export function packedSizes({
  blockSize,
}: Pick<Weights, "blockSize">): Record<"rows" | "steps" | "blocks", string> {
  const granule = Math.max(packedTile.depth, blockSize);
  return {
    rows: `ceil(m / ${packedTile.rows}) * ${packedTile.rows}`,
    steps: `ceil(k / ${granule}) * ${granule / packedTile.depth}`,
    blocks: `ceil(k / ${granule}) * ${granule / blockSize}`,
  };
}

/** A product's operands `a`, `scales` and `zeroPoints`, once they are packed. */
export function packedOperands(weights: Weights): Operand[] {
  const count = packedTile.rows * Math.ceil(weights.m / packedTile.rows) * packedDepth(weights);
  const [entries, bytes] = [count / weights.blockSize, elementBytes(weights.typeA)];
  const operands: Operand[] = [
    { name: "a", type: "u8", length: count * bytes, access: "read" },
    { name: "scales", type: storageOf(weights.type), length: entries, access: "read" },
    { name: "zeroPoints", type: "u8", length: entries * bytes, access: "read" },
  ];
  return operands.slice(0, weights.zeroPoints ? 3 : 2);
}
