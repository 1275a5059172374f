import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Kernel, type KernelChoice, kernelName, storageBytes } from "@kernelpick/kernels";
import { formatProblem, type Problem } from "@kernelpick/problem-key";
import { type Selector, type SelectorKernel, select } from "@kernelpick/selector";
import { CallError } from "../call-error.js";
import { type Shipped, selectorOf } from "../defaults/portfolio.js";
import type { Choice } from "../runtime.js";
import { Catalog } from "./catalog.js";

export interface Chosen {
  readonly kernel: Kernel;
  readonly via: Choice["via"];
  readonly key: string;
  explain(): string;
}

type Answer = Pick<Chosen, "kernel" | "via">;

/** One problem on its way to a kernel. With `notes`, the way is written down. */
interface Question {
  readonly problem: Problem;
  readonly notes?: string[];
  defaults(): readonly KernelChoice[];
}

/**
 * A built-in tree has met few shapes, and far from them may name a kernel that is right but
 * hopeless. One that is estimated to take this many times as long as the untuned choice is not used.
 */
const hopelessRatio = 1.5;

/** Finds one family's kernel for a problem: by the caller's selector, the built-in one, or none. */
export class Chooser {
  readonly catalog: Catalog;
  readonly #shipped: Shipped;
  readonly #device: DeviceInfo;
  #builtIn: Selector | undefined;
  #selector: Selector | undefined;

  constructor(shipped: Shipped, device: DeviceInfo) {
    this.catalog = new Catalog(shipped.kernels, device);
    this.#shipped = shipped;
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
    return { kernel, via, key: formatProblem(problem), explain };
  }

  #answer(problem: Problem, selector: Selector | undefined, notes?: string[]): Answer {
    const { kernels } = this.#shipped;
    let untuned: readonly KernelChoice[] | undefined;
    const defaults = (): readonly KernelChoice[] =>
      (untuned ??= kernels.defaults(problem, this.#device));
    const question = { problem, notes, defaults };

    if (selector) notes?.push("the selector:");
    const answer = selector && this.#ask(selector, question);
    if (answer) return answer;

    this.#builtIn ??= selectorOf([this.#shipped]);
    if (this.#builtIn.kernels.length > 0) notes?.push("the built-in selector:");
    const isHopeless = (kernel: Kernel): boolean =>
      this.#estimate(kernel, problem) >
      hopelessRatio * this.#estimate(this.#untuned(question), problem);
    const builtIn = this.#ask(this.#builtIn, question, isHopeless);
    if (builtIn) return builtIn;

    const kernel = this.catalog.resolve(this.#untuned(question));
    notes?.push(`the untuned choice: ${kernel.name}`);
    return { kernel, via: kernels.exactOnly ? "planner" : "default" };
  }

  #ask(
    selector: Selector,
    { problem, notes, defaults }: Question,
    isHopeless?: (kernel: Kernel) => boolean,
  ): Answer | undefined {
    const passedOver = new Set<string>();
    const usable = (listed: SelectorKernel): Kernel | undefined => {
      const kernel = this.catalog.adopt(listed, problem);
      if (typeof kernel !== "string" && !isHopeless?.(kernel)) return kernel;
      const reason = typeof kernel === "string" ? kernel : "it is estimated to be slow here";
      passedOver.add(`  passed over ${listed.name}: ${reason}`);
      return undefined;
    };
    const selection = select(selector, problem, {
      device: this.#device,
      explain: notes !== undefined,
      accept: (listed) => usable(listed) !== undefined,
    });
    const { via, steps = [] } = selection;
    notes?.push(...steps.map(({ depth, text }) => "  ".repeat(depth + 1) + text), ...passedOver);
    const kernel = selection.kernel && usable(selection.kernel);
    if (!kernel || via === "none") return undefined;

    // A learnt selector ends in last resorts, which are made to apply everywhere and not for speed.
    const last = via === "fallback" && defaults().at(-1);
    if (!last || kernelName(kernel.family, last) !== kernel.name) return { kernel, via };
    notes?.push("  that is only a last resort");
    return undefined;
  }

  #untuned({ problem, defaults }: Question): KernelChoice {
    const [first] = defaults();
    if (first) return first;
    this.#refuseIfNeeded(problem, this.#device);
    throw new CallError(`no kernel runs ${formatProblem(problem)} on this device`);
  }

  #refuseIfNeeded(problem: Problem, device?: DeviceInfo): void {
    const refusal = this.#shipped.kernels.refusal(problem, device);
    if (refusal) throw new CallError(`${formatProblem(problem)} cannot be run: ${refusal}`);
  }

  #isHuge(problem: Problem): boolean {
    const reach = Math.min(this.#device.limits.bindingBytes, 2 ** 31 - 1);
    const operands = this.#shipped.kernels.operands(problem);
    return operands.some(({ type, length }) => length * storageBytes[type] > reach);
  }

  #estimate({ variant: name, parameters }: KernelChoice, problem: Problem): number {
    const variant = this.#shipped.kernels.variants.find((candidate) => candidate.name === name);
    return variant?.estimateMicros?.(parameters, problem, this.#device) ?? 0;
  }
}
