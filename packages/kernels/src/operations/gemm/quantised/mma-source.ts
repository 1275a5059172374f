/**
 * Block-quantised weights with `mma.sync`. The cores multiply whole numbers, and each block's scale is
 * applied to its sums in f32.
 */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import {
  argumentsOf,
  buffer,
  constants,
  entryPoint,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { loadMatrices, multiplyBlock } from "../../../toolkit/cuda/mma.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { result, resultParameters } from "../cuda/result.js";
import { packedReading } from "./mma-packed.js";
import { type Parameters, planOf, sharedBytesOf, type Tiling, warpDepth } from "./mma-plan.js";
import { rowReading } from "./mma-rows.js";
import { rowPairs } from "./row-pairs.js";
import { isPacked } from "./signature.js";
import { termsOf } from "./splitting.js";
import { tableParameters } from "./tables.js";
import { factorType, unpacker } from "./unpacking.js";

const addScaled = code`
  // A thread holds four sums of each block of 16 x 8, and an entry for each of its rows.
  constexpr int BLOCKS = ROW_BLOCKS * COLUMN_BLOCKS;

  __device__ void addScaled(Vector<Sum, 4>* sums, const Sum (*parts)[4], const Entry* entries) {
    #pragma unroll
    for (int block = 0; block < BLOCKS; block++) {
      #pragma unroll
      for (int i = 0; i < 4; i++) sums[block].elements[i] += parts[block][i] * entries[block / COLUMN_BLOCKS * 2 + i / 2].scale;
    }
  }`;

function finishing({ warpsK }: Tiling): string {
  const write = code`
    writePairs<4>(result, total.elements, top + firstRow + block / COLUMN_BLOCKS * 16 + 2 * quad,
                  left + block % COLUMN_BLOCKS * 8 + 2 * member);`;
  if (warpsK === 1) {
    return code`
      #pragma unroll
      for (int block = 0; block < BLOCKS; block++) {
        auto total = sums[block];
        ${write}
      }`;
  }
  return code`
    // The warps that shared out k now share out the blocks, and add them up.
    auto exchange = (Vector<Sum, 4>(*)[BLOCKS][32])shared + warpM * WARPS_K;
    __syncthreads();
    #pragma unroll
    for (int block = 0; block < BLOCKS; block++) exchange[warpK][block][lane] = sums[block];
    __syncthreads();
    for (int block = warpK; block < BLOCKS; block += WARPS_K) {
      Vector<Sum, 4> total = {};
      #pragma unroll
      for (int warp = 0; warp < WARPS_K; warp++) {
        const auto part = exchange[warp][block][lane];
        #pragma unroll
        for (int i = 0; i < 4; i++) total.elements[i] += part.elements[i];
      }
      ${write}
    }`;
}

export function emitMma(parameters: Parameters): KernelCode {
  const { type, typeC, blockSize, overlap, tileN } = parameters;
  const plan = planOf(parameters);
  const signature = { ...parameters, transA: "T", transB: "N" } as const;
  const group = Math.min(blockSize, warpDepth);
  const reading = (isPacked(parameters) ? packedReading : rowReading)(parameters);
  const declared = [
    [buffer("const unsigned char*", "a"), ...tableParameters(parameters), ...reading.parameters],
    [buffer("const Input*", "b"), scalar("long long", "ldb")],
    ...resultParameters(signature, "int"),
  ];
  const body = code`
    extern __shared__ __align__(32) unsigned char shared[];
    const int lane = threadIdx.x % 32, quad = lane / 4, member = lane % 4;
    // The shuffle tells the compiler that a whole warp takes the same branches.
    const unsigned warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
    const int warpM = warp % WARPS_M, warpK = warp / WARPS_M;
    const int top = blockIdx.x * TILE_M, left = blockIdx.y * TILE_N;
    const int firstRow = warpM * ROW_BLOCKS * 16, columns = min(TILE_N, n - left);
    const Result result{c, ldc, strideC, ${parameters.bias && "bias, "}alpha, beta, m, left + columns};
    Vector<Sum, 4> sums[BLOCKS] = {};

    ${reading.summing}

    ${finishing(parameters)}`;
  const source = code`
    // GEMM of block-quantised weights with mma.sync.

    ${prelude({ type, typeC, overlap })}

    ${constants(
      { TERMS: termsOf(parameters), PAIRS: plan.perWord / 2, BLOCK_SIZE: blockSize },
      { WARP_DEPTH: warpDepth, GROUP: group, GROUPS: warpDepth / group },
      { ROW_BLOCKS: parameters.rowBlocks, COLUMN_BLOCKS: plan.columnBlocks },
      { WARPS_M: parameters.warpsM, WARPS_K: parameters.warpsK, THREADS: plan.threads },
      { TILE_M: plan.tileM, TILE_N: tileN, TILE_K: plan.tileK },
      { PITCH_B: plan.pitchB, STAGES: parameters.stages },
    )}

    ${asyncCopies}

    ${multiplyBlock(factorType(parameters))}

    ${loadMatrices}

    ${unpacker(parameters)}

    ${reading.definitions}

    ${addScaled}

    ${result(signature)}

    ${rowPairs}

    ${entryPoint("multiply", "THREADS", declared, body)}`;
  return {
    source,
    launches: [
      {
        entry: "multiply",
        arguments: argumentsOf(declared),
        grid: [`ceil(m / ${plan.tileM})`, `ceil(n / ${tileN})`, 1],
        block: [plan.threads, 1, 1],
        sharedBytes: sharedBytesOf(parameters),
        overlapsPrevious: overlap,
      },
    ],
  };
}
