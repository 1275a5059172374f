/** Split-K and Stream-K: workers that share a tile add their partial sums through memory. */
import type { Scratch } from "../../kernel.js";
import { code } from "../../source-text.js";
import { buffer, type Parameter } from "./entry-point.js";

export const partialParameters: readonly Parameter[] = [
  buffer("Sum*", "partials"),
  buffer("unsigned*", "arrivals"),
];

/** Shares and tiles both rise along the pieces, so their sum gives each piece a slot of its own. */
export function partialScratch(teams: number, bytesPerWorker: number): Scratch[] {
  return [
    { name: "partials", bytes: `max(256, (sharers + sharedTiles) * ${bytesPerWorker})` },
    { name: "arrivals", bytes: `max(256, sharedTiles * ${teams * 4})`, zeroed: true },
  ];
}

/** Defines `countArrival` and `readArrivals`, for counters in scratch memory that is `zeroed`. */
export const arrivalCounters = code`
  // Counts an arrival. The last one wraps the counter to zero, ready for the next launch.
  __device__ unsigned countArrival(unsigned* counter, unsigned last) {
    unsigned before;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before) : "l"(counter), "r"(last) : "memory");
    return before;
  }

  __device__ unsigned readArrivals(const unsigned* counter) {
    unsigned count;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
    return count;
  }`;

/**
 * Expects a team, TEAMS, a `Piece` with `share` and `sharedTile`, and a `Schedule` with `tileSteps`
 * and `shareSteps`.
 */
export const combinePieces = code`
  ${arrivalCounters}

  // Adds up the pieces of a shared tile. Each team leaves its sums in memory, and the last to
  // arrive adds them in the order of k: nobody waits, and every run gives the same bits.
  // Returns whether this team now holds its part of the whole tile.
  template <int COUNT>
  __device__ bool combinePieces(Sum (&sums)[COUNT], const Piece& piece, const Schedule& schedule,
                                int team, Sum* partials, unsigned* arrivals) {
    if (piece.sharedTile < 0) return true;
    const unsigned firstStep = piece.sharedTile * schedule.tileSteps;
    const int first = firstStep / schedule.shareSteps;
    const int last = (firstStep + schedule.tileSteps - 1) / schedule.shareSteps;
    if (first == last) return true;

    const int member = threadIdx.x % TEAM;
    unsigned* counter = arrivals + piece.sharedTile * TEAMS + team;
    auto slot = [&](int share) {
      return partials + ((long long)(share + piece.sharedTile) * TEAMS + team) * COUNT * TEAM + member;
    };

    // A tile's first piece ends its share, so it often comes last, and can stay in registers.
    const bool keeps = COUNT >= 32 && piece.share == first &&
                       anyInTeam(member == 0 && readArrivals(counter) == last - first);
    if (keeps) {
      if (member == 0) *counter = 0;
    } else {
      #pragma unroll
      for (int i = 0; i < COUNT; i++) {
        __stcg(slot(piece.share) + i * TEAM, sums[i]);
        sums[i] = 0;
      }
      anyInTeam(false);
      if (!anyInTeam(member == 0 && countArrival(counter, last - first) == last - first)) return false;
    }

    constexpr int IN_FLIGHT = COUNT >= 32 ? 1 : COUNT >= 8 ? 2 : 8;
    #pragma unroll IN_FLIGHT
    for (int share = first + keeps; share <= last; share++) {
      #pragma unroll
      for (int i = 0; i < COUNT; i++) sums[i] += __ldcg(slot(share) + i * TEAM);
    }
    return true;
  }`;
