import { formatProblem } from "@kernelpick/problem-key";
import { limits } from "./limits.js";
import type { ProblemRange, Skipped, Workload, WorkloadEntry, WorkloadSink } from "./workload.js";
import { WorkloadError } from "./workload-error.js";

/** A log calls one problem millions of times; the first few places are enough to find it. */
const keptSources = 8;

/** Gathers calls into a workload, adding up the repeats. */
export class WorkloadBuilder implements WorkloadSink {
  readonly #entries = new Map<string, WorkloadEntry>();
  readonly #ranges: ProblemRange[] = [];
  readonly #skipped = new Map<string, Skipped>();

  add(entry: WorkloadEntry): void {
    const key = `${formatProblem(entry.problem)} ${entry.case ?? ""}`;
    const known = this.#entries.get(key);
    if (!known && this.#entries.size === limits.problems) {
      throw new WorkloadError(`a workload may hold ${limits.problems} distinct problems`);
    }
    this.#entries.set(key, known ? mergeEntries(known, entry) : entry);
  }

  addRange(range: ProblemRange): void {
    this.#ranges.push(range);
  }

  /** Skips with one reason are reported once, at the first place. */
  skip(skipped: Skipped): void {
    const known = this.#skipped.get(skipped.reason);
    if (!known && this.#skipped.size === limits.distinctSkips) {
      throw new WorkloadError(`more than ${limits.distinctSkips} kinds of call cannot be read`);
    }
    this.#skipped.set(skipped.reason, known ? mergeSkips(known, skipped) : skipped);
  }

  build(): Workload {
    return {
      entries: [...this.#entries.values()],
      ranges: [...this.#ranges],
      skipped: [...this.#skipped.values()],
    };
  }
}

function mergeEntries(known: WorkloadEntry, entry: WorkloadEntry): WorkloadEntry {
  const sources =
    known.sources.length >= keptSources
      ? known.sources
      : [...new Set([...known.sources, ...entry.sources])].slice(0, keptSources);
  // A problem that was asked for itself is no mere sample.
  const { sampled, ...merged } = { ...entry, ...known, count: known.count + entry.count, sources };
  return known.sampled && entry.sampled ? { ...merged, sampled } : merged;
}

function mergeSkips(known: Skipped, skipped: Skipped): Skipped {
  const merged = { ...known, count: (known.count ?? 1) + (skipped.count ?? 1) };
  if (skipped.flops === undefined) return merged;
  return { ...merged, flops: (known.flops ?? 0) + skipped.flops };
}
