import type { Selector } from "@kernelpick/selector";
import type { Backend } from "./backend/backend.js";
import { CallCache, keyOf } from "./call-cache.js";
import { CallError } from "./call-error.js";
import type { Call } from "./calls.js";
import type { Given, Operation } from "./operations/operation.js";
import type { Plan } from "./plan/plan.js";
import { Planner } from "./plan/planner.js";
import type { Choice, GemmRuntime, Method, RuntimeOptions } from "./runtime.js";
import { type Needs, Workspace } from "./workspace.js";

/** A call on buffers that has been made before, and has only to be launched. */
type Repeat = (encoder: Call["encoder"]) => Promise<Choice>;

/** Runs calls in order, and remembers all that a repeated one needs. */
export class Engine<Name extends string> {
  readonly #backend: Backend;
  readonly #planners: ReadonlyMap<string, Planner>;
  readonly #repeats = new CallCache<Repeat>();
  readonly #workspace: Workspace;
  /** Settles when every call that waits for a program or a buffer has had its turn. */
  #line: Promise<unknown> | undefined;
  #selector: Selector | undefined;
  #isDisposed = false;

  constructor(backend: Backend, options: RuntimeOptions, operations: Record<Name, Operation>) {
    this.#backend = backend;
    this.#workspace = new Workspace(backend, () => this.#repeats.clear());
    this.#planners = new Map(
      Object.entries<Operation>(operations).map(([name, of]) => [name, new Planner(of, backend)]),
    );
    this.#useSelector(options.selector);
  }

  method<Taken extends Call, Output extends string>(name: Name): Method<Taken, Output> {
    const run = (call: Given & Call): Promise<Choice> => {
      try {
        const repeat = this.#repeats.get(name, call);
        if (repeat && !this.#line) return repeat(call.encoder);
        return this.#runAfresh(name, call, { isKnown: repeat !== undefined });
      } catch (error) {
        return Promise.reject(error);
      }
    };
    return run as Method<Taken, Output>;
  }

  gemmRuntime(this: Engine<Name | "matmul" | "gemm">): GemmRuntime<Record<string, unknown>> {
    return {
      device: this.#backend.device.info,
      matmul: this.method("matmul"),
      gemm: this.method("gemm"),
      warmUp: (name, call) => this.#warmUp(name, call as Given),
      useSelector: (selector) => this.#useSelector(selector),
      dispose: () => this.#dispose(),
    };
  }

  #runAfresh(name: string, call: Given & Call, { isKnown }: { isKnown: boolean }): Promise<Choice> {
    const { encoder } = call;
    const plan = this.#plannerOf(name).plan(call, { isRehearsal: false });
    const [array] = plan.arrays;
    if (array && encoder) {
      throw new CallError(`operand ${array.label} must be a GPUBuffer, as there is an encoder`);
    }
    const [key, selector] = [keyOf(name, call), this.#selector];
    return this.#whenStocked(plan.needs, () => {
      if (array) return plan.runOnArrays(this.#workspace);
      const repeat = this.#repeatOf(plan);
      // The selector may have been replaced while this call waited.
      if (!isKnown && selector === this.#selector) this.#repeats.set(key, repeat);
      return repeat(encoder);
    });
  }

  #repeatOf(plan: Plan): Repeat {
    const launch = this.#backend.prepare(plan.commands(this.#workspace));
    const outcome = Promise.resolve(plan.choice);
    return (encoder) => launch(encoder)?.then(() => outcome) ?? outcome;
  }

  async #warmUp(name: string, call: Given): Promise<Choice> {
    const { needs, choice } = this.#plannerOf(name).plan(call, { isRehearsal: true });
    await this.#workspace.compile(needs);
    if (!this.#isDisposed) return this.#whenStocked(needs, async () => choice);
    this.#dispose();
    return choice;
  }

  /** Acts at once on a `GPUDevice`. Elsewhere calls wait in line, while compiling side by side. */
  #whenStocked(needs: Needs, action: () => Promise<Choice>): Promise<Choice> {
    const { immediate } = this.#backend;
    if (immediate) {
      this.#workspace.stockNow(needs, immediate);
      return action();
    }
    const compiled = this.#workspace.compile(needs);
    const turn = Promise.allSettled([this.#line, compiled])
      .then(() => compiled)
      .then(() => this.#workspace.allocate(needs))
      .then(action)
      .finally(() => {
        if (this.#line === turn) this.#line = undefined;
      });
    this.#line = turn;
    return turn;
  }

  #plannerOf(name: string): Planner {
    if (this.#isDisposed) throw new CallError("the runtime has been disposed of");
    const planner = this.#planners.get(name);
    if (planner) return planner;
    const known = [...this.#planners.keys()].join(", ");
    throw new CallError(`the runtime has no method ${name}; it has ${known}`);
  }

  #useSelector(selector: Selector | undefined): void {
    if (selector && (selector.format !== "kernelpick-selector" || selector.version !== 1)) {
      throw new CallError("the selector must be the parsed content of a selector file, version 1");
    }
    this.#selector = selector;
    this.#repeats.clear();
    for (const { chooser } of this.#planners.values()) chooser.useSelector(selector);
  }

  #dispose(): void {
    this.#isDisposed = true;
    const free = (): void => {
      this.#repeats.clear();
      this.#workspace.dispose();
    };
    if (this.#line) void this.#line.then(free, free);
    else free();
  }
}
