/**
 * With many tokens along the instruction's N, each step's scales take longer to read and apply
 * than its products do to run. This variant computes Cᵀ = op(B)ᵀ · op(A)ᵀ, in which a thread needs few.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { SpaceDefinition } from "@kernelpick/predicates";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code, times } from "../../../source-text.js";
import { guessesWithin, table } from "../../../spaces.js";
import { storeMatrices } from "../../../toolkit/cuda/mma.js";
import type { Product } from "../cuda/product.js";
import { sharings } from "../cuda/schedule.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import { type Multiplier, wgmmaKernel } from "../cuda/wgmma.js";
import { mappedOperands, matrixFeed } from "../cuda/wgmma-operands.js";
import { byteProduct, preparationsOf } from "./product.js";
import { alongK } from "./signature.js";
import { bytePredicate, isClustered, specialiseBytes } from "./wgmma.js";
import { estimatePromoting } from "./wgmma-estimate.js";
import type { ByteSpecialised, ByteTiling } from "./wgmma-parameters.js";
import { promotingProduct } from "./wgmma-promotion.js";
import { stagedBytes, stagingFeed, tokensAlongM } from "./wgmma-scales.js";

type Tiling = Pick<
  ByteTiling,
  "tileM" | "tileN" | "clusterM" | "clusterN" | "sharing" | "stepSets"
>;
type Parameters = ByteSpecialised & Tiling;

function tilingOfC(parameters: Parameters): ByteSpecialised & ByteTiling {
  const consumers = parameters.tileN === 256 ? 2 : parameters.tileN / 64;
  return { ...parameters, ...alongK, consumers, alternate: false, resident: 1 };
}

function tilingOfTranspose(parameters: Parameters): ByteSpecialised & ByteTiling {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  return {
    ...tilingOfC(parameters),
    tileM: tileN,
    tileN: tileM,
    clusterM: clusterN,
    clusterN: clusterM,
  };
}

const layoutInC = code`
  // Where a consumer's sums lie in C, since Layout places them in its transpose.
  struct InC {
    static constexpr int COUNT = Layout::COUNT, RUN = 2;
    __device__ static constexpr int row(int i) { return Layout::column(i); }
    __device__ static constexpr int column(int i) { return Layout::row(i); }
  };`;

const warpOutbox = code`
  // A warp's sums are 16 whole columns of the tile, so it hands them to the copy engine by itself.
  struct Outbox {
    static constexpr int BOX_BYTES = 16 * 128, WARP_BYTES = OUTBOX_BYTES / 4;
    unsigned start, offset = 0;

    __device__ void send(const TensorMap& map, const Sum* sums, int batch, int row, int column) {
      const int warp = threadIdx.x % 128 / 32, lane = threadIdx.x % 32;
      #pragma unroll
      for (int strip = 0; strip < STRIPS; strip++) {
        #pragma unroll
        for (int next = 0; next < TILE_N; next += 64, offset = (offset + BOX_BYTES) % WARP_BYTES) {
          // The last box ends with the tile, and may write some rows again.
          const int first = next + 64 > TILE_N ? TILE_N - 64 : next;
          const Sum* block = sums + strip * Layout::PER_STRIP + first / 2;
          const unsigned box = start + warp * WARP_BYTES + offset;
          unsigned pairs[16];
          #pragma unroll
          for (int i = 0; i < 16; i++) pairs[i] = narrowPair(block[2 * i], block[2 * i + 1]);
          if (lane == 0) awaitStoresRead<WARP_BYTES / BOX_BYTES - 1>();
          __syncwarp();
          #pragma unroll
          for (int j = 0; j < 4; j++) storeMatrices(box + lane % 16 * 128 + ((2 * j + lane / 16) ^ lane % 8) * 16, pairs + 4 * j);
          publishShared();
          __syncwarp();
          if (lane == 0) {
            storeBox(map, {row + first, column + 64 * strip + 16 * warp, batch}, box);
            commitStores();
          }
        }
      }
    }
  };`;

/** In these statements, `row` and `column` are those of the transpose. */
function epilogueOf({ bulkStore }: Parameters, { result }: Product): Multiplier["epilogue"] {
  if (!bulkStore) {
    const store =
      "result.write<InC>(sums, piece.batch, column + Layout::firstColumn(), row + Layout::firstRow());";
    return { definitions: layoutInC, store };
  }
  return {
    definitions: [layoutInC, storeMatrices, warpOutbox].join("\n\n"),
    store: code`
      ${result.scaling}
      result.finish<InC>(sums, column + Layout::firstColumn());
      outbox.send(mapC, sums, piece.batch, column, row);`,
  };
}

function multiplierOf(parameters: Parameters): Multiplier {
  const { tileM: rows, tileN: columns, stepSets } = parameters;
  return {
    instruction: { mayOverwrite: true },
    definitions: promotingProduct({
      clustered: isClustered(parameters),
      stepSets,
      scaling: tokensAlongM,
    }),
    registers: (stepSets * rows) / 2,
    stageBytes: stagedBytes({ rows, columns, transposed: true }),
  };
}

function emit(parameters: Parameters): KernelCode {
  const ofC = byteProduct(parameters);
  const product = {
    ...ofC,
    title: `Transposed ${ofC.title}`,
    extents: { ...ofC.extents, rows: "n", columns: "m" },
  };
  const tile = { rows: parameters.tileM, columns: parameters.tileN, transposed: true };
  const feed = stagingFeed(matrixFeed(tilingOfC(parameters), true), tile);
  const multiplier = { ...multiplierOf(parameters), epilogue: epilogueOf(parameters, product) };
  return emitTiled({
    ...wgmmaKernel(tilingOfTranspose(parameters), product, feed, multiplier),
    preparations: preparationsOf(parameters),
    operands: mappedOperands(tilingOfC(parameters), true),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): ByteSpecialised | undefined {
  const specialised = problem.scales === "block" ? specialiseBytes(problem, device) : undefined;
  return specialised && isGated(problem.activation)
    ? Object.assign(specialised, { bulkStore: false })
    : specialised;
}

function tunedSpace({ n }: GemmProblem): SpaceDefinition | undefined {
  if (n <= 32) return undefined;
  return {
    parameters: {
      tileM: times(9, (index) => 64 + 16 * index),
      tileN: [64, 128, 192, 256],
      clusterM: [1, 2],
      clusterN: [1, 2],
      sharing: sharings,
      stepSets: [1, 2],
    },
    constraints: [
      "((2 if tileN == 256 else 1) + stepSets) * tileM / 2 <= (128 if tileN == 192 else 192)",
      "stepSets == 1 or tileN < 256",
      "clusterM * clusterN < 4 or tileM * tileN <= 128 * 128",
    ],
  };
}

const shortlist = table(
  "tileM tileN clusterM clusterN sharing stepSets",
  [128, 256, 2, 1, "none", 1],
  [112, 256, 2, 1, "none", 1],
  [128, 192, 2, 1, "split", 1],
  [128, 128, 1, 2, "none", 2],
  [128, 128, 1, 2, "split", 2],
  [96, 128, 2, 1, "none", 2],
  [128, 64, 1, 2, "none", 2],
);

/** fp8 with blocks' scales, and with the tokens along the instruction's M. */
export const transposedWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  ByteSpecialised,
  Tiling
>({
  name: "cuda-8bit-wgmma-transposed",
  language: "cuda",
  tuned: ["tileM", "tileN", "clusterM", "clusterN", "sharing", "stepSets"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, shortlist),
  predicate: bytePredicate,
  emit,
  estimateMicros: (parameters, problem, device) =>
    estimatePromoting(
      tilingOfTranspose(parameters),
      { ...problem, m: problem.n, n: problem.m },
      device,
      false,
    ),
});
