/* Takes a lowered model through its stages: a plan on the device, then whatever the host has to do. */
import type { Describe, HostStep, Program, ReadTensor, Stage } from "@kernelpick/lowering";
import { ShapeError } from "@kernelpick/shape-inference";
import { bytesOf } from "../data-types.js";
import { fromBytes, type HostOperator, type HostTensor } from "./host-tensor.js";
import { checkShapes, explainMisfit } from "./input-shapes.js";
import { loop } from "./loop.js";
import type { Machine } from "./machine.js";
import { gru, lstm } from "./recurrent.js";
import { roiAlign } from "./roi-align.js";
import { nonMaxSuppression, nonZero, topK } from "./selection.js";

export type { Machine };

const hostOperators: Readonly<Record<string, HostOperator>> = {
  GRU: gru,
  LSTM: lstm,
  NonMaxSuppression: nonMaxSuppression,
  NonZero: nonZero,
  RoiAlign: roiAlign,
  TopK: topK,
};

/** One run of a model, or of a loop's body. */
class Run<Held> {
  readonly #machine: Machine<Held>;
  readonly #tensors: Map<string, Held>;
  /** Those that this run made, and has to release. */
  readonly #own = new Map<string, Held>();
  readonly #sizes: Record<string, number> = Object.create(null);

  constructor(machine: Machine<Held>, feeds: ReadonlyMap<string, Held>) {
    this.#machine = machine;
    this.#tensors = new Map(feeds);
  }

  readonly #describe: Describe = (name) => this.#machine.describe(this.#tensors.get(name) as Held);

  /** The outputs are the caller's to release. */
  async through(first: Stage, outputs: readonly string[]): Promise<Map<string, Held>> {
    try {
      for (let next: Stage | undefined = first; next; ) {
        const stage: Stage = next.fit(this.#describe, this.#sizes);
        await this.#runStage(stage);
        const known = new Map<string, ReadTensor>();
        for (const name of stage.needs) {
          const { type, dims, data } = await this.#read(name);
          known.set(name, { type, dims, bytes: bytesOf(data) });
        }
        next = stage.next(known, this.#sizes);
        for (const name of this.#own.keys()) if (!stage.keeps(name)) this.#drop(name);
      }
      // An output that is a feed is copied, as the feeds are not ours to give away.
      for (const name of outputs)
        if (!this.#own.has(name)) this.#keep(name, await this.#read(name));
      for (const name of outputs) this.#own.delete(name);
      return new Map(outputs.map((name) => [name, this.#tensors.get(name) as Held]));
    } finally {
      for (const name of this.#own.keys()) this.#drop(name);
    }
  }

  async #runStage({ plan, host }: Stage): Promise<void> {
    if (plan.outputs.length > 0) {
      for (const [name, held] of await this.#machine.run(plan, this.#sizes, this.#tensors))
        this.#hold(name, held);
    }
    for (const step of host) {
      const inputs = await Promise.all(
        step.inputs.map((name) => (name ? this.#read(name) : undefined)),
      );
      const started = performance.now();
      const results = await this.#onHost(step, inputs);
      this.#machine.onHost?.(step.label, step.operator, performance.now() - started);
      for (const [index, name] of step.outputs.entries())
        if (name) this.#keep(name, results[index] as HostTensor);
    }
  }

  async #onHost(
    step: HostStep,
    inputs: readonly (HostTensor | undefined)[],
  ): Promise<HostTensor[]> {
    const { body } = step;
    if (!body) return (hostOperators[step.operator] as HostOperator)(inputs, step);
    return loop(inputs, step, async (given) => {
      const turn = new Run(this.#machine, new Map());
      for (const [index, name] of body.inputs.entries())
        turn.#keep(name, given[index] as HostTensor);
      const results = await turn.through(body.first, body.outputs);
      try {
        return await Promise.all(body.outputs.map((name) => turn.#read(name)));
      } finally {
        for (const held of results.values()) this.#machine.release(held);
      }
    });
  }

  async #read(name: string): Promise<HostTensor> {
    const { type, dims } = this.#describe(name);
    return fromBytes(type, dims, await this.#machine.read(this.#tensors.get(name) as Held));
  }

  #keep(name: string, { type, dims, data }: HostTensor): void {
    this.#hold(name, this.#machine.make(type, dims, bytesOf(data)));
  }

  #hold(name: string, held: Held): void {
    this.#drop(name);
    this.#own.set(name, held);
    this.#tensors.set(name, held);
  }

  #drop(name: string): void {
    const held = this.#own.get(name);
    if (held !== undefined) this.#machine.release(held);
    this.#own.delete(name);
  }
}

/** Runs a model on feeds of the right types. The outputs are new, and the caller's to release. */
export async function runProgram<Held>(
  program: Program,
  feeds: ReadonlyMap<string, Held>,
  machine: Machine<Held>,
): Promise<Map<string, Held>> {
  const describe: Describe = (name) => machine.describe(feeds.get(name) as Held);
  checkShapes(program, describe);
  try {
    return await new Run(machine, feeds).through(
      program.first,
      program.outputs.map(({ name }) => name),
    );
  } catch (error) {
    throw error instanceof ShapeError ? explainMisfit(program, describe, error) : error;
  }
}
