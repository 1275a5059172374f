/** Packs on the host, for the checks of the packing and of the products that read it. */
import type { Axis, Pattern } from "../../check.js";
import { bitsOf, packedDepth, packedTile, type Weights } from "./layout.js";

/** The values of `a`, `scales` and `zeroPoints` for some rows, in MatMulNBits' layout. */
export type Rows = Readonly<Record<string, Pick<Pattern, "values">>>;

/** What one pair of rows has of a run. */
const pairBytes = 64;

/**
 * The packed buffers of weights whose rows 2i and 2i + 1 are pair number `pairs[i]` of the `count`
 * given rows.
 */
export function packedPatterns(
  weights: Weights,
  { a, scales, zeroPoints }: Rows,
  count: number,
  pairs: Uint32Array,
): Record<string, Pattern> {
  const { m, k, blockSize } = weights;
  const [bits, depth, givenBlocks] = [
    bitsOf(weights),
    packedDepth(weights),
    Math.ceil(k / blockSize),
  ];
  const [steps, runs, blocks] = [depth / packedTile.depth, bits / 2, depth / blockSize];
  // One more pair, of zeros, fills the last tile.
  const zeros = Math.ceil(count / 2);
  const perTile = packedTile.rows / 2;
  const all = new Uint32Array(perTile * Math.ceil(m / packedTile.rows)).fill(zeros);
  all.set(pairs);
  const byPair = (stride: number, length: number, place: (pair: number) => number): Axis => ({
    extent: all.length,
    stride,
    offsets: all.map((pair) => pair * length),
    positions: all.map((_, pair) => place(pair)),
  });
  const numbersOf = (bytes: ArrayLike<number>, length: number) => (row: number, at: number) => {
    const bit = row * 8 * Math.ceil((length * bits) / 8) + at * bits;
    const byte = row < count && at < length ? (bytes[Math.floor(bit / 8)] as number) : 0;
    return (byte >> (bit % 8)) & (2 ** bits - 1);
  };

  /** A table in which each pair of rows has `width` elements for each block. */
  function table(
    width: number,
    element: (pair: number, block: number, at: number) => number,
  ): Pattern {
    const length = blocks * width;
    return {
      values: new Float64Array((zeros + 1) * length).map((_, at) =>
        element(Math.floor(at / length), Math.floor((at % length) / width), at % width),
      ),
      axes: [
        { extent: width, stride: 1, offsets: 1 },
        { extent: blocks, stride: perTile * width, offsets: width },
        byPair(
          width,
          length,
          (pair) => Math.floor(pair / perTile) * perTile * blocks + (pair % perTile),
        ),
      ],
    };
  }

  const number = numbersOf(a?.values ?? [], givenBlocks * blockSize);
  const length = steps * runs * pairBytes;
  const bytes = new Uint8Array((zeros + 1) * length);
  for (let row = 0; row < count; row++) {
    for (let at = 0; at < depth; at++) {
      const bit = bitInPair(row % 2, at, bits);
      (bytes[(row >> 1) * length + (bit >> 3)] as number) |= number(row, at) << (bit % 8);
    }
  }
  const zero = numbersOf(zeroPoints?.values ?? [], givenBlocks);
  return {
    a: {
      values: bytes,
      axes: [
        { extent: pairBytes, stride: 1, offsets: 1 },
        { extent: runs, stride: 8 * pairBytes, offsets: pairBytes },
        { extent: steps, stride: perTile * runs * pairBytes, offsets: runs * pairBytes },
        byPair(pairBytes, length, (pair) => {
          const strip = Math.floor(pair / perTile) * 4 * steps + ((pair % perTile) >> 3);
          return strip * runs * 8 + (pair % 8);
        }),
      ],
    },
    scales: table(2, (pair, block, at) =>
      block < givenBlocks ? (scales?.values[(2 * pair + at) * givenBlocks + block] ?? 0) : 0,
    ),
    ...(zeroPoints && {
      zeroPoints: table(bits / 4, (pair, block, at) =>
        bits === 8
          ? zero(2 * pair + at, block)
          : zero(2 * pair, block) + 16 * zero(2 * pair + 1, block),
      ),
    }),
  };
}

/** Where a number lies among the bits of its pair of rows, if their runs are laid end to end. */
function bitInPair(row: number, depth: number, bits: number): number {
  const bit = (2 * (depth >> 3) + row) * bits;
  const [word, lane] = [bit >> 4, (depth >> 1) % 4];
  return 32 * (16 * (word >> 2) + 4 * lane + (word % 4)) + 16 * (depth % 2) + (bit % 16);
}
