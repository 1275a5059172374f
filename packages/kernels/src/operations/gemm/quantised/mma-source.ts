/**
 * Block-quantised weights on the tensor cores, straight from MatMulNBits' layout. A product does not
 * mind the order of k, so a thread takes a word's numbers in the pairs that one mask yields, and
 * arranges B to match. The cores multiply the whole numbers, which 16 bits hold exactly, and each
 * block's scale is applied to its sums in f32.
 */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import {
  argumentsOf,
  buffer,
  constants,
  entryPoint,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { multiplyBlock } from "../../../toolkit/cuda/mma.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { declareResult, result, resultParameters } from "../cuda/result.js";
import { planOf, type Tiling, warpDepth } from "./mma-plan.js";
import type { Signature } from "./signature.js";

/** Defines `Zero`, `prepareZero` and `unpackPair(word, i, zero)`: numbers i and i + PAIRS, less the zero point. */
function unpacking({ type, typeA }: Signature): string {
  if (typeA === "q8" && type !== "f16") {
    return code`
      ${narrowPair("bf16")}

      using Zero = float;
      __device__ Zero prepareZero(int zero) { return 0x800000 + zero; }

      // A byte becomes the last whole digits of a float. bf16 has room only for the difference.
      __device__ Word unpackPair(unsigned word, int i, Zero zero) {
        auto number = [&](int at) { return __uint_as_float(__byte_perm(word, 0x4b000000, 0x7440 + at)) - zero; };
        return narrowPair(number(i), number(i + PAIRS));
      }`;
  }
  const [format, exponents, ones] =
    type === "f16" ? ["f16", "0x64006400", "0x3c003c00"] : ["bf16", "0x43004300", "0x3f803f80"];
  return code`
    using Zero = unsigned;
    __device__ Zero prepareZero(int zero) { return zero * 0x10001u | ${exponents} | 0x80008000u; }

    // With this exponent, a number is the last whole digits of a 16-bit float.
    __device__ Word unpackPair(unsigned word, int i, Zero zero) {
      Word pair;
      asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(pair) : "r"(word >> BITS * i), "n"(((1 << BITS) - 1) * 0x10001), "n"(${exponents}));
      asm("fma.rn.${format}x2 %0, %0, %1, %2;" : "+r"(pair) : "r"(${ones}), "r"(zero));
      return pair;
    }`;
}

/** Defines `TERMS` and `readInputs`, which gives B's elements in the pairs of `unpackPair`. */
function arranging({ type }: Signature): string {
  if (type !== "f32") {
    return code`
      constexpr int TERMS = 1;

      __device__ void readInputs(Word (&pairs)[TERMS][PAIRS], const unsigned char* from) {
        const auto words = *(const Vector<unsigned, PAIRS>*)from;
        #pragma unroll
        for (int i = 0; i < PAIRS; i++) {
          pairs[0][i] = __byte_perm(words.elements[i / 2], words.elements[(i + PAIRS) / 2], i % 2 ? 0x7632 : 0x5410);
        }
      }`;
  }
  return code`
    // An f32 is exactly the sum of three bf16, so no precision is lost.
    constexpr int TERMS = 3;

    __device__ float dropUpperHalf(float value) {
      return isinf(value) ? 0 : value - __uint_as_float(__float_as_uint(value) & 0xffff0000);
    }

    __device__ void readInputs(Word (&pairs)[TERMS][PAIRS], const unsigned char* from) {
      auto low = *(const Vector<float, PAIRS>*)from, high = *(const Vector<float, PAIRS>*)(from + 4 * PAIRS);
      #pragma unroll
      for (int i = 0; i < PAIRS; i++) {
        float first = low.elements[i], second = high.elements[i];
        #pragma unroll
        for (int term = 0; term < TERMS; term++) {
          pairs[term][i] = __byte_perm(__float_as_uint(first), __float_as_uint(second), 0x7632);
          first = dropUpperHalf(first);
          second = dropUpperHalf(second);
        }
      }
    }`;
}

const layout = code`
  struct Fragments {
    static constexpr int COUNT = ROW_BLOCKS * COLUMN_BLOCKS * 4, RUN = 1;
    __device__ static constexpr int row(int i) { return i / (COLUMN_BLOCKS * 4) * 16 + i % 4 / 2 * 8; }
    __device__ static constexpr int column(int i) { return i / 4 % COLUMN_BLOCKS * 8 + i % 2; }
  };`;

/** Rows past m repeat the last, and columns past n are left as they are: neither is stored. */
const fetching = code`
  auto fetch = [&](int stage) {
    unsigned char* tileA = shared + stage % STAGES * STAGE_BYTES;
    unsigned char* tileB = tileA + TILE_M * PITCH_A;
    constexpr int CHUNKS_A = TILE_K * BITS / 128, CHUNKS_B = TILE_K * sizeof(Input) / 16;
    if (stage < stages) {
      #pragma unroll
      for (int i = 0; i < TILE_M * CHUNKS_A / THREADS; i++) {
        const int row = (i * THREADS + thread) / CHUNKS_A, chunk = (i * THREADS + thread) % CHUNKS_A;
        const int at = 16 * (stage * CHUNKS_A + chunk);
        copyAsync<16>(tileA + row * PITCH_A + 16 * chunk, a + (long long)min(top + row, m - 1) * rowBytes + at, at < rowBytes);
      }
      #pragma unroll
      for (int i = 0; i < (TILE_N * CHUNKS_B + THREADS - 1) / THREADS; i++) {
        const int column = (i * THREADS + thread) / CHUNKS_B, chunk = (i * THREADS + thread) % CHUNKS_B;
        const int depth = stage * TILE_K + chunk * (TILE_K / CHUNKS_B);
        if (column < columns) copyAsync<16>(tileB + column * PITCH_B + 16 * chunk, b + (left + column) * ldb + depth, depth < k);
      }
    }
    commitCopies();
  };`;

/** A stage's scales and zero points are loaded while the stage before it is multiplied. */
function tables({ typeA, zeroPoints }: Signature): { declaration: string; zero: string } {
  const byte = typeA === "q4" ? "row * ((blocks + 1) / 2) + block / 2" : "row * blocks + block";
  const loaded = "current.zeros[group][i]";
  return {
    zero: !zeroPoints
      ? "1 << (BITS - 1)"
      : typeA === "q4"
        ? `${loaded} >> blockOf(stage, group) % 2 * 4 & 15`
        : loaded,
    declaration: code`
      struct Tables {
        Input scales[GROUPS][2 * ROW_BLOCKS];
        ${zeroPoints && "int zeros[GROUPS][2 * ROW_BLOCKS];"}
      };
      auto blockOf = [&](int stage, int group) {
        return min((stage * TILE_K + warpK * WARP_DEPTH + group * GROUP) / BLOCK_SIZE, blocks - 1);
      };
      auto loadTables = [&](int stage) {
        Tables tables;
        #pragma unroll
        for (int group = 0; group < GROUPS; group++) {
          #pragma unroll
          for (int i = 0; i < 2 * ROW_BLOCKS; i++) {
            const int row = min(top + firstRow + 8 * i, m - 1), block = blockOf(stage, group);
            tables.scales[group][i] = scales[row * blocks + block];
            ${zeroPoints && `tables.zeros[group][i] = zeroPoints[${byte}];`}
          }
        }
        return tables;
      };`,
  };
}

function multiplying(zero: string): string {
  return code`
    const unsigned char* tile = shared + stage % STAGES * STAGE_BYTES;
    const unsigned char* weights = tile + firstRow * PITCH_A + warpK * (WARP_DEPTH * BITS / 8) + 4 * member;
    const unsigned char* inputs = tile + TILE_M * PITCH_A + quad * PITCH_B + (warpK * WARP_DEPTH + 2 * PAIRS * member) * sizeof(Input);
    #pragma unroll
    for (int group = 0; group < GROUPS; group++) {
      Sum parts[Fragments::COUNT] = {};
      Zero zeros[2 * ROW_BLOCKS];
      #pragma unroll
      for (int i = 0; i < 2 * ROW_BLOCKS; i++) zeros[i] = prepareZero(${zero});
      #pragma unroll
      for (int depth = group * GROUP; depth < (group + 1) * GROUP; depth += 8 * PAIRS) {
        // Each two pairs of two rows make one fragment of A.
        Word fragments[ROW_BLOCKS][2 * PAIRS];
        #pragma unroll
        for (int i = 0; i < 2 * ROW_BLOCKS; i++) {
          const unsigned word = *(const unsigned*)(weights + 8 * i * PITCH_A + depth * BITS / 8);
          #pragma unroll
          for (int pair = 0; pair < PAIRS; pair++) fragments[i / 2][2 * pair + i % 2] = unpackPair(word, pair, zeros[i]);
        }
        #pragma unroll
        for (int column = 0; column < COLUMN_BLOCKS; column++) {
          Word pairs[TERMS][PAIRS];
          readInputs(pairs, inputs + 8 * column * PITCH_B + depth * sizeof(Input));
          #pragma unroll
          for (int i = 0; i < TERMS * PAIRS; i += 2) {
            #pragma unroll
            for (int row = 0; row < ROW_BLOCKS; row++) {
              multiplyBlock(parts + (row * COLUMN_BLOCKS + column) * 4, fragments[row] + i % PAIRS * 2, pairs[i / PAIRS] + i % PAIRS);
            }
          }
        }
      }
      #pragma unroll
      for (int i = 0; i < Fragments::COUNT; i++) sums[i] += parts[i] * widen(current.scales[group][Fragments::row(i) / 8]);
    }`;
}

const combining = code`
  if (WARPS_K > 1) {
    Sum* exchange = (Sum*)shared + warpM * 32 + lane;
    auto slot = [&](int warp, int i) -> Sum& { return exchange[((warp - 1) * Fragments::COUNT + i) * WARPS_M * 32]; };
    __syncthreads();
    #pragma unroll
    for (int i = 0; i < Fragments::COUNT; i++) if (warpK > 0) slot(warpK, i) = sums[i];
    __syncthreads();
    if (warpK > 0) return;
    for (int warp = 1; warp < WARPS_K; warp++) {
      #pragma unroll
      for (int i = 0; i < Fragments::COUNT; i++) sums[i] += slot(warp, i);
    }
  }`;

export function emitMma(parameters: Signature & Tiling): KernelCode {
  const { type, typeC, typeA, blockSize, zeroPoints, overlap } = parameters;
  const plan = planOf(parameters);
  const signature = { ...parameters, transA: "T", transB: "N" } as const;
  const group = Math.min(blockSize, warpDepth);
  const declared = [
    [
      buffer("const unsigned char*", "a"),
      buffer("const Input*", "scales"),
      ...(zeroPoints ? [buffer("const unsigned char*", "zeroPoints")] : []),
    ],
    [buffer("const Input*", "b"), scalar("long long", "ldb")],
    ...resultParameters(signature, "int"),
  ];
  const { declaration, zero } = tables(parameters);
  const body = code`
    extern __shared__ __align__(16) unsigned char shared[];
    ${declareResult(signature)}
    const int thread = threadIdx.x, lane = thread % 32, quad = lane / 4, member = lane % 4;
    const int warpM = thread / 32 % WARPS_M, warpK = thread / 32 / WARPS_M;
    const int tilesN = (n + TILE_N - 1) / TILE_N;
    const int top = blockIdx.x / tilesN * TILE_M, left = blockIdx.x % tilesN * TILE_N;
    const int firstRow = warpM * ROW_BLOCKS * 16 + quad, columns = min(TILE_N, n - left);
    const int blocks = (k + BLOCK_SIZE - 1) / BLOCK_SIZE, rowBytes = blocks * (BLOCK_SIZE * BITS / 8);
    const int stages = (k + TILE_K - 1) / TILE_K;

    ${fetching}

    ${declaration}

    admitNextLaunch();
    awaitPreviousLaunch();
    Sum sums[Fragments::COUNT] = {};
    Tables next = stages > 0 ? loadTables(0) : Tables{};
    for (int stage = 0; stage < STAGES - 1; stage++) fetch(stage);
    for (int stage = 0; stage < stages; stage++) {
      const Tables current = next;
      next = loadTables(stage + 1);
      awaitCopies<STAGES - 2>();
      __syncthreads();
      fetch(stage + STAGES - 1);
      ${multiplying(zero)}
    }

    ${combining}
    result.write<Fragments>(sums, 0, top + firstRow, left + 2 * member);`;
  const source = code`
    // GEMM of block-quantised weights on the tensor cores.

    ${prelude({ type, typeC, overlap })}

    ${constants(
      { BITS: typeA === "q4" ? 4 : 8, PAIRS: plan.perWord / 2, BLOCK_SIZE: blockSize },
      { WARP_DEPTH: warpDepth, GROUP: group, GROUPS: warpDepth / group },
      { ROW_BLOCKS: parameters.rowBlocks, COLUMN_BLOCKS: parameters.columnBlocks },
      { WARPS_M: parameters.warpsM, WARPS_K: parameters.warpsK, THREADS: plan.threads },
      { TILE_M: plan.tileM, TILE_N: plan.tileN, TILE_K: plan.tileK },
      { PITCH_A: plan.pitchA, PITCH_B: plan.pitchB, STAGES: parameters.stages },
    )}
    constexpr int STAGE_BYTES = TILE_M * PITCH_A + TILE_N * PITCH_B;

    ${asyncCopies}

    ${multiplyBlock(type === "f16" ? "f16" : "bf16")}

    ${unpacking(parameters)}

    ${arranging(parameters)}

    ${layout}

    ${result(signature)}

    ${entryPoint("multiply", "THREADS", declared, body)}`;
  return {
    source,
    launches: [
      {
        entry: "multiply",
        arguments: argumentsOf(declared),
        grid: [`ceil(m / ${plan.tileM}) * ceil(n / ${plan.tileN})`, 1, 1],
        block: [plan.threads, 1, 1],
        sharedBytes: plan.sharedBytes,
        overlapsPrevious: overlap,
      },
    ],
  };
}
