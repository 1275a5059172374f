/** One side's runs of one case, timed by the wall clock from inputs on the host to outputs there. */
import type { TensorDeclaration } from "@kernelpick/inference";
import { hostSampler, type Sampler } from "../timing.js";
import { type Case, fedBackAs, seededFeeds, sizesOf } from "./cases.js";

/** What every side is told of a case. */
export interface Task extends Case {
  readonly inputs: readonly TensorDeclaration[];
  readonly output: string;
  readonly rounds: number;
}

export interface Lane {
  /** The first run's time, compiling included. */
  readonly firstMillis: number;
  readonly sample: Sampler;
  /** The compared output of the latest run. */
  latest(): Promise<Float32Array>;
  dispose(): unknown;
}

/** A tensor on the host, or one that a side keeps for itself. */
export interface Value {
  readonly data?: ArrayBufferView;
  dispose?(): void;
}

export type Values = Record<string, Value>;

/** Runs a model, and keeps on the device the outputs that are fed back. */
export type Run = (feeds: Values) => Promise<Values>;

export interface HostLane extends Lane {
  /** The inputs of a run like the timed ones. */
  nextFeeds(): Values;
}

function cacheIn(outputs: Values): Values {
  const entries = Object.entries(outputs).map(([name, value]) => [fedBackAs(name), value]);
  return Object.fromEntries(entries.filter(([name]) => name));
}

export async function startLane(run: Run, task: Task): Promise<HostLane> {
  const { inputs, tokens, rounds, sampleMicros = 50_000 } = task;
  const prompt = seededFeeds(inputs, sizesOf(task));
  const start = performance.now();
  let outputs = await run(prompt);
  const firstMillis = performance.now() - start;

  function dispose(): void {
    for (const kept of Object.values(cacheIn(outputs))) kept.dispose?.();
  }
  async function advance(feeds: Values): Promise<void> {
    const next = await run(feeds);
    dispose();
    outputs = next;
  }
  const lane = {
    firstMillis,
    dispose,
    latest: async () => outputs[task.output]?.data as Float32Array,
  };
  if (!tokens) {
    return {
      ...lane,
      nextFeeds: () => prompt,
      sample: await hostSampler(() => advance(prompt), sampleMicros),
    };
  }

  let past = task.dims?.sequence_length ?? 0;
  const cached = cacheIn(outputs);
  const fresh = inputs.filter(({ name }) => !(name in cached));
  const nextFeeds = (): Values => ({
    ...seededFeeds(fresh, sizesOf({ dims: { ...task.dims, sequence_length: 1 } }, past++)),
    ...cacheIn(outputs),
  });
  // A generation goes on from sample to sample, since a cache cannot be taken back for free.
  const perSample = Math.ceil(tokens / rounds);
  async function sample(): Promise<number> {
    const before = performance.now();
    for (let token = 0; token < perSample; token++) await advance(nextFeeds());
    return (1000 * (performance.now() - before)) / perSample;
  }
  return { ...lane, nextFeeds, sample };
}
