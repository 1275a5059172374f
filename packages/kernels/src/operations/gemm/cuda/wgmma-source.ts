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
  /** Whether two blocks add their halves of a tile, as `pairExchange` has it. */
  readonly paired?: boolean;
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
  const { paired, alternate, bulkStore, multiply } = roles;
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
  const combine = paired
    ? "Pair::combine(sums, ring, consumer)"
    : "combinePieces(sums, piece, schedule, team, partials, arrivals)";
  const store = bulkStore
    ? code`
      ${result.scaling}
      result.finish<Layout>(sums, row + Layout::firstRow());
      outbox.send(mapC, sums, piece.batch, row, column);`
    : "writeSums(result, sums, piece.batch, row, column);";
  return code`
    const int firstRow = ${alternate ? 0 : "consumer * STRIPS * 64"};
    ${!paired && `const int team = (rankN() * CLUSTER_M + rankM())${alternate ? "" : " * CONSUMERS + consumer"};`}
    ${alternate && "int pieces = 0;"}
    ${bulkStore && "Outbox outbox{ring.outbox(consumer)};"}
    ${bulkStore && "if (threadIdx.x == 0) prefetchMap(mapC);"}
    awaitPreviousLaunch();
    ${forEachPiece(code`
      Sum sums[Layout::COUNT];
      ${product}
      if (!${combine}) continue;
      const int row = piece.row + rankM() * TILE_M + firstRow, column = piece.column + rankN() * TILE_N;
      ${roles.store ?? store}`)}
    ${bulkStore && "if (threadIdx.x % 32 == 0) awaitStoresRead();"}`;
}

/** For one thread. Its barriers cost it a few cycles each, where a thread for each would cost 30. */
function initBarriers({ paired, alternate }: Roles, { assistant }: Feed): string {
  return code`
    #pragma unroll
    for (int stage = 0; stage < STAGES; stage++) {
      initBarrier(ring.filled(stage), ${assistant ? "1 + 32" : 1});
      initBarrier(ring.emptied(stage), 4 * TEAMS);
    }
    ${alternate && "initBarrier(ring.turn(0), 4), initBarrier(ring.turn(1), 4);"}
    ${paired && "Pair::init(ring);"}
    publishShared();`;
}

export function wgmmaBody(roles: Roles, product: Product, feed: Feed): string {
  const { clustered, paired, registers } = roles;
  const maps = ["a", "b", ...(feed.maps ?? [])];
  return code`
    extern __shared__ unsigned char shared[];
    Ring ring{((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u};
    // The shuffle tells the compiler that a whole warp takes the same branch.
    const int warp = __shfl_sync(~0u, threadIdx.x / 32, 0), consumer = warp / 4;

    // All that the first load waits for is done side by side. Every worker has a first piece.
    Piece firstPiece(schedule);
    if (warp == 4 * CONSUMERS) {
      firstPiece.advance(schedule);
    } else if (warp == 1) {
      if (electOne()) ${maps.map((map) => `prefetchMap(${map})`).join(", ")};
    } else if (warp == 0 && electOne()) {
      ${initBarriers(roles, feed)}
    }
    ${clustered || paired ? "shareBarriers();" : "__syncthreads();"}

    if (consumer == CONSUMERS) {
      ${registers && `keepRegisters<${registers.producer}>();`}
      if (warp % 4 == 0 && electOne()) produce(a, b, ${feed.arguments && `${feed.arguments}, `}schedule, firstPiece, ring);
      ${feed.assistant && `if (warp % 4 == 1) ${feed.assistant}`}
    } else {
      ${registers && `takeRegisters<${registers.consumer}>();`}
      ${consumerLoop(roles, product)}
    }`;
}
