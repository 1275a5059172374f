/**
 * The warpgroup kernel. One thread, the producer, has the copy engine fill a ring of stages; the
 * consumers, a warpgroup each, multiply from them. Consumers either share each tile by rows, or
 * alternate, so that one's epilogue hides behind the other's products.
 */
import { code } from "../../source-text.js";
import { forEachPiece } from "./schedule.js";

export const swizzledTiles = code`
  // A tile in shared memory: lines of 128 bytes, swizzled in groups of eight. One that runs along
  // k has a line for each row; the other kind is strips of 64 rows with a line for each k.
  // The SHARERS blocks that need the same tile each fetch a part of it for all.
  template <int OUTER, bool ALONG_K_, int SHARERS_>
  struct SwizzledTile {
    static constexpr bool ALONG_K = ALONG_K_;
    static constexpr int SHARERS = SHARERS_, BYTES = OUTER * 128, STRIP_BYTES = TILE_K * 128;
    static constexpr int BOXES = ALONG_K ? 1 : OUTER / 64, BOX_LINES = (ALONG_K ? OUTER : TILE_K) / SHARERS;

    // Calls visit(coordinates, offset in the tile) for each box of one sharer's part.
    template <class Visit>
    __device__ static void forEachBox(int outer, int k, int batch, int part, Visit visit) {
      const int line = part * BOX_LINES;
      #pragma unroll
      for (int box = 0; box < BOXES; box++) {
        const int3 at = ALONG_K ? int3{k, outer + line, batch} : int3{outer + 64 * box, k + line, batch};
        visit(at, box * STRIP_BYTES + line * 128);
      }
    }

    // Tells wgmma where a quarter of the step lies, in units of 16 bytes: its start, the way to the next
    // strip, the way to the next eight lines, and that the swizzle spans 128 bytes.
    __device__ static unsigned long long describe(unsigned tile, int slice) {
      constexpr unsigned SLICE = (ALONG_K ? 32 : 16 * 128) / 16, STRIP = ALONG_K ? 1 : STRIP_BYTES / 16;
      return ((tile & 0x3ffff) / 16 + (slice * SLICE + (STRIP << 16))) | (1024ull / 16) << 32 | 1ull << 62;
    }
  };`;

export const stageRing = code`
  // Shared memory holds the stages, each consumer's buffers for C, and then the barriers.
  struct Ring {
    static constexpr int STAGE_BYTES = TileA::BYTES + TileB::BYTES;
    unsigned start;
    int stage = 0, parity = 0;

    __device__ unsigned a() const { return start + stage * STAGE_BYTES; }
    __device__ unsigned b() const { return a() + TileA::BYTES; }
    __device__ unsigned outbox(int consumer) const { return start + STAGES * STAGE_BYTES + consumer * OUTBOX_BYTES; }
    __device__ unsigned filled(int index) const { return outbox(CONSUMERS) + 8 * index; }
    __device__ unsigned emptied(int index) const { return filled(STAGES + index); }
    __device__ unsigned turn(int consumer) const { return filled(2 * STAGES + consumer); }

    __device__ void advance() {
      if (++stage == STAGES) stage = 0, parity ^= 1;
    }
    __device__ void skip(int steps) {
      parity ^= (stage + steps) / STAGES % 2;
      stage = (stage + steps) % STAGES;
    }
  };

  __device__ int rankM() { return blockIdx.x % CLUSTER_M; }
  __device__ int rankN() { return blockIdx.x / CLUSTER_M % CLUSTER_N; }`;

export function producer(clustered: boolean): string {
  const load = (name: string, suffix: string, blocks: string): string =>
    clustered
      ? code`
        if constexpr (Tile${suffix}::SHARERS == 1) loadBox(${name}, at, ring.${name}() + offset, filled);
        else broadcastBox(${name}, at, ring.${name}() + offset, filled, ${blocks});`
      : `loadBox(${name}, at, ring.${name}() + offset, filled);`;
  return code`
    __device__ void produce(const TensorMap& a, const TensorMap& b, int batchedA, int batchedB,
                            const Schedule& schedule, Ring ring) {
      for (Piece piece(schedule); piece.advance(schedule);) {
        const int row = piece.row + rankM() * TILE_M, column = piece.column + rankN() * TILE_N;
        awaitPreviousLaunch();
        admitNextLaunch();
        #pragma unroll 1
        for (int step = 0; step < piece.steps(); step++, ring.advance()) {
          const int k = piece.firstK + step * TILE_K;
          const unsigned filled = ring.filled(ring.stage);
          awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);
          expectBytes(filled, Ring::STAGE_BYTES);
          TileA::forEachBox(row, k, piece.batch * batchedA, rankN(), [&](int3 at, int offset) {
            ${load("a", "A", "(1 | 1 << CLUSTER_M) << rankM()")}
          });
          TileB::forEachBox(column, k, piece.batch * batchedB, rankM(), [&](int3 at, int offset) {
            ${load("b", "B", "3 << rankN() * CLUSTER_M")}
          });
        }
      }
      ${
        clustered &&
        code`
          // The block must outlive the last signals from its neighbours.
          for (int i = 0; i < STAGES; i++, ring.advance()) awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);`
      }
    }`;
}

export function consumerProduct(clustered: boolean): string {
  const release = clustered
    ? "if (threadIdx.x % 32 < CLUSTER_M * CLUSTER_N) arriveAtBlock(ring.emptied(stage), threadIdx.x % 32);"
    : "if (threadIdx.x % 32 == 0) arriveAt(ring.emptied(stage));";
  return code`
    // A consumer's sums are STRIPS of 64 rows. A thread holds two rows by two columns in every eight.
    struct Layout {
      static constexpr int PER_STRIP = TILE_N / 2, COUNT = STRIPS * PER_STRIP;
      __device__ static constexpr int row(int i) { return i / PER_STRIP * 64 + i / 2 % 2 * 8; }
      __device__ static constexpr int column(int i) { return i % PER_STRIP / 4 * 8 + i % 2; }
      __device__ static int firstRow() { return threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4; }
      __device__ static int firstColumn() { return threadIdx.x % 4 * 2; }
    };

    // Each step's products start before those of the step before are awaited.
    template <class AfterLastStart>
    __device__ void multiplyPiece(Sum* sums, int steps, int firstRow, Ring& ring, AfterLastStart afterLastStart) {
      auto release = [&](int stage) {
        ${release}
      };
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i] = 0);
      int previous = -1;
      #pragma unroll 1
      do {
        // After a shuffle the compiler builds the descriptors in uniform registers.
        ring.stage = __shfl_sync(~0u, ring.stage, 0);
        awaitPhase(ring.filled(ring.stage), ring.parity);
        beginProducts();
        #pragma unroll
        for (int slice = 0; slice < 4; slice++) {
          #pragma unroll
          for (int strip = 0; strip < STRIPS; strip++) {
            startProduct(sums + strip * Layout::PER_STRIP,
                         TileA::describe(ring.a() + (firstRow + 64 * strip) * 128, slice),
                         TileB::describe(ring.b(), slice));
          }
        }
        commitProducts();
        awaitProducts<1>();
        if (previous >= 0) release(previous);
        previous = ring.stage;
        ring.advance();
      } while (--steps > 0);
      afterLastStart();
      awaitProducts<0>();
      release(previous);
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i]);
    }`;
}

export const outbox = code`
  // Hands finished sums to the copy engine through two buffers, so that the next tile's products
  // start while this one is still being written.
  struct Outbox {
    static constexpr int COLUMNS = OUTBOX_BYTES / 2 / 128;
    unsigned start, offset = 0;

    __device__ void send(const TensorMap& map, const Sum* sums, int batch, int row, int column) {
      const int warp = threadIdx.x % 128 / 32, lane = threadIdx.x % 32;
      const unsigned line = (lane / 16 * 8 + lane % 8) * 128 + ((2 * warp + lane / 8 % 2) ^ lane % 8) * 16;
      #pragma unroll
      for (int strip = 0; strip < STRIPS; strip++) {
        #pragma unroll
        for (int first = 0; first < TILE_N; first += COLUMNS, offset ^= OUTBOX_BYTES / 2) {
          #pragma unroll
          for (int j = 0; j < COLUMNS && first + j < TILE_N; j += 16) {
            const Sum* block = sums + strip * Layout::PER_STRIP + (first + j) / 2;
            unsigned pairs[4];
            #pragma unroll
            for (int i = 0; i < 4; i++) pairs[i] = narrowPair(block[2 * i], block[2 * i + 1]);
            storeTransposed(start + offset + j * 128 + line, pairs);
          }
          publishShared();
          // Past the barrier this buffer is full, and the other one is free again.
          if (threadIdx.x % 128 == 0) awaitStoresRead();
          anyInTeam(false);
          if (threadIdx.x % 128 == 0) {
            #pragma unroll
            for (int j = 0; j < COLUMNS && first + j < TILE_N; j += 16) {
              storeBox(map, {row + 64 * strip, column + first + j, batch}, start + offset + j * 128);
            }
            commitStores();
          }
        }
      }
    }
  };`;

/** What shapes the kernel's body. */
export interface Roles {
  readonly clustered: boolean;
  readonly alternate: boolean;
  readonly bulkStore: boolean;
  /** What the producer keeps and each consumer takes, where the even split is not enough. */
  readonly registers?: { readonly producer: number; readonly consumer: number };
}

function consumerLoop({ alternate, bulkStore }: Roles): string {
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
    : "multiplyPiece(sums, piece.steps(), firstRow, ring, [] {});";
  const store = bulkStore
    ? code`
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] *= alpha;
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
      ${store}`)}
    ${bulkStore && "if (threadIdx.x % 128 == 0) awaitStoresRead();"}`;
}

export function wgmmaBody(roles: Roles): string {
  const { clustered, alternate, registers } = roles;
  return code`
    extern __shared__ unsigned char shared[];
    Ring ring{((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u};
    if (threadIdx.x == CONSUMERS * 128) prefetchMap(a), prefetchMap(b);
    if (threadIdx.x < STAGES) {
      initBarrier(ring.filled(threadIdx.x), 1);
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
      if (threadIdx.x % 128 == 0) produce(a, b, batchedA, batchedB, schedule, ring);
    } else {
      ${registers && `takeRegisters<${registers.consumer}>();`}
      ${consumerLoop(roles)}
    }`;
}
