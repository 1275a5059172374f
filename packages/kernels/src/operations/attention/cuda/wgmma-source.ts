/**
 * The warpgroup kernel. Blocks stay resident. In each, one thread, the producer, has the TMA fill a
 * ring of queries and a ring of keys and values. The consumers, a warpgroup each, take 64 rows.
 * A consumer starts one tile's scores with the last tile's sums, and weighs the scores while the
 * sums run. Consumers may also take turns, so that each one's softmax meets another's products.
 */
import { code } from "../../../source-text.js";

export const rings = code`
  // A tile is panels of 64 columns. Their lines of 128 bytes are swizzled in groups of eight.
  constexpr int HEAD_PANELS = (HEAD_SIZE + 63) / 64, VALUE_PANELS = (VALUE_SIZE + 63) / 64;
  constexpr int QUERY_PANEL = 128 * TILE_ROWS, KEY_PANEL = 128 * TILE_KEYS;

  template <int SLOTS, int SLOT_BYTES>
  struct Ring {
    static constexpr int BYTES = SLOTS * SLOT_BYTES, BARRIER_BYTES = 16 * SLOTS;
    unsigned tiles, barriers;
    int next = 0, parity = 0;

    __device__ unsigned tile(int slot) const { return tiles + slot * SLOT_BYTES; }
    __device__ unsigned filled(int slot) const { return barriers + 16 * slot; }
    __device__ unsigned emptied(int slot) const { return filled(slot) + 8; }

    __device__ void prepare() const {
      if (threadIdx.x < SLOTS) initBarrier(filled(threadIdx.x), 1), initBarrier(emptied(threadIdx.x), 4 * CONSUMERS);
    }
    __device__ int advance() {
      const int slot = next;
      if (++next == SLOTS) next = 0, parity ^= 1;
      return slot;
    }
    __device__ int awaitEmptied() {
      awaitPhase(emptied(next), parity ^ 1);
      return advance();
    }
    // After a shuffle the compiler builds the descriptors in uniform registers.
    __device__ int awaitFilled() {
      awaitPhase(filled(next), parity);
      return __shfl_sync(~0u, advance(), 0);
    }
    __device__ void release(int slot) const {
      if (threadIdx.x % 32 == 0) arriveAt(emptied(slot));
    }

    template <int PANELS, int PANEL_BYTES>
    __device__ void load(int slot, const TensorMap& map, int4 at) const {
      expectBytes(filled(slot), PANELS * PANEL_BYTES);
      #pragma unroll
      for (int panel = 0; panel < PANELS; panel++, at.x += 64) loadBox(map, at, tile(slot) + panel * PANEL_BYTES, filled(slot));
    }
  };

  using QueryRing = Ring<QUERY_SLOTS, HEAD_PANELS * QUERY_PANEL>;
  // Keys run one tile ahead of their values, which is the order in which they are used.
  using KeyRing = Ring<KEY_SLOTS, (HEAD_PANELS > VALUE_PANELS ? HEAD_PANELS : VALUE_PANELS) * KEY_PANEL>;

  // Never empty, so that rows without a key take the same path as others.
  __device__ KeyRange keysOfTile(const Problem& problem, const Work& work) {
    const KeyRange seen = keysSeen(problem, work, work.firstRow, min(work.firstRow + TILE_ROWS, problem.queries) - 1);
    return {seen.first, max(seen.end, seen.first + 1)};
  }`;

export const producer = code`
  __device__ void produce(const Problem& problem, const TensorMap& q, const TensorMap& k, const TensorMap& v,
                          QueryRing queries, KeyRing keys, Work* works) {
    for (unsigned index = blockIdx.x; index < problem.tiles;) {
      const Work work = findWork(problem, index);
      const KeyRange seen = keysOfTile(problem, work);
      const int kvHead = (unsigned)work.head / problem.group;
      auto loadKeys = [&](int key) {
        keys.load<HEAD_PANELS, KEY_PANEL>(keys.awaitEmptied(), k, {problem.kOffset, key, kvHead, work.sequence});
      };
      loadKeys(seen.first);
      const int slot = queries.awaitEmptied();
      works[slot] = work;
      queries.load<HEAD_PANELS, QUERY_PANEL>(slot, q, {problem.qOffset, work.firstRow, work.head, work.sequence});
      #pragma unroll 1
      for (int key = seen.first; key < seen.end; key += TILE_KEYS) {
        if (key + TILE_KEYS < seen.end) loadKeys(key + TILE_KEYS);
        keys.load<VALUE_PANELS, KEY_PANEL>(keys.awaitEmptied(), v, {problem.vOffset, key, kvHead, work.sequence});
      }
      // Tiles of unlike lengths go to whichever block is ready. Each draws once, so the count wraps to zero.
      index = gridDim.x + (problem.isUneven ? atomicInc(problem.drawn, problem.tiles - 1) : index);
    }
    const int slot = queries.awaitEmptied();
    works[slot].sequence = -1;
    arriveAt(queries.filled(slot));
  }`;

const turns = code`
  // Named barriers, after those of the warpgroups.
  __device__ void awaitTurn(int consumer) { asm volatile("bar.sync %0, 256;" :: "r"(8 + consumer) : "memory"); }
  __device__ void passTurn(int consumer) {
    asm volatile("bar.arrive %0, 256;" :: "r"(consumer == CONSUMERS - 1 ? 8 : 9 + consumer) : "memory");
  }`;

const clearValues = code`
  // The TMA brings whatever lies past a length, and a weight of 0 does not cancel a NaN.
  __device__ void clearValues(unsigned tile, int firstLine) {
    #pragma unroll 1
    for (int at = 128 * firstLine + threadIdx.x % 128 * 16; at < KEY_PANEL; at += 128 * 16) {
      #pragma unroll
      for (int panel = 0; panel < VALUE_PANELS; panel++) {
        asm volatile("st.shared.v4.b32 [%0], {0, 0, 0, 0};" :: "r"(tile + panel * KEY_PANEL + at) : "memory");
      }
    }
    publishShared();
    anyInTeam(false);
  }`;

/** What shapes the kernel's text. */
export interface Roles {
  readonly alternate: boolean;
  readonly lengths: boolean;
  /** What the producer keeps and each consumer takes, where the even split is not enough. */
  readonly registers?: { readonly producer: number; readonly consumer: number };
}

export function consumer({ alternate, lengths }: Roles): string {
  return code`
    ${alternate && turns}

    ${lengths && clearValues}

    template <int COUNT>
    __device__ void pinAll(float (&sums)[COUNT]) {
      #pragma unroll
      for (int i = 0; i < COUNT; i++) pinSum(sums[i]);
    }

    __device__ void startScores(float* scores, unsigned queries, unsigned keys) {
      const unsigned long long a = describeTile(queries, 16, 1024), b = describeTile(keys, 16, 1024);
      beginProducts();
      #pragma unroll
      for (int slice = 0; slice < PADDED_HEAD / 16; slice++) {
        const int panel = slice / 4, within = slice % 4 * 32;
        multiplyKeys(scores, a + (panel * QUERY_PANEL + within) / 16, b + (panel * KEY_PANEL + within) / 16, slice > 0);
      }
      commitProducts();
    }

    __device__ void startSums(float* sums, const unsigned* weights, unsigned values) {
      const unsigned long long b = describeTile(values, KEY_PANEL, 1024);
      beginProducts();
      #pragma unroll
      for (int slice = 0; slice < TILE_KEYS / 16; slice++) multiplyValues(sums, weights + 4 * slice, b + slice * 128);
      commitProducts();
    }

    __device__ void consume(const Problem& problem, int consumer, QueryRing queries, KeyRing keys, const Work* works) {
      ${alternate && "if (consumer == CONSUMERS - 1) passTurn(consumer);"}
      #pragma unroll 1
      for (;;) {
        const int querySlot = queries.awaitFilled();
        const Work work = works[querySlot];
        if (work.sequence < 0) return;
        const unsigned ownQueries = queries.tile(querySlot) + consumer * 64 * 128;
        float scores[TILE_KEYS / 2];
        int keySlot = keys.awaitFilled();
        startScores(scores, ownQueries, keys.tile(keySlot));

        const KeyRange seen = keysOfTile(problem, work);
        const int firstRow = work.firstRow + threadIdx.x / 32 * 16;
        Strip strip;
        #pragma unroll
        for (int half = 0; half < 2; half++) {
          const int query = min(firstRow + Strip::row(half), problem.queries - 1);
          strip.place(problem, half, work.sequence, work.head, query, keysSeen(problem, work, query, query));
        }
        int key = seen.first;
        unsigned weights[TILE_KEYS / 4];
        awaitProducts<0>();
        pinAll(scores);
        keys.release(keySlot);
        strip.weigh<TILE_KEYS>(problem, scores, key);
        narrowWeights<TILE_KEYS>(weights, scores);
        pinAll(strip.sums);

        // What comes next is a tile of keys, or at the end the last values.
        int nextSlot = keys.awaitFilled();
        #pragma unroll 1
        while (key + TILE_KEYS < seen.end) {
          key += TILE_KEYS;
          keySlot = nextSlot;
          ${alternate && "awaitTurn(consumer);"}
          startScores(scores, ownQueries, keys.tile(keySlot));
          const int valueSlot = keys.awaitFilled();
          startSums(strip.sums, weights, keys.tile(valueSlot));
          ${alternate && "passTurn(consumer);"}
          awaitProducts<1>();
          pinAll(scores);
          keys.release(keySlot);
          strip.weigh<TILE_KEYS>(problem, scores, key);
          pinAll(scores);
          // This wait's loop also stops the compiler moving the next one ahead of the exponentials.
          nextSlot = keys.awaitFilled();
          awaitProducts<0>();
          pinAll(strip.sums);
          pinAll(scores);
          keys.release(valueSlot);
          strip.rescale();
          narrowWeights<TILE_KEYS>(weights, scores);
          pinAll(strip.sums);
        }
        // The slot holds the work too, which every lane has read.
        __syncwarp();
        queries.release(querySlot);

        const int valueSlot = nextSlot;
        ${lengths && "if (work.keys < min(key + TILE_KEYS, problem.keys)) clearValues(keys.tile(valueSlot), max(0, work.keys - key));"}
        startSums(strip.sums, weights, keys.tile(valueSlot));
        const int query = firstRow + Strip::storedRow();
        Output* row = outputRow(problem, work.sequence, work.head, query);
        awaitProducts<0>();
        pinAll(strip.sums);
        keys.release(valueSlot);
        strip.store(row, query < problem.queries);
      }
    }`;
}

export function wgmmaBody(problem: string, { registers }: Roles): string {
  return code`
    extern __shared__ unsigned char shared[];
    const Problem problem${problem};
    const unsigned start = ((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u;
    const QueryRing queryRing{start, start + QueryRing::BYTES + KeyRing::BYTES};
    const KeyRing keyRing{start + QueryRing::BYTES, queryRing.barriers + QueryRing::BARRIER_BYTES};
    Work* works = (Work*)__cvta_shared_to_generic(keyRing.barriers + KeyRing::BARRIER_BYTES);
    if (threadIdx.x == CONSUMERS * 128) prefetchMap(k), prefetchMap(q), prefetchMap(v);
    queryRing.prepare();
    keyRing.prepare();
    publishShared();
    __syncthreads();

    // The shuffle tells the compiler that a whole warp takes the same branch.
    const int consumer = __shfl_sync(~0u, threadIdx.x / 128, 0);
    if (consumer == CONSUMERS) {
      ${registers && `keepRegisters<${registers.producer}>();`}
      if (threadIdx.x % 128 == 0) {
        // Consumers touch memory only once they have been given work.
        awaitPreviousLaunch();
        admitNextLaunch();
        produce(problem, q, k, v, queryRing, keyRing, works);
      }
    } else {
      ${registers && `takeRegisters<${registers.consumer}>();`}
      consume(problem, consumer, queryRing, keyRing, works);
    }`;
}
