/**
 * How the `mma.sync` kernel reads weights in MatMulNBits' layout, through stages in shared memory. A
 * product does not mind the order of k, so a thread takes a whole word's numbers, and the elements of B
 * that go with them.
 */
import { code } from "../../../source-text.js";
import { partialCopy } from "../../../toolkit/cuda/async-copy.js";
import { type Parameters, planOf, type Reading } from "./mma-plan.js";
import type { Signature } from "./signature.js";
import { takeTerm } from "./splitting.js";
import { rowTables } from "./tables.js";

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

/** Rows past m repeat the last, and columns past n are left as they are: neither is stored. */
const fetching = code`
  constexpr int CHUNKS_A = TILE_K * BITS / 128, CHUNKS_B = TILE_K * sizeof(Input) / 16;
  constexpr int LOADS_A = TILE_M * CHUNKS_A / THREADS, ROWS_AT_ONCE = THREADS / CHUNKS_A;
  const int ownRow = thread / CHUNKS_A, ownByte = thread % CHUNKS_A * 16;
  const unsigned char* rows[LOADS_A];
  #pragma unroll
  for (int i = 0; i < LOADS_A; i++) {
    const int line = ownRow + i * ROWS_AT_ONCE, row = line / 16 * 16 + line % 8 * 2 + line / 8 % 2;
    rows[i] = a + (long long)min(top + row, m - 1) * rowBytes + ownByte;
  }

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
  Entry loaded[2 * ROW_BLOCKS];
  #pragma unroll
  for (int i = 0; i < 2 * ROW_BLOCKS; i++) {
    loaded[i] = tables.load(firstRow + i / 2 * 16 + 2 * quad + i % 2, step * TILE_K + warpK * WARP_DEPTH + member % GROUPS * GROUP).entry();
  }
  Word words[ROW_BLOCKS][4];
  #pragma unroll
  for (int group = 0; group < GROUPS; group++) {
    Sum parts[BLOCKS][4] = {};
    Entry entries[2 * ROW_BLOCKS];
    #pragma unroll
    for (int i = 0; i < 2 * ROW_BLOCKS; i++) entries[i] = GROUPS > 1 ? loaded[i].ofMember(group) : loaded[i];
    #pragma unroll
    for (int chunk = group * CHUNKS; chunk < (group + 1) * CHUNKS; chunk++) {
      // Each two pairs of two rows make one fragment of A.
      Word fragments[ROW_BLOCKS][2 * PAIRS];
      #pragma unroll
      for (int row = 0; row < ROW_BLOCKS; row++) {
        if (chunk % 2 == 0) loadMatrices<false>(words[row], weights + 16 * row * PITCH_A + 16 * chunk);
        #pragma unroll
        for (int i = 0; i < 2 * PAIRS; i++) {
          fragments[row][i] = unpackPair(words[row][chunk % 2 * 2 + i % 2], i / 2, offsetFor(entries[2 * row + i % 2].zero));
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
    addScaled(sums, parts, entries);
  }`;

export function rowReading(parameters: Parameters): Reading {
  return {
    parameters: [],
    definitions: code`
      constexpr int PITCH_A = ${planOf(parameters).pitchA}, STAGE_BYTES = TILE_M * PITCH_A + TILE_N * PITCH_B;
      // A quad takes a row's weights in chunks of 16 bytes, of which a group has so many.
      constexpr int CHUNKS = GROUP / (8 * PAIRS);

      ${partialCopy}

      ${rowTables(parameters, "shared")}

      ${inputs(parameters)}`,
    summing: code`
      const unsigned thread = threadIdx.x;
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
      #pragma unroll
      for (int step = 0; step < STAGES - 1; step++) fetch(step, step);
      #pragma unroll 1
      for (int step = 0, stage = 0, spent = STAGES - 1; step < steps; step++) {
        awaitCopies<STAGES - 2>();
        __syncthreads();
        fetch(step + STAGES - 1, spent);
        ${multiplying}
        spent = stage, stage = stage + 1 < STAGES ? stage + 1 : 0;
      }`,
  };
}
