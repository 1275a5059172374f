/** The ring of stages in shared memory, and the thread that has the TMA fill it. */
import { code } from "../../../source-text.js";

export const swizzledTiles = code`
  // A tile in shared memory: lines of 128 bytes, swizzled in groups of eight. One that runs along
  // k has a line for each row; the other kind is strips of 64 rows with a line for each k.
  // The SHARERS blocks that need the same tile each fetch a part of it for all.
  template <int OUTER, bool ALONG_K_, int SHARERS_>
  struct SwizzledTile {
    static constexpr bool ALONG_K = ALONG_K_;
    static constexpr int SHARERS = SHARERS_, BYTES = OUTER * 128, STRIP_BYTES = TILE_K * 128;
    static constexpr int BOXES = ALONG_K ? 1 : OUTER / 64, BOX_LINES = (ALONG_K ? OUTER : TILE_K) / SHARERS;

    // The TMA is slow to fill in what lies past a matrix's extent, and the sums of those rows are
    // never stored. So they are not loaded: these are the bytes that do arrive.
    __device__ static int bytesWithin(int outer, int extent) {
      const int rows = max(0, min(extent - outer, OUTER));
      return (ALONG_K ? rows : (rows + 63) / 64 * 64) * 128;
    }

    __device__ static bool startsWithin(int3 at, int extent) { return (ALONG_K ? at.y : at.x) < extent; }
    __device__ static bool endsWithin(int outer, int extent, int part) { return outer + (part + 1) * BOX_LINES <= extent; }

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

    // The low word of a descriptor, in units of 16 bytes: where a tile starts, and the way to its next strip.
    __device__ static unsigned locate(unsigned tile) { return (tile & 0x3ffff) / 16 + ((ALONG_K ? 1 : STRIP_BYTES / 16) << 16); }

    // Tells wgmma where a quarter of the step lies, the way to the next eight lines, and that the swizzle spans 128 bytes.
    __device__ static unsigned long long sliceAt(unsigned located, int slice) {
      return (located + slice * (ALONG_K ? 32 : 16 * 128) / 16) | (1024ull / 16) << 32 | 1ull << 62;
    }
    __device__ static unsigned long long describe(unsigned tile, int slice) { return sliceAt(locate(tile), slice); }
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

/** How the producer finds a piece's tiles, whose maps are `a` and `b`. */
export interface Feed {
  /** Defines what the loads need, besides `loadBox` of rank 3. */
  readonly definitions?: string;
  /** Whether the loads need `evictFirst`, and the forms that take it. */
  readonly hasPolicy?: boolean;
  /** Further maps that the first loads may need. */
  readonly maps?: readonly string[];
  /** The further parameters of `produce`, and what the entry point gives for them. */
  readonly parameters?: string;
  readonly arguments?: string;
  /** Statements for each piece, which may use `row` and `column`. */
  readonly setUp?: string;
  /** Where a step takes several stages, `step` counts those. */
  readonly stagesPerStep?: number;
  /** Statements for each `step`: before its stage is free, and then those that start its loads. */
  readonly beforeWait?: string;
  readonly loads: string;
  /** What those loads bring, if that may be less than a whole stage. */
  readonly bytes?: string;
  /** A call for a second warp, each of whose threads arrives once at every stage's `filled` barrier. */
  readonly assistant?: string;
}

/** The blocks of a cluster that share a tile of A or of B, as a mask. */
export const sharers = {
  A: "((1 << CLUSTER_M * CLUSTER_N) - 1) / ((1 << CLUSTER_M) - 1) << rankM()",
  B: "((1 << CLUSTER_M) - 1) << rankN() * CLUSTER_M",
};

/** Loads the box `at` to `offset` in the current stage's tile of a factor. */
export function loadInto(
  factor: "A" | "B",
  clustered: boolean,
  map: string = factor.toLowerCase(),
  policy?: string,
): string {
  const last = policy ? `, ${policy}` : "";
  const place = `${map}, at, ring.${factor.toLowerCase()}() + offset, filled`;
  return clustered
    ? code`
      if constexpr (Tile${factor}::SHARERS == 1) loadBox(${place}${last});
      else broadcastBox(${place}, ${sharers[factor]}${last});`
    : `loadBox(${place}${last});`;
}

export function producer(clustered: boolean, feed: Feed): string {
  return code`
    ${feed.definitions}

    __device__ void produce(const TensorMap& a, const TensorMap& b, ${feed.parameters && `${feed.parameters},`}
                            const Schedule& schedule, Piece piece, Ring ring) {
      do {
        const int row = piece.row + rankM() * TILE_M, column = piece.column + rankN() * TILE_N;
        ${feed.setUp}
        awaitPreviousLaunch();
        admitNextLaunch();
        #pragma unroll 1
        for (int step = 0; step < ${feed.stagesPerStep && `${feed.stagesPerStep} * `}piece.steps(); step++, ring.advance()) {
          ${feed.beforeWait}
          const unsigned filled = ring.filled(ring.stage);
          awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);
          expectBytes(filled, ${feed.bytes ?? "Ring::STAGE_BYTES"});
          ${feed.loads}
        }
      } while (piece.advance(schedule));
      ${
        clustered &&
        code`
          // The block must outlive the last signals from its neighbours.
          for (int i = 0; i < STAGES; i++, ring.advance()) awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);`
      }
    }`;
}
