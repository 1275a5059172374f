import type { Selector } from "@kernelpick/selector";
import type { Backend, Launch } from "./backend/backend.js";
import { CallError } from "./call-error.js";
import type { Call } from "./calls.js";
import type { Given, Operation } from "./operations/operation.js";
import { type Job, Planner } from "./plan/planner.js";
import type { Choice, GemmRuntime, Method, RuntimeOptions } from "./runtime.js";
import { type Needs, Workspace } from "./workspace.js";

/** Runs calls in order, each once the programs and buffers that it needs exist. */
export class Engine<Name extends string> {
  readonly #backend: Backend;
  readonly #planners: ReadonlyMap<string, Planner>;
  readonly #workspace: Workspace;
  /** The jobs that have only to be launched, until the workspace replaces one of its buffers. */
  #launches = new WeakMap<Job, Launch>();
  /** Settles when every call that waits for a program or a buffer has had its turn. */
  #line: Promise<unknown> | undefined;
  #isDisposed = false;

  constructor(backend: Backend, options: RuntimeOptions, operations: Record<Name, Operation>) {
    const stray = Object.keys(options).find((name) => name !== "selector");
    if (stray) throw new CallError(`the options are { selector }, and have no ${stray}`);
    this.#backend = backend;
    this.#workspace = new Workspace(backend, () => {
      this.#launches = new WeakMap();
    });
    this.#planners = new Map(
      Object.entries<Operation>(operations).map(([name, of]) => [name, new Planner(of, backend)]),
    );
    this.#useSelector(options.selector);
  }

  method<Taken extends Call, Output extends string>(name: Name): Method<Taken, Output> {
    const run = (call: Given & Call = {}): Promise<Choice> => {
      try {
        return this.#run(this.#plannerOf(name).jobFor(call), call.encoder);
      } catch (error) {
        return Promise.reject(error);
      }
    };
    return run as Method<Taken, Output>;
  }

  gemmRuntime(this: Engine<Name | "matmul" | "gemm">): GemmRuntime<Record<string, unknown>> {
    return {
      matmul: this.method("matmul"),
      gemm: this.method("gemm"),
      warmUp: (name, call) => this.#warmUp(name, call as Given),
      useSelector: (selector) => this.#useSelector(selector),
      dispose: () => this.#dispose(),
    };
  }

  #run(job: Job, encoder: Call["encoder"]): Promise<Choice> {
    const launch = this.#launches.get(job);
    if (launch && !this.#line) return launch(encoder);
    const { plan, homes } = job;
    const [array] = plan.arrays;
    if (array && encoder) {
      throw new CallError(`operand ${array.label} must be a GPUBuffer, as there is an encoder`);
    }
    return this.#whenStocked(plan.needs, () =>
      array ? plan.runOnArrays(homes, this.#workspace) : this.#launchOf(job)(encoder),
    );
  }

  #launchOf(job: Job): Launch {
    const { plan, homes } = job;
    const launch =
      this.#launches.get(job) ??
      this.#backend.prepare(plan.commands(homes, this.#workspace), plan.outcome);
    if (job.recurs) this.#launches.set(job, launch);
    return launch;
  }

  async #warmUp(name: string, call: Given = {}): Promise<Choice> {
    const { needs, outcome } = this.#plannerOf(name).rehearse(call);
    await this.#workspace.compile(needs);
    if (!this.#isDisposed) return this.#whenStocked(needs, () => outcome);
    this.#dispose();
    return outcome;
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
    if (selector && !isSelector(selector)) {
      throw new CallError("the selector must be the parsed content of a selector file, version 1");
    }
    for (const planner of this.#planners.values()) planner.useSelector(selector);
  }

  #dispose(): void {
    this.#isDisposed = true;
    this.#useSelector(undefined);
    const free = (): void => this.#workspace.dispose();
    if (this.#line) void this.#line.then(free, free);
    else free();
  }
}

/** Only a glance: checking a whole file needs a large library, and is what `parseSelector` is for. */
function isSelector({ format, version, kernels, library }: Selector): boolean {
  return format === "kernelpick-selector" && version === 1 && Boolean(kernels && library);
}
