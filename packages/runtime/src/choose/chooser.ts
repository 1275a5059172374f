import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { guardFor, joinChoice, storageBytes } from "@kernelpick/kernels/core";
import type { Problem, Schema } from "@kernelpick/problem-key";
import type { Selector, SelectorKernel } from "@kernelpick/selector";
import { selectGuarded } from "@kernelpick/selector/answer";
import { CallError } from "../call-error.js";
import { configurationSelector, type Shipped } from "../defaults/portfolio.js";
import type { Choice } from "../runtime.js";
import { Catalog } from "./catalog.js";

export interface Chosen {
  readonly kernel: Kernel;
  readonly via: Choice["via"];
  readonly key: string;
  explain(): string;
}

type Answer = Pick<Chosen, "kernel" | "via">;

/** Gives the kernel that a selector lists, or why it cannot be used. */
type Realise = (listed: SelectorKernel) => Kernel | string;

/** One problem on its way to a kernel. With `notes`, the way is written down. */
interface Question {
  readonly problem: Problem;
  readonly notes?: string[];
  readonly guard: ReturnType<typeof guardFor>;
  defaults(): readonly KernelChoice[];
}

/** Finds one family's kernel for a problem: by the caller's selector, the built-in one, or none. */
export class Chooser {
  readonly catalog: Catalog;
  /** The names of kernels that gave wrong results on this device. */
  readonly distrusted = new Set<string>();
  readonly #shipped: Shipped;
  readonly #schema: Pick<Schema, "format">;
  readonly #device: DeviceInfo;
  #builtIn: Selector | undefined;
  #selector: Selector | undefined;

  constructor(shipped: Shipped & { readonly schema: Pick<Schema, "format"> }, device: DeviceInfo) {
    this.catalog = new Catalog(shipped.kernels, device);
    this.#shipped = shipped;
    this.#schema = shipped.schema;
    this.#device = device;
  }

  useSelector(selector: Selector | undefined): void {
    this.#selector = selector;
  }

  choose(problem: Problem): Chosen {
    this.#refuseIfNeeded(problem);
    // Asking about the device is slow. Only a huge operand can be refused although a kernel applies.
    if (this.#isHuge(problem)) this.#refuseIfNeeded(problem, this.#device);
    const selector = this.#selector;
    const explain = (): string => {
      const notes: string[] = [];
      this.#answer(problem, selector, notes);
      return notes.join("\n");
    };
    const { kernel, via } = this.#answer(problem, selector);
    return { kernel, via, key: this.#schema.format(problem), explain };
  }

  #answer(problem: Problem, selector: Selector | undefined, notes?: string[]): Answer {
    const { kernels } = this.#shipped;
    let untuned: readonly KernelChoice[] | undefined;
    // Only the first choice that has not failed its check is used.
    const defaults = (): readonly KernelChoice[] =>
      (untuned ??= kernels.defaults(problem, this.#device, this.distrusted.size + 1));
    const guard = guardFor(
      { variants: kernels.variants, defaults },
      problem,
      this.#device,
      this.catalog.resolve,
    );
    const question = { problem, notes, guard, defaults };

    if (selector) notes?.push("the selector:");
    const answer =
      selector && this.#ask(selector, question, (listed) => this.catalog.adopt(listed, problem));
    if (answer) return answer;

    this.#builtIn ??= configurationSelector(this.#shipped);
    if (this.#builtIn.kernels.length > 0) notes?.push("the built-in selector:");
    // Its configurations are made into kernels for this problem's types and layout.
    const builtIn = this.#ask(this.#builtIn, question, (listed) => {
      const choice = joinChoice(kernels, listed as KernelChoice, problem, this.#device);
      return choice ? this.catalog.resolve(choice) : "it does not suit this problem";
    });
    if (builtIn) return builtIn;

    const kernel = this.catalog.resolve(this.#untuned(question));
    notes?.push(`the untuned choice: ${kernel.name}`);
    return { kernel, via: kernels.exactOnly ? "planner" : "default" };
  }

  #ask(selector: Selector, question: Question, realise: Realise): Answer | undefined {
    const { problem, notes, guard } = question;
    const passedOver = new Set<string>();
    const accepted = new Map<SelectorKernel, Kernel>();
    const accept = (listed: SelectorKernel): boolean => {
      let realised = realise(listed);
      if (typeof realised !== "string" && this.distrusted.has(realised.name)) {
        realised = "it failed its check on this device";
      }
      if (typeof realised === "string") passedOver.add(`  passed over ${listed.name}: ${realised}`);
      else accepted.set(listed, realised);
      return typeof realised !== "string";
    };
    const options = { device: this.#device, explain: notes !== undefined, accept };
    const estimateMicros = (listed: SelectorKernel): number | undefined =>
      guard.estimateMicros(accepted.get(listed) ?? listed);
    const selection = selectGuarded(selector, problem, { ...guard, estimateMicros }, options);
    const { via, steps = [], kernel: listed } = selection;
    notes?.push(...steps.map(({ depth, text }) => "  ".repeat(depth + 1) + text), ...passedOver);
    const kernel = listed && accepted.get(listed);
    if (!kernel || via === "none") return undefined;

    // A learnt selector ends in last resorts, which are made to apply everywhere and not for speed.
    const last = via === "fallback" && this.#shipped.kernels.defaults(problem, this.#device).at(-1);
    const isUntuned = last && [this.catalog.resolve(last), guard.untuned()].includes(kernel);
    if (!isUntuned) return { kernel, via };
    notes?.push("  that is only a last resort");
    return undefined;
  }

  #untuned({ problem, defaults }: Question): KernelChoice {
    const first = defaults().find((one) => !this.distrusted.has(this.catalog.resolve(one).name));
    if (first) return first;
    this.#refuseIfNeeded(problem, this.#device);
    throw new CallError(`no kernel runs ${this.#schema.format(problem)} on this device`);
  }

  #refuseIfNeeded(problem: Problem, device?: DeviceInfo): void {
    const refusal = this.#shipped.kernels.refusal(problem, device);
    if (refusal) throw new CallError(`${this.#schema.format(problem)} cannot be run: ${refusal}`);
  }

  #isHuge(problem: Problem): boolean {
    const reach = Math.min(this.#device.limits.bindingBytes, 2 ** 31 - 1);
    const operands = this.#shipped.kernels.operands(problem);
    return operands.some(({ type, length }) => length * storageBytes[type] > reach);
  }
}
