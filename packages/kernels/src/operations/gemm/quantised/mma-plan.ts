/** The sizes of the `mma.sync` kernel for block-quantised weights. */
import { elementBytes } from "@kernelpick/problem-key";
import type { Parameter } from "../../../toolkit/cuda/entry-point.js";
import { isPacked, type Signature } from "./signature.js";
import { termsOf } from "./splitting.js";

export type Tiling = {
  /** A warp sums so many blocks of 16 rows, by all of the tile's columns. */
  readonly rowBlocks: number;
  readonly tileN: number;
  /** The warps of a block lie side by side along m, and share out k. */
  readonly warpsM: number;
  readonly warpsK: number;
  readonly stages: number;
};

export type Parameters = Signature & Tiling;

/** The depth that one warp takes of a stage. */
export const warpDepth = 128;

/** What the layout of the weights decides. */
export interface Reading {
  readonly parameters: readonly Parameter[];
  /** Among them `Entry`. */
  readonly definitions: string;
  /** The statements that add up a warp's `sums`. */
  readonly summing: string;
}

export interface Plan {
  readonly threads: number;
  readonly tileM: number;
  readonly tileK: number;
  /** A product takes eight columns, so a narrower tile is repeated. */
  readonly columnBlocks: number;
  /** The weights in a word, of which each thread of a quad has one at a time. */
  readonly perWord: number;
  /** The bytes from one row of A to the next in shared memory, and from one column of B. */
  readonly pitchA: number;
  readonly pitchB: number;
  readonly sharedBytes: number;
}

export function planOf(parameters: Parameters): Plan {
  const { rowBlocks, tileN, warpsM, warpsK, stages } = parameters;
  const [weightBytes, inputBytes] = [elementBytes(parameters.typeA), elementBytes(parameters.type)];
  const [tileM, tileK] = [16 * rowBlocks * warpsM, warpDepth * warpsK];
  const columnBlocks = Math.ceil(tileN / 8);
  const perWord = 4 / weightBytes;
  // The paddings put the threads that read together into different banks.
  const readBytes = perWord * inputBytes;
  const pitchA = tileK * weightBytes + 16;
  const pitchB = isPacked(parameters)
    ? warpDepth * inputBytes + 16
    : tileK * inputBytes + (readBytes > 16 ? 16 : 4 * readBytes);
  const terms = termsOf(parameters);
  const stagedBytes = isPacked(parameters)
    ? warpsK * tileN * (stages * pitchB + (terms > 1 ? terms * (2 * warpDepth + 16) : 0))
    : stages * (tileM * pitchA + tileN * pitchB);
  const accumulatorBytes = warpsK > 1 ? 4 * warpsK * tileM * 8 * columnBlocks : 0;
  const sharedBytes = Math.max(stagedBytes, accumulatorBytes);
  const threads = 32 * warpsM * warpsK;
  return { threads, tileM, tileK, columnBlocks, perWord, pitchA, pitchB, sharedBytes };
}

/** The plan's bytes, and behind them the scales and zero points of a tile's rows, unless they are packed. */
export function sharedBytesOf(parameters: Parameters): string {
  const { type, typeA, blockSize, zeroPoints } = parameters;
  const { tileM, sharedBytes } = planOf(parameters);
  if (isPacked(parameters)) return `${sharedBytes}`;
  const entryBytes = elementBytes(type) + (zeroPoints ? elementBytes(typeA) : 0);
  return `${sharedBytes} + ${tileM} * ceil(ceil(k / ${blockSize}) * ${entryBytes})`;
}
