/**
 * Block-quantised weights with `mma.sync`, straight from MatMulNBits' layout. A product does not mind
 * the order of k, so a thread takes a whole word's numbers, and the elements of B that go with them.
 * The cores multiply whole numbers, and each block's scale is applied to its sums in f32.
 */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { asyncCopies, partialCopy } from "../../../toolkit/cuda/async-copy.js";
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
import { planOf, sharedBytesOf, type Tiling, warpDepth } from "./mma-plan.js";
import type { Signature } from "./signature.js";
import { takeTerm, termsOf } from "./splitting.js";
import { tableParameters, tables } from "./tables.js";
import { factorType, unpacker } from "./unpacking.js";

const unpackPair = code`
  // Numbers i and i + PAIRS of a word, which one mask yields.
  __device__ Word unpackPair(unsigned word, int i, unsigned offset) {
    const bool first = BITS * i % 8 == 0;
    return multiplyAddPairs(word >> BITS * i / 8 * 8 & (first ? FIRST_MASK : LAST_MASK), first ? FIRST_GAIN : LAST_GAIN, offset);
  }`;

/** Defines `readInputs`, which gives the elements of B that go with a word, in the same pairs. */
function inputs({ type }: Signature): string {
  const [run, pair] =
    type === "f32"
      ? ["float, 2 * PAIRS", "takeTerm(run.elements[i], run.elements[i + PAIRS])"]
      : [
          "Word, PAIRS",
          "__byte_perm(run.elements[i / 2], run.elements[(i + PAIRS) / 2], i % 2 ? 0x7632 : 0x5410)",
        ];
  return code`
    ${type === "f32" && takeTerm}

    __device__ void readInputs(Word (&pairs)[TERMS][PAIRS], const unsigned char* from) {
      auto run = *(const Vector<${run}>*)from;
      #pragma unroll
      for (int term = 0; term < TERMS; term++) {
        #pragma unroll
        for (int i = 0; i < PAIRS; i++) pairs[term][i] = ${pair};
      }
    }`;
}

const layout = code`
  // A thread holds four sums of each block of 16 x 8: two rows, eight apart, by two columns.
  struct Block {
    static constexpr int COUNT = 4, RUN = 1;
    __device__ static constexpr int row(int i) { return i / 2 * 8; }
    __device__ static constexpr int column(int i) { return i % 2; }
  };
  constexpr int BLOCKS = ROW_BLOCKS * COLUMN_BLOCKS;`;

/** Rows past m repeat the last, and columns past n are left as they are: neither is stored. */
const fetching = code`
  constexpr int CHUNKS_A = TILE_K * BITS / 128, CHUNKS_B = TILE_K * sizeof(Input) / 16;
  constexpr int LOADS_A = TILE_M * CHUNKS_A / THREADS, ROWS_AT_ONCE = THREADS / CHUNKS_A;
  const int ownRow = thread / CHUNKS_A, ownByte = thread % CHUNKS_A * 16;
  const unsigned char* rows[LOADS_A];
  #pragma unroll
  for (int i = 0; i < LOADS_A; i++) rows[i] = a + (long long)min(top + ownRow + i * ROWS_AT_ONCE, m - 1) * rowBytes + ownByte;

  auto fetch = [&](int step, int stage) {
    unsigned char* tileA = shared + stage * STAGE_BYTES;
    unsigned char* tileB = tileA + TILE_M * PITCH_A;
    if (step < steps) {
      const int at = step * 16 * CHUNKS_A;
      #pragma unroll
      for (int i = 0; i < LOADS_A; i++) {
        copyAsync<16>(tileA + (ownRow + i * ROWS_AT_ONCE) * PITCH_A + ownByte, rows[i] + at, at + ownByte < rowBytes);
      }
      #pragma unroll
      for (int i = 0; i < TILE_N * CHUNKS_B; i += THREADS) {
        const int column = (i + thread) / CHUNKS_B, chunk = (i + thread) % CHUNKS_B;
        const int depth = step * TILE_K + chunk * (TILE_K / CHUNKS_B);
        if (column < columns) copyAsync<16>(tileB + column * PITCH_B + 16 * chunk, b + (left + column) * ldb + depth, depth < k);
      }
    }
    commitCopies();
  };`;

const multiplying = code`
  const unsigned char* tile = shared + stage * STAGE_BYTES;
  const unsigned char* weights = tile + (firstRow + lane % 16) * PITCH_A + warpK * (WARP_DEPTH * BITS / 8) + lane / 16 * 16;
  const unsigned char* inputs = tile + TILE_M * PITCH_A + quad % TILE_N * PITCH_B + (warpK * WARP_DEPTH + 2 * PAIRS * member) * sizeof(Input);
  // Each member of a quad reads the entries of one group.
  Entry entries[2 * ROW_BLOCKS];
  #pragma unroll
  for (int i = 0; i < 2 * ROW_BLOCKS; i++) {
    entries[i] = tables.load(firstRow + quad + 8 * i, step * TILE_K + warpK * WARP_DEPTH + member % GROUPS * GROUP).entry();
  }
  Word words[ROW_BLOCKS][4];
  #pragma unroll
  for (int group = 0; group < GROUPS; group++) {
    Sum parts[BLOCKS][4] = {};
    float scales[2 * ROW_BLOCKS];
    unsigned offsets[2 * ROW_BLOCKS];
    #pragma unroll
    for (int i = 0; i < 2 * ROW_BLOCKS; i++) {
      const Entry entry = GROUPS > 1 ? entries[i].ofMember(group) : entries[i];
      scales[i] = entry.scale, offsets[i] = offsetFor(entry.zero);
    }
    #pragma unroll
    for (int chunk = group * CHUNKS; chunk < (group + 1) * CHUNKS; chunk++) {
      // Each two pairs of two rows make one fragment of A.
      Word fragments[ROW_BLOCKS][2 * PAIRS];
      #pragma unroll
      for (int row = 0; row < ROW_BLOCKS; row++) {
        if (chunk % 2 == 0) loadMatrices<false>(words[row], weights + 16 * row * PITCH_A + 16 * chunk);
        #pragma unroll
        for (int i = 0; i < 2 * PAIRS; i++) {
          fragments[row][i] = unpackPair(words[row][chunk % 2 * 2 + i % 2], i / 2, offsets[2 * row + i % 2]);
        }
      }
      #pragma unroll
      for (int column = 0; column < COLUMN_BLOCKS; column++) {
        Word pairs[TERMS][PAIRS];
        readInputs(pairs, inputs + 8 * column * PITCH_B + chunk * 8 * PAIRS * sizeof(Input));
        #pragma unroll
        for (int i = 0; i < TERMS * PAIRS; i += 2) {
          #pragma unroll
          for (int row = 0; row < ROW_BLOCKS; row++) {
            multiplyBlock(parts[row * COLUMN_BLOCKS + column], fragments[row] + i % PAIRS * 2, pairs[i / PAIRS] + i % PAIRS);
          }
        }
      }
    }
    #pragma unroll
    for (int block = 0; block < BLOCKS; block++) {
      #pragma unroll
      for (int i = 0; i < 4; i++) sums[block].elements[i] += parts[block][i] * scales[block / COLUMN_BLOCKS * 2 + i / 2];
    }
  }`;

function finishing({ warpsK }: Tiling): string {
  const write = code`
    #pragma unroll
    for (int i = 0; i < 4; i++) total.elements[i] *= WEIGHT_UNIT;
    result.write<Block>(total.elements, 0, top + firstRow + block / COLUMN_BLOCKS * 16 + quad,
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

export function emitMma(parameters: Signature & Tiling): KernelCode {
  const { type, typeC, blockSize, overlap, tileN } = parameters;
  const plan = planOf(parameters);
  const signature = { ...parameters, transA: "T", transB: "N" } as const;
  const group = Math.min(blockSize, warpDepth);
  const declared = [
    [buffer("const unsigned char*", "a"), ...tableParameters(parameters)],
    [buffer("const Input*", "b"), scalar("long long", "ldb")],
    ...resultParameters(signature, "int"),
  ];
  const body = code`
    extern __shared__ __align__(32) unsigned char shared[];
    const unsigned thread = threadIdx.x;
    const int lane = threadIdx.x % 32, quad = lane / 4, member = lane % 4;
    const int warpM = threadIdx.x / 32 % WARPS_M, warpK = threadIdx.x / 32 / WARPS_M;
    const int top = blockIdx.x * TILE_M, left = blockIdx.y * TILE_N;
    const int firstRow = warpM * ROW_BLOCKS * 16, columns = min(TILE_N, n - left);
    const Result result{c, ldc, strideC, ${parameters.bias && "bias, "}alpha, beta, m, left + columns};
    const unsigned blocks = (k + BLOCK_SIZE - 1u) / BLOCK_SIZE;
    const int rowBytes = blocks * (BLOCK_SIZE * BITS / 8), steps = (k + TILE_K - 1) / TILE_K;

    ${fetching}

    admitNextLaunch();
    awaitPreviousLaunch();
    // The tile's rows of each table lie together, and are kept behind the stages.
    unsigned char* end = shared + STAGES * STAGE_BYTES;
    auto keep = [&](const void* table, int bytesPerRow) {
      const int bytes = min(TILE_M, m - top) * bytesPerRow;
      #pragma unroll 1
      for (int at = 16 * thread; at < bytes; at += 16 * THREADS) {
        copyUpTo16(end + at, (const char*)table + (top * bytesPerRow + at), min(bytes - at, 16));
      }
      return (end += TILE_M * bytesPerRow) - TILE_M * bytesPerRow;
    };
    const Tables tables{(const Input*)keep(scales, blocks * sizeof(Input)), ${parameters.zeroPoints && "keep(zeroPoints, (blocks * BITS + 7) / 8), "}TILE_M, (int)blocks};
    Vector<Sum, 4> sums[BLOCKS] = {};
    #pragma unroll
    for (int step = 0; step < STAGES - 1; step++) fetch(step, step);
    #pragma unroll 1
    for (int step = 0, stage = 0, spent = STAGES - 1; step < steps; step++) {
      awaitCopies<STAGES - 2>();
      __syncthreads();
      fetch(step + STAGES - 1, spent);
      ${multiplying}
      spent = stage, stage = stage + 1 < STAGES ? stage + 1 : 0;
    }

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
      { PITCH_A: plan.pitchA, PITCH_B: plan.pitchB, STAGES: parameters.stages },
    )}
    constexpr int STAGE_BYTES = TILE_M * PITCH_A + TILE_N * PITCH_B;
    // A quad takes a row's weights in chunks of 16 bytes, of which a group has so many.
    constexpr int CHUNKS = GROUP / (8 * PAIRS);

    ${asyncCopies}

    ${partialCopy}

    ${multiplyBlock(factorType(parameters))}

    ${loadMatrices}

    ${unpacker(parameters)}

    ${tables(parameters, "shared")}

    ${unpackPair}

    ${inputs(parameters)}

    ${layout}

    ${result(signature)}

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
