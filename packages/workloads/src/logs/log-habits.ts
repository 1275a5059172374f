import type { Outline } from "./log-format.js";

/** What a log's records have had in common, by which a last one shows that it was cut short. */
export class LogHabits {
  /** For each routine, the parts that all of its records have. */
  readonly #common = new Map<string | undefined, readonly string[]>();
  #areAllFull: boolean | undefined;

  get isEmpty(): boolean {
    return this.#common.size === 0;
  }

  observe({ routine, parts, isFull = false }: Outline): void {
    const common = this.#common.get(routine) ?? parts;
    const present = new Set(parts);
    this.#common.set(
      routine,
      common.filter((part) => present.has(part)),
    );
    this.#areAllFull = isFull && this.#areAllFull !== false;
  }

  /** What a record lacks, if anything. A cut takes the end, so only the last common part counts. */
  lackOf({ routine, parts, isFull }: Outline): string | undefined {
    const last = this.#common.get(routine)?.at(-1);
    if (last !== undefined && !parts.includes(last))
      return `it lacks ${JSON.stringify(last)}, which earlier calls have`;
    return this.#areAllFull && !isFull ? "it has fewer arguments than earlier ones" : undefined;
  }
}
