/** The order in which the matrix kernels take their tiles of rows, and the keys that a tile sees. */
import { code } from "../../../source-text.js";
import { type Parameter, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "../signature.js";

/**
 * Heads are taken in sections whose keys and values share the last cache. Under a causal mask a
 * section is as wide as that allows, so that its longest tiles can all start first.
 */
export const sectionSizes = {
  headsCached: "max(1, device.cacheBytes // (4 * max(1, keys) * (headSize + valueSize)))",
  sections: "max(1, ceil(batch * kvHeads / headsCached))",
  sectionKvHeads: "ceil(batch * kvHeads / sections) if causal else 1",
};

/** `perKvHead` is how many of the kernel's heads there are to each head of k and v. */
export function workParameters(perKvHead: string): Parameter[] {
  return [
    scalar("int", "batch"),
    scalar("int", "heads", `kvHeads * ${perKvHead}`),
    scalar("int", "sectionHeads", `sectionKvHeads * ${perKvHead}`),
    scalar("int", "rowTiles"),
  ];
}

export function workOrder({ lengths }: Signature): string {
  return code`
    // A tile of rows, and its sequence's count of keys.
    struct alignas(16) Work {
      int sequence, head, firstRow, keys;
    };

    __device__ Work findWork(const Problem& problem, unsigned index) {
      const unsigned firstHead = index / (problem.sectionHeads * problem.rowTiles) * problem.sectionHeads;
      const unsigned width = min(problem.sectionHeads, problem.batch * problem.heads - (int)firstHead);
      const unsigned within = index - firstHead * problem.rowTiles, head = firstHead + within % width;
      const int sequence = head / problem.heads;
      return {sequence, int(head % problem.heads), (problem.rowTiles - 1 - int(within / width)) * TILE_ROWS,
              ${lengths ? "max(0, min(problem.lengths[sequence], problem.keys))" : "problem.keys"}};
    }

    struct KeyRange {
      int first, end;
    };

    // The keys that any of a run of queries sees.
    __device__ KeyRange keysSeen(const Problem& problem, const Work& work, int firstQuery, int lastQuery) {
      const int firstPosition = work.keys - problem.queries;
      const int first = max(0, firstPosition + firstQuery - problem.behind);
      return {first, max(first, min(work.keys, firstPosition + lastQuery + problem.ahead + 1))};
    }`;
}
