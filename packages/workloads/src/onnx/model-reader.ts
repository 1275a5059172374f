import type { Program, Target } from "@kernelpick/lowering";
import type { SchemaRegistry } from "@kernelpick/problem-key";
import {
  bindSymbols,
  type InferenceOptions,
  inferShapes,
  type Model,
  modelSymbols,
} from "@kernelpick/shape-inference";
import { decodeModel, type ExternalReader } from "@kernelpick/shape-inference/onnx";
import type { Workload, WorkloadSink } from "../workload.js";
import { at, WorkloadError } from "../workload-error.js";
import { combinations, parseScenarios, type Scenario } from "./bindings.js";
import { fusedWorkloadOfRun, lowered } from "./fused-run.js";
import { workloadOfRun } from "./model-run.js";
import { addCombination, type Dims } from "./scenario.js";

interface ModelReading {
  readonly sink: WorkloadSink;
  readonly dims: readonly string[];
  readonly cases: readonly string[];
  readonly values: InferenceOptions["values"];
  /** Present if models give the calls that a session makes. */
  readonly target: Target | undefined;
  readonly schemas: SchemaRegistry;
  warn(message: string): void;
}

const listSymbols = (names: readonly string[]): string =>
  names.length > 0 ? `the symbols are ${names.join(", ")}` : "there are no symbols to bind";

const describeStrangers = (names: readonly string[]): string[] =>
  names.map((name) => `"${name}" is not a symbol`);

/** Reads the models of one workload. They share its bindings, each taking the symbols it has. */
export class ModelReader {
  readonly #reading: ModelReading;
  readonly #scenarios: readonly Scenario[];
  readonly #symbols = new Set<string>();
  readonly #warned = new Set<string>();

  constructor(reading: ModelReading) {
    this.#reading = reading;
    this.#scenarios = parseScenarios(reading.dims, reading.cases);
  }

  read(bytes: Uint8Array, name: string, readExternal?: ExternalReader): void {
    const model = at(name, () => decodeModel(bytes, { readExternal }));
    const program = at(name, () => this.#lower(model, name));
    this.addScenarios(name, new Set(modelSymbols(model)), (dims, source) => {
      at(source, () => this.#requireAllBound(model, dims));
      return this.#run(model, program, dims, name);
    });
  }

  /** Adds the runs of a model of any format, at the values that each scenario gives its symbols. */
  addScenarios(
    name: string,
    symbols: ReadonlySet<string>,
    runAt: (dims: Dims, source: string) => Workload,
  ): void {
    for (const symbol of symbols) this.#symbols.add(symbol);
    for (const scenario of this.#scenarios) {
      const source = scenario.name === undefined ? name : `${name}, case ${scenario.name}`;
      const own = new Map([...scenario.bindings].filter(([symbol]) => symbols.has(symbol)));
      const run = (dims: Dims): Workload => runAt(dims, source);
      for (const picked of combinations(own)) {
        addCombination(picked, run, { source, scenario, sink: this.#reading.sink });
      }
    }
  }

  /** Call after the last model: a binding that none of them took is misspelt. */
  checkAllUsed(): void {
    const [complaint] = describeStrangers(this.#strangers());
    if (complaint) throw new WorkloadError(`${complaint}; ${listSymbols([...this.#symbols])}`);
  }

  #strangers(): string[] {
    const named = new Set(this.#scenarios.flatMap(({ bindings }) => [...bindings.keys()]));
    return [...named].filter((symbol) => !this.#symbols.has(symbol));
  }

  #requireAllBound(model: Model, dims: Dims): void {
    const bound = bindSymbols(model, dims);
    const unbound = [...bound]
      .filter(([symbol, value]) => typeof value !== "number" && !Object.hasOwn(dims, symbol))
      .map(([symbol]) => symbol);
    if (unbound.length === 0) return;
    const which = unbound.length === bound.size ? "every symbol" : unbound.join(", ");
    const complaints = [
      ...describeStrangers(this.#strangers()),
      `${which} must be bound, as in --dim ${shellWord(`${unbound[0]}=1`)}`,
      listSymbols([...bound.keys()]),
    ];
    throw new WorkloadError(complaints.join("; "));
  }

  #lower(model: Model, name: string): Program | undefined {
    const { target, values } = this.#reading;
    const program = target && lowered(model, target, values);
    if (typeof program !== "string") return program;
    this.#warnOnce(`${name}: ${program}; its problems are listed unfused`);
    return undefined;
  }

  #run(model: Model, program: Program | undefined, dims: Dims, name: string): Workload {
    const values = Object.entries(dims).map(([symbol, value]) => `${symbol}=${value}`);
    const place = values.length > 0 ? `${name} at ${values.join(", ")}` : name;
    return at(place, () => {
      const inference = inferShapes(model, { dims, values: this.#reading.values });
      for (const warning of inference.warnings) this.#warnOnce(`${name}: ${warning}`);
      if (!program) return workloadOfRun(inference, name);
      const sizes = [...bindSymbols(model, dims)].map(([symbol, size]) => [symbol, Number(size)]);
      return fusedWorkloadOfRun(program, Object.fromEntries(sizes), name, this.#reading.schemas);
    });
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.#reading.warn(message);
    this.#warned.add(message);
  }
}

const shellWord = (text: string): string => (/^[\w=]+$/.test(text) ? text : `'${text}'`);
