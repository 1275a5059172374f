import type { StockhamPlan } from "@kernelpick/fft-planner";
import type { StageScope } from "./scope.js";
import type { Port, Stage } from "./stages.js";
import { quotient, remainder, Statements, scaled, sum } from "./statements.js";

/** The lines in one item of the batch. */
export function linesPerItem({ signals, length, kernel }: Stage): number {
  return signals * (kernel ? length / kernel.length : Math.floor(length / 2) + 1);
}

/**
 * The body of a function of `firstLine` and `task`. It declares where the task lies, each index
 * when it is first asked for.
 */
export class Task extends Statements {
  readonly #declared = new Map<string, string>();

  /**
   * A task that `reads` memory does so even when it is surplus, from the nearest valid place: with
   * no branch between them, all of a thread's loads can be under way at once.
   */
  constructor(
    private readonly scope: StageScope,
    private readonly kernel: StockhamPlan,
    private readonly layout: { readonly perLine: number; readonly across: boolean },
    private readonly role: "reads" | "writes",
  ) {
    super(scope.dialect);
  }

  /** Tasks in the group. */
  get count(): number {
    return this.layout.perLine * this.kernel.transformsPerGroup;
  }

  /** Whether some threads have no task in the last round. */
  get isRagged(): boolean {
    return this.count % this.kernel.workGroupSize !== 0;
  }

  /** Which of the group's lines. */
  get slot(): string {
    const { perLine, across } = this.layout;
    const lines = this.kernel.transformsPerGroup;
    return this.#once("slot", () =>
      across ? remainder(this.#task, lines, this.count) : quotient(this.#task, perLine, this.count),
    );
  }

  /** Which task of its line. */
  get j(): string {
    const { perLine, across } = this.layout;
    const lines = this.kernel.transformsPerGroup;
    return this.#once("j", () =>
      across ? quotient(this.#task, lines, this.count) : remainder(this.#task, perLine, this.count),
    );
  }

  /** The task's place in shared memory, were its line unpadded within. */
  place(linePitch: number): string {
    const isTight = !this.layout.across && linePitch === this.layout.perLine;
    return isTight ? this.#task : sum(scaled(this.slot, linePitch), this.j);
  }

  /** Lines in a signal. */
  get parts(): number {
    return this.scope.stage.length / this.kernel.length;
  }

  /** Which line of its signal. */
  get part(): string {
    if (this.parts === 1) return "0";
    return this.#once("part", () =>
      remainder(quotient(this.#line, this.scope.stage.stride), this.parts),
    );
  }

  /** The element at which the task's signal starts. */
  origin({ extent }: Port): string {
    const { stride } = this.scope.stage;
    const signal = quotient(this.#line, stride * this.parts);
    return this.index(
      "origin",
      sum(scaled(signal, extent * stride), remainder(this.#line, stride)),
    );
  }

  get #task(): string {
    const clamps = this.role === "reads" && this.isRagged;
    return this.#once("validTask", () => (clamps ? `min(task, ${this.count - 1})` : "task"));
  }

  get #line(): string {
    const known = this.#declared.get("line");
    if (known) return known;
    const lines = this.scope.member("lines");
    const wanted = sum("firstLine", this.slot);
    const mayOverrun = linesPerItem(this.scope.stage) % this.kernel.transformsPerGroup !== 0;
    const clamps = mayOverrun && this.role === "reads";
    const line = this.#once("line", () => (clamps ? `min(${wanted}, ${lines} - 1)` : wanted));
    if (mayOverrun && !clamps) this.add(`if (${line} >= ${lines}) { return; }`);
    return line;
  }

  #once(name: string, value: () => string): string {
    const declared = this.#declared.get(name) ?? this.index(name, value());
    this.#declared.set(name, declared);
    return declared;
  }
}
