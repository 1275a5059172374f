/** The sizes of the tensor-core kernel for block-quantised weights. */
import { elementBytes } from "@kernelpick/problem-key";
import type { Signature } from "./signature.js";

export type Tiling = {
  /** A warp sums so many blocks of 16 rows, by so many of 8 columns. */
  readonly rowBlocks: number;
  readonly columnBlocks: number;
  /** The warps of a block lie side by side along m, and share out k. */
  readonly warpsM: number;
  readonly warpsK: number;
  readonly stages: number;
};

/** The depth that one warp takes of a stage. */
export const warpDepth = 128;

export interface Plan {
  readonly threads: number;
  readonly tileM: number;
  readonly tileN: number;
  readonly tileK: number;
  /** The weights in a word, of which each thread of a quad has one at a time. */
  readonly perWord: number;
  /** The bytes from one row of A to the next in shared memory, and from one column of B. */
  readonly pitchA: number;
  readonly pitchB: number;
  readonly sharedBytes: number;
}

export function planOf(parameters: Pick<Signature, "type" | "typeA"> & Tiling): Plan {
  const { rowBlocks, columnBlocks, warpsM, warpsK, stages } = parameters;
  const [weightBytes, inputBytes] = [elementBytes(parameters.typeA), elementBytes(parameters.type)];
  const [tileM, tileN, tileK] = [16 * rowBlocks * warpsM, 8 * columnBlocks, warpDepth * warpsK];
  const perWord = 4 / weightBytes;
  // The paddings put the threads that read together into different banks.
  const readBytes = perWord * inputBytes;
  const pitchA = tileK * weightBytes + 16;
  const pitchB = tileK * inputBytes + (readBytes > 16 ? 16 : 4 * readBytes);
  const accumulatorBytes = 4 * (warpsK - 1) * tileM * tileN;
  const sharedBytes = Math.max(stages * (tileM * pitchA + tileN * pitchB), accumulatorBytes);
  return {
    threads: 32 * warpsM * warpsK,
    tileM,
    tileN,
    tileK,
    perWord,
    pitchA,
    pitchB,
    sharedBytes,
  };
}
