import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { clusterBarriers, memoryBarriers, warpgroupTeam } from "../../../toolkit/cuda/barriers.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import { constants, scalar } from "../../../toolkit/cuda/entry-point.js";
import { storeTransposed } from "../../../toolkit/cuda/mma.js";
import {
  evictFirst,
  loadBox,
  storeBox,
  tensorMapParameter,
  tensorMaps,
} from "../../../toolkit/cuda/tma.js";
import {
  productGroups,
  registerTransfers,
  tileDescriptors,
  warpgroupProduct,
} from "../../../toolkit/cuda/wgmma.js";
import { writeMatrixSums } from "../cuda/matrix-sums.js";
import { gemmProduct } from "../cuda/product.js";
import { resultMap } from "../cuda/tensor-maps.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import { consumerLayout } from "../cuda/wgmma-consumer.js";
import { outboxFor } from "../cuda/wgmma-outbox.js";
import { pairExchange } from "../cuda/wgmma-pair.js";
import { type Feed, producer, stageRing } from "../cuda/wgmma-producer.js";
import { wgmmaBody } from "../cuda/wgmma-source.js";
import { splitting, termsOf } from "./splitting.js";
import { tableParameters, tables } from "./tables.js";
import { factorType, unpacker } from "./unpacking.js";
import { consumerProduct } from "./wgmma-consumer.js";
import { type Parameters, planOf, tileK } from "./wgmma-plan.js";

const tiles = code`
  // A stage holds a line for each row of A, and two tiles of each term of B, with a depth of 64.
  struct TileA { static constexpr int BYTES = TILE_M * ROW_BYTES; };
  struct TileB { static constexpr int BYTES = TERMS * TILE_N * TILE_K * 2; };`;

const feed: Feed = {
  parameters: "bool streamsA",
  arguments: "tilesN == 1",
  beforeWait: "const int k = piece.firstK + step * TILE_K;",
  loads: code`
    const int2 at{k / (8 / BITS), row};
    if (streamsA) loadBox(a, at, ring.a(), filled, evictFirst());
    else loadBox(a, at, ring.a(), filled);
    loadBox(b, int3{k, column, 0}, ring.b(), filled);
    loadBox(b, int3{k + 64, column, 0}, ring.b() + TileB::BYTES / 2, filled);`,
};

export function emitWgmma(parameters: Parameters): KernelCode {
  const { tileN, consumers, blockSize, zeroPoints } = parameters;
  const type = factorType(parameters);
  const plan = planOf(parameters);
  const { tileM, rowBytes, registers, threads } = plan;
  const signature = { ...parameters, transA: "T", transB: "N" } as const;
  const product = { ...gemmProduct(signature), entry: "multiply" };
  const bulkStore = plan.outboxBytes > 0;
  const bytes = `ceil(k / ${blockSize}) * ${(blockSize * rowBytes) / tileK}`;
  const { paired } = plan.schedule;
  const terms = termsOf(parameters);
  const multiply = `multiplyPiece(sums, piece, {scales, ${zeroPoints ? "zeroPoints, " : ""}m, blocks}, firstRow, ring);`;
  const body = wgmmaBody(
    { clustered: false, paired, alternate: false, bulkStore, registers, multiply },
    product,
    feed,
  );
  return emitTiled({
    signature,
    product,
    schedule: plan.schedule,
    summary: "GEMM of block-quantised weights with wgmma, which takes them from registers.",
    constants: constants(
      { TILE_M: tileM, TILE_N: tileN, TILE_K: tileK, STAGES: plan.stages, ROW_BYTES: rowBytes },
      { TERMS: terms, BLOCK_SIZE: blockSize, GROUP: Math.min(blockSize, tileK) },
      { CLUSTER_M: 1, CLUSTER_N: 1, CONSUMERS: consumers, STRIPS: 1 },
      { THREADS: threads, TEAMS: consumers, OUTBOX_BYTES: plan.outboxBytes },
    ),
    team: warpgroupTeam,
    teams: consumers,
    partialBytes: tileM * tileN * 4,
    definitions: [
      tiles,
      consumerLayout,
      memoryBarriers,
      tensorMaps,
      evictFirst,
      loadBox(2),
      loadBox(2, true),
      loadBox(3),
      narrowPair(type),
      ...(bulkStore ? [storeTransposed, storeBox(3)] : []),
      ...(registers ? [registerTransfers] : []),
      productGroups,
      tileDescriptors,
      warpgroupProduct({
        name: "startProduct",
        type,
        columns: tileN,
        fromRegisters: true,
      }),
      unpacker(parameters),
      tables(parameters, "global"),
      stageRing,
      ...(paired ? [clusterBarriers, pairExchange] : []),
      producer(false, feed),
      consumerProduct(parameters),
      bulkStore ? outboxFor(parameters) : writeMatrixSums,
    ].join("\n\n"),
    preparations: terms > 1 ? [splitting(parameters)] : [],
    operands: [
      [
        tensorMapParameter("a", {
          tensorMap: "a",
          elementBytes: 1,
          extents: [bytes, "m"],
          strideBytes: [bytes],
          box: [rowBytes, tileM],
          swizzleBytes: rowBytes as 64 | 128,
        }),
        ...tableParameters(parameters),
        scalar("int", "blocks", `ceil(k / ${blockSize})`),
      ],
      [
        tensorMapParameter("b", {
          tensorMap: terms > 1 ? "terms" : "b",
          elementBytes: 2,
          extents: ["k", "n", terms],
          strideBytes: terms > 1 ? ["2 * k", "2 * k * n"] : ["2 * ldb", "2 * ldb"],
          box: [64, tileN, terms],
          swizzleBytes: 128,
        }),
      ],
      ...(bulkStore
        ? [[resultMap({ buffer: "c", leading: "ldc", stride: "strideC" }, parameters)]]
        : []),
    ],
    body,
    threads,
    blocksPerWorker: paired ? 2 : 1,
    occupancy: parameters.resident,
    sharedBytes: plan.sharedBytes,
  });
}
