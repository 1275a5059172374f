/**
 * Hopper's kernel for block-quantised weights. One thread has the TMA fill a ring of stages. Each
 * consumer, a warpgroup, unpacks 64 rows of it into the registers from which `wgmma` takes them.
 */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { memoryBarriers, warpgroupTeam } from "../../../toolkit/cuda/barriers.js";
import { clusterExchange } from "../../../toolkit/cuda/cluster.js";
import { boxScalar, constants } from "../../../toolkit/cuda/entry-point.js";
import { evictFirst, loadBox, tensorMapParameter, tensorMaps } from "../../../toolkit/cuda/tma.js";
import {
  productGroups,
  registerTransfers,
  tileDescriptors,
  warpgroupProduct,
} from "../../../toolkit/cuda/wgmma.js";
import { gemmProduct } from "../cuda/product.js";
import { forEachPiece } from "../cuda/schedule.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import { stageRing } from "../cuda/wgmma-producer.js";
import { rowPairs } from "./row-pairs.js";
import { isPacked } from "./signature.js";
import { splitting, termsOf } from "./splitting.js";
import { factorType, unpacker } from "./unpacking.js";
import { consumerProduct, turns } from "./wgmma-consumer.js";
import { exchange } from "./wgmma-exchange.js";
import { packedFeed } from "./wgmma-packed.js";
import { type Parameters, type Plan, planOf, takesTurns, type WeightFeed } from "./wgmma-plan.js";
import { rowFeed } from "./wgmma-rows.js";
import { factors, oneSet, twoSets } from "./wgmma-sums.js";

const stage = code`
  // A stage holds each consumer's weights, then any tables, and then two tiles of B's terms for
  // each 128 of its depth.
  struct TileA { static constexpr int BYTES = (CONSUMERS * (WEIGHT_BYTES + TABLE_BYTES) + 1023) / 1024 * 1024; };
  struct TileB { static constexpr int BYTES = TERMS * TILE_N * TILE_K * 2; };

  __device__ void readWords(unsigned* words, unsigned address) {
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(address));
  }`;

const producer = code`
  __device__ void produce(const Source& source, const TensorMap& b, const Piece& piece, int bytes, bool streams, Ring& ring) {
    #pragma unroll 1
    for (int step = 0, k = piece.firstK; step < piece.steps(); step++, k += TILE_K, ring.advance()) {
      const unsigned filled = ring.filled(ring.stage);
      awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);
      expectBytes(filled, bytes);
      source.load(piece.row, k, streams, ring.a(), filled);
      #pragma unroll
      for (int i = 0; i < TILE_K / 64; i++) loadBox(b, int3{k + 64 * i, piece.column, 0}, ring.b() + i * TERMS * TILE_N * 128, filled);
    }
  }`;

const production = "produce(source, b, piece, loadedBytes, tilesN == 1, ring);";

const consumption = code`
  Sum sums[SUMS];
  Weights weights(source, piece, consumer);
  multiplyPiece(sums, piece.steps(), weights, ring, turns);
  const int row = piece.row + consumer % CONSUMERS_M * 64 + threadIdx.x % TEAM / 4 * 2;
  const int column = piece.column + threadIdx.x % 4 * 2;`;

/** How a block comes by its pieces, and what each role does with them. */
interface Work {
  readonly firstPiece: string;
  readonly producing: string;
  readonly consuming: string;
}

/** Half of one tile. Such a launch is short, so the way to its first load is too. */
const ofPair: Work = {
  firstPiece: code`
    const unsigned tile = blockIdx.x / 2, across = Piece::quotient(tile, tilesM);
    const int half = ((k + TILE_K - 1u) / TILE_K + 1) / 2 * TILE_K;
    piece.row = (tile - across * tilesM) * TILE_M, piece.column = across * TILE_N;
    piece.firstK = rankK() * half, piece.depth = rankK() ? k - half : half;`,
  producing: production,
  consuming: code`
    ${consumption}
    Sum own[Exchange::OWN];
    if (Exchange::finish(own, sums, ring, consumer)) {
      writePairs<Exchange::OWN>(result, own, row, column + Exchange::holder(consumer) * OWN_BLOCKS * 8);
    }`,
};

const scheduled: Work = {
  firstPiece: "piece.advance(schedule);",
  producing: code`
    do {
      ${production}
    } while (piece.advance(schedule));`,
  consuming: forEachPiece(code`
    ${consumption}
    if (combinePieces(sums, piece, schedule, consumer, partials, arrivals)) writePairs<SUMS>(result, sums, row, column);`),
};

function body({ registers, schedule: { paired } }: Plan, { members }: WeightFeed): string {
  const { firstPiece, producing, consuming } = paired ? ofPair : scheduled;
  return code`
    extern __shared__ unsigned char shared[];
    Ring ring{((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u};
    const Source source{${members}};
    // The shuffle tells the compiler that a whole warp takes the same branch.
    const int warp = __shfl_sync(~0u, threadIdx.x / 32, 0), consumer = warp / 4;
    auto first = [&] {
      Piece piece(schedule);
      ${firstPiece}
      return piece;
    };

    // All that the first load waits for is done side by side.
    if (warp < 3 && electOne()) {
      if (warp == 0) {
        source.prefetch(first());
      } else if (warp == 1) {
        #pragma unroll
        for (int stage = 0; stage < STAGES; stage++) initBarrier(ring.filled(stage), 1), initBarrier(ring.emptied(stage), 4 * CONSUMERS);
        publishShared();
      } else {
        prefetchMap(b);
        ${paired && "Exchange::init(ring);"}
      }
    }
    __syncthreads();
    ${paired && "arriveAtCluster();"}

    if (consumer == CONSUMERS) {
      ${registers && `keepRegisters<${registers.producer}>();`}
      if (warp % 4 == 0 && electOne()) {
        Piece piece = first();
        awaitPreviousLaunch();
        admitNextLaunch();
        ${producing}
      }
    } else {
      ${registers && `takeRegisters<${registers.consumer}>();`}
      const Turns turns{consumer};
      turns.open();
      ${paired && "const Piece piece = first();"}
      awaitPreviousLaunch();
      ${consuming}
      turns.close();
    }`;
}

export function emitWgmma(parameters: Parameters): KernelCode {
  const { consumersM, consumersK, tileN, blockSize } = parameters;
  const plan = planOf(parameters);
  const { consumers, tileM, group, schedule, registers, threads } = plan;
  const signature = { ...parameters, transA: "T", transB: "N" } as const;
  const feed = (isPacked(parameters) ? packedFeed : rowFeed)(parameters);
  const terms = termsOf(parameters);
  const batch = Math.min(group / 16, tileN <= 64 ? 2 : 4);
  // The TMA is slow to fill in columns past n. Only a box of several terms needs them.
  const columns = terms > 1 ? tileN : `min(n, ${tileN})`;
  return emitTiled({
    signature,
    product: { ...gemmProduct(signature), entry: "multiply" },
    schedule,
    summary: "GEMM of block-quantised weights with wgmma, which takes them from registers.",
    constants: constants(
      { TILE_M: tileM, TILE_N: tileN, TILE_K: schedule.tileK, SUMS: tileN / 2, TERMS: terms },
      {
        BLOCK_SIZE: blockSize,
        GROUP: group,
        GROUPS: 128 / group,
        BATCH: batch,
        SHORT_OF_REGISTERS: Number(consumers === 4 && tileN > 32),
      },
      { CONSUMERS_M: consumersM, CONSUMERS_K: consumersK, CONSUMERS: consumers, TEAMS: consumers },
      { THREADS: threads, CLUSTER_M: 1, CLUSTER_N: 1, STAGES: plan.stages },
      {
        WEIGHT_BYTES: plan.weightBytes,
        TABLE_BYTES: plan.tableBytes,
      },
      { OWN_BLOCKS: plan.ownBlocks, OUTBOX_BYTES: plan.inboxBytes },
    ),
    team: warpgroupTeam,
    teams: consumers,
    partialBytes: tileM * tileN * 4,
    definitions: [
      memoryBarriers,
      tensorMaps,
      evictFirst,
      loadBox(3),
      ...(registers ? [registerTransfers] : []),
      productGroups,
      tileDescriptors,
      warpgroupProduct({
        name: "startProduct",
        type: factorType(parameters),
        columns: tileN,
        fromRegisters: true,
        mayOverwrite: true,
      }),
      unpacker(parameters),
      rowPairs,
      stage,
      stageRing,
      feed.definitions,
      producer,
      turns(takesTurns(plan)),
      factors,
      plan.sets === 2 ? twoSets : oneSet(factorType(parameters)),
      consumerProduct,
      ...(schedule.paired ? [clusterExchange, exchange] : []),
    ].join("\n\n"),
    preparations: terms > 1 ? [splitting(parameters)] : [],
    operands: [
      ...feed.parameters,
      [
        tensorMapParameter("b", {
          tensorMap: terms > 1 ? "terms" : "b",
          elementBytes: 2,
          extents: ["k", "n", terms],
          strideBytes: terms > 1 ? ["2 * k", "2 * k * n"] : ["2 * ldb", "2 * ldb"],
          box: [64, tileN, terms],
          boxLines: columns,
          swizzleBytes: 128,
        }),
        boxScalar("loadedBytes", {
          whole: plan.loadedBytes,
          fitted: `${plan.loadedBytes} - (${tileN} - ${columns}) * ${2 * schedule.tileK}`,
        }),
      ],
    ],
    body: body(plan, feed),
    threads,
    blocksPerWorker: schedule.paired ? 2 : 1,
    occupancy: parameters.resident,
    sharedBytes: plan.sharedBytes,
  });
}
