import type { Problem } from "@kernelpick/problem-key";
import type { Selector, SelectorJson } from "@kernelpick/selector";
import { ArrayCalls } from "./array-calls.js";
import type { Backend, Launch } from "./backend/backend.js";
import { CallError } from "./call-error.js";
import type { Call } from "./calls.js";
import type { Given, Operation } from "./operations/operation.js";
import { type Job, Planner } from "./plan/planner.js";
import type { Choice, Method, RuntimeOptions } from "./runtime.js";
import { type Needs, Workspace } from "./workspace.js";

const optionNames = ["selector", "families", "trusts"];

/** Runs calls in order, each once the programs and buffers that it needs exist. */
export class Engine {
  readonly backend: Backend;
  readonly workspace: Workspace;
  readonly #planners: ReadonlyMap<string, Planner>;
  readonly #arrayCalls: ArrayCalls;
  /** The jobs that have only to be launched, in one generation of the workspace. */
  readonly #launches = new WeakMap<Job, { launch: Launch; generation: number }>();
  /** Settles when every call that waits for a program or a buffer has had its turn. */
  #line: Promise<unknown> | undefined;
  #isDisposed = false;

  constructor(backend: Backend, options: RuntimeOptions, operations: Record<string, Operation>) {
    const stray = Object.keys(options).find((name) => !optionNames.includes(name));
    if (stray) {
      throw new CallError(`the options are { selector } and { families }, not ${stray}`);
    }
    this.backend = backend;
    this.workspace = new Workspace(backend);
    this.#arrayCalls = new ArrayCalls(backend, this.workspace);
    this.#planners = new Map(
      Object.entries(operations).map(([name, of]) => [name, new Planner(of, backend)]),
    );
    this.useSelector(options.selector);
  }

  run(op: string | Problem, call: Given & Call = {}): Promise<Choice> {
    try {
      return this.#run(this.plannerOf(op).jobFor(call, statedBy(op)), call.encoder);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  method<Taken extends Call, Output extends string>(op: string): Method<Taken, Output> {
    return ((call?: Given) => this.run(op, call)) as Method<Taken, Output>;
  }

  async warmUp(op: string | Problem, call: Given): Promise<Choice> {
    const { needs, outcome } = this.plannerOf(op).rehearse(call, statedBy(op));
    await this.compile(needs);
    return this.#isDisposed ? outcome : this.whenStocked(needs, () => outcome);
  }

  /** Compiles in the background, out of line. */
  async compile(needs: Needs): Promise<void> {
    await this.workspace.compile(needs);
    if (this.#isDisposed) this.dispose();
  }

  /** Acts at once on a `GPUDevice`. Elsewhere calls wait in line, while compiling side by side. */
  whenStocked<Result>(needs: Needs, action: () => Promise<Result>): Promise<Result> {
    this.#refuseIfDisposed();
    const { immediate } = this.backend;
    if (immediate) {
      this.workspace.stockNow(needs, immediate);
      return action();
    }
    const compiled = this.workspace.compile(needs);
    const turn = Promise.allSettled([this.#line, compiled])
      .then(() => compiled)
      .then(() => this.workspace.allocate(needs))
      .then(action)
      .finally(() => {
        if (this.#line === turn) this.#line = undefined;
      });
    this.#line = turn;
    return turn;
  }

  plannerOf(op: string | Problem): Planner {
    this.#refuseIfDisposed();
    const name = statedBy(op)?.op ?? String(op);
    const planner = this.#planners.get(name);
    if (planner) return planner;
    const known = [...this.#planners.keys()].join(", ");
    throw new CallError(`the runtime has no method ${name}; it has ${known}`);
  }

  useSelector(selector: SelectorJson | undefined): void {
    if (selector && !isSelector(selector)) {
      throw new CallError("the selector must be the parsed content of a selector file, version 1");
    }
    for (const planner of this.#planners.values()) planner.useSelector(selector);
  }

  distrust(kernel: string): void {
    for (const planner of this.#planners.values()) planner.distrust(kernel);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.useSelector(undefined);
    this.afterLine(() => this.workspace.dispose());
  }

  /** Frees something once no waiting call can need it. */
  afterLine(free: () => void): void {
    if (this.#line) void this.#line.then(free, free);
    else free();
  }

  #run(job: Job, encoder: Call["encoder"]): Promise<Choice> {
    const launch = this.#knownLaunch(job);
    if (launch && !this.#line) return launch(encoder);
    const [array] = job.plan.arrays;
    if (array && encoder) {
      throw new CallError(`operand ${array.label} must be a GPUBuffer, as there is an encoder`);
    }
    return this.whenStocked(job.plan.needs, () =>
      array ? this.#arrayCalls.run(job) : (this.#knownLaunch(job) ?? this.#prepare(job))(encoder),
    );
  }

  #knownLaunch(job: Job): Launch | undefined {
    const known = this.#launches.get(job);
    return known?.generation === this.workspace.generation ? known.launch : undefined;
  }

  #prepare(job: Job): Launch {
    const { plan, homes } = job;
    const launch = this.backend.prepare(plan.commands(homes, this.workspace), plan.outcome);
    if (job.recurs) this.#launches.set(job, { launch, generation: this.workspace.generation });
    return launch;
  }

  #refuseIfDisposed(): void {
    if (this.#isDisposed) throw new CallError("the runtime has been disposed of");
  }
}

/** The fields that come with an operation's name, if it is given as a problem. */
export function statedBy(op: string | Problem): Problem | undefined {
  return typeof op === "object" ? op : undefined;
}

/** Only a glance: checking a whole file needs a large library, and is what `parseSelector` is for. */
function isSelector(given: SelectorJson): given is Selector {
  const { format, version, kernels, library } = given;
  return format === "kernelpick-selector" && version === 1 && Boolean(kernels && library);
}
