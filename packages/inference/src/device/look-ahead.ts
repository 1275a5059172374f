import { ampleCapacity, type Plan, type Sizes, sizeOf } from "@kernelpick/lowering";
import type { Runtime } from "@kernelpick/runtime";
import { decodingSizes, likelySizes } from "./caches.js";
import { dimsOf } from "./frame.js";
import type { Kind } from "./step-calls.js";
import { compileAhead, copyProblem, hasWork, problemOf } from "./steps.js";

/** Compiles a plan's kernels before a run needs them. */
export class LookAhead {
  readonly #runtime: Runtime;
  readonly #plan: Plan;
  readonly #kinds: readonly Kind[];
  /** Decoding has been prepared for until a cache is this long. */
  #foreseenLength = -1;

  constructor(runtime: Runtime, plan: Plan, kinds: readonly Kind[]) {
    this.#runtime = runtime;
    this.#plan = plan;
    this.#kinds = kinds;
  }

  restart(): void {
    this.#foreseenLength = -1;
  }

  /** Before any run. A prompt's own kernels depend on its length, and have to wait for it. */
  compileLikely(): void {
    const sizes = likelySizes(this.#plan);
    const isDecoder = this.#plan.caches.length > 0;
    const [known = sizes] = isDecoder ? decodingSizes(this.#plan, sizes) : [];
    this.#compile(known, (symbols) => symbols.every((symbol) => symbol in known));
  }

  /** For a plan with key caches: the kernels of the tokens that will follow a run. */
  compileDecoding(sizes: Sizes): void {
    const [cache] = this.#plan.caches;
    if (!cache) return;
    const lengthAt = (at: Sizes): number => sizeOf(cache.present.shape[cache.axis] ?? 0, at);
    if (lengthAt(sizes) <= this.#foreseenLength) return;

    let earlier = sizes;
    for (const later of decodingSizes(this.#plan, sizes)) {
      this.#compile(later, (symbols) => symbols.some((one) => later[one] !== earlier[one]));
      earlier = later;
    }
    this.#foreseenLength = 0.75 * lengthAt(earlier);

    const capacity = sizes[cache.capacity] ?? 0;
    if (capacity === lengthAt(sizes)) return;
    const full = dimsOf(cache.present, sizes).with(cache.axis, capacity);
    const layout = { type: cache.present.storage.type, dims: full, room: full };
    const growth = copyProblem(layout, full.with(cache.axis, ampleCapacity(capacity + 1)));
    void compileAhead(this.#runtime, [growth]);
  }

  #compile(sizes: Sizes, isWanted: (symbols: readonly string[]) => boolean): void {
    const wanted = this.#kinds.filter((one) => isWanted(one.symbols) && hasWork(one.step, sizes));
    const problems = wanted.map(({ step }) => problemOf(step, sizes));
    void compileAhead(this.#runtime, problems);
  }
}
