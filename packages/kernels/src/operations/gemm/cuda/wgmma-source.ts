/**
 * The warpgroup kernel. One thread, the producer, has the TMA fill a ring of stages; the
 * consumers, a warpgroup each, multiply from them. Consumers either share each tile by rows, or
 * alternate, so that one's epilogue hides behind the other's products.
 */
import { code } from "../../../source-text.js";
import type { Product } from "./product.js";
import { forEachPiece } from "./schedule.js";
import type { Feed } from "./wgmma-producer.js";

/** What shapes the kernel's body. */
export interface Roles {
  readonly clustered: boolean;
  readonly alternate: boolean;
  readonly bulkStore: boolean;
  /** The statement by which consumers that do not alternate multiply a piece, if it is their own. */
  readonly multiply?: string;
  /** The statements by which consumers store a tile, if they are their own. */
  readonly store?: string;
  /** What the producer keeps and each consumer takes, where the even split is not enough. */
  readonly registers?: { readonly producer: number; readonly consumer: number };
}

function consumerLoop(roles: Roles, { result }: Product): string {
  const { alternate, bulkStore, multiply } = roles;
  const product = alternate
    ? code`
      const int index = pieces++;
      if (index % 2 != consumer) {
        ring.skip(piece.steps());
        continue;
      }
      if (index > 0) awaitPhase(ring.turn(consumer), (index - 1) / 2 % 2);
      multiplyPiece(sums, piece.steps(), firstRow, ring, [&] {
        if (threadIdx.x % 32 == 0) arriveAt(ring.turn(1 - consumer));
      });`
    : (multiply ?? "multiplyPiece(sums, piece.steps(), firstRow, ring, [] {});");
  const store = bulkStore
    ? code`
      ${result.scaling}
      result.finish<Layout>(sums, row + Layout::firstRow());
      outbox.send(mapC, sums, piece.batch, row, column);`
    : "writeSums(result, sums, piece.batch, row, column);";
  return code`
    const int firstRow = ${alternate ? 0 : "consumer * STRIPS * 64"};
    const int team = (rankN() * CLUSTER_M + rankM())${alternate ? "" : " * CONSUMERS + consumer"};
    ${alternate && "int pieces = 0;"}
    ${bulkStore && "Outbox outbox{ring.outbox(consumer)};"}
    ${bulkStore && "if (threadIdx.x == 0) prefetchMap(mapC);"}
    awaitPreviousLaunch();
    ${forEachPiece(code`
      Sum sums[Layout::COUNT];
      ${product}
      if (!combinePieces(sums, piece, schedule, team, partials, arrivals)) continue;
      const int row = piece.row + rankM() * TILE_M + firstRow, column = piece.column + rankN() * TILE_N;
      ${roles.store ?? store}`)}
    ${bulkStore && "if (threadIdx.x % 32 == 0) awaitStoresRead();"}`;
}

export function wgmmaBody(roles: Roles, product: Product, feed: Feed): string {
  const { clustered, alternate, registers } = roles;
  return code`
    extern __shared__ unsigned char shared[];
    Ring ring{((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u};
    if (threadIdx.x == CONSUMERS * 128) prefetchMap(a), prefetchMap(b);
    if (threadIdx.x < STAGES) {
      initBarrier(ring.filled(threadIdx.x), ${feed.assistant ? "1 + 32" : 1});
      initBarrier(ring.emptied(threadIdx.x), 4 * TEAMS);
      ${alternate && "if (threadIdx.x < CONSUMERS) initBarrier(ring.turn(threadIdx.x), 4);"}
      publishShared();
    }
    __syncthreads();
    ${clustered && "shareBarriers();"}

    // The shuffle tells the compiler that a whole warp takes the same branch.
    const int consumer = __shfl_sync(~0u, threadIdx.x / 128, 0);
    if (consumer == CONSUMERS) {
      ${registers && `keepRegisters<${registers.producer}>();`}
      if (threadIdx.x % 128 == 0) produce(a, b, ${feed.arguments && `${feed.arguments}, `}schedule, ring);
      ${feed.assistant && `if (threadIdx.x % 128 / 32 == 1) ${feed.assistant}`}
    } else {
      ${registers && `takeRegisters<${registers.consumer}>();`}
      ${consumerLoop(roles, product)}
    }`;
}
