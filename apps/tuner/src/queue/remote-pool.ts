import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type Runner, trialsOf } from "@kernelpick/autotune";
import type { Outcome, Trial, TrialStore } from "@kernelpick/kernel-cache-nearest";
import { formatProblem, type Problem } from "@kernelpick/problem-key";
import type { Redis } from "ioredis";
import type { DevicePool } from "../device-pool.js";
import { warn } from "../output.js";
import type { OwnKernels } from "../own-kernels.js";
import { Channel, unlessAborted } from "./channel.js";
import {
  jobFor,
  orderFor,
  orderSchema,
  type Presence,
  queueName,
  vendorKernelsSchema,
} from "./messages.js";

/** Who is submitting, and where the trials go. */
export interface Submitter extends OwnKernels {
  /** The same for every run on one store, so that a run can collect what an earlier one left. */
  readonly id: string;
  readonly store: TrialStore;
}

const tidyingMilliseconds = 2000;

/** The workers of one kind of device, as runners. `lost` aborts when none of them can be reached. */
export async function remotePool(
  redis: Redis,
  workers: readonly [Presence, ...Presence[]],
  submitter: Submitter,
  lost: AbortSignal,
): Promise<DevicePool & { close(): Promise<void> }> {
  const [{ device, ceilings }] = workers;
  const open = (moduleHash?: string): Channel =>
    new Channel(redis, queueName(device, moduleHash), submitter.id);
  const builtIn = open();
  const own = new Map([...submitter.moduleHashes].map(([op, hash]) => [op, open(hash)]));
  const channels = [builtIn, ...own.values()];
  const channelFor = ({ op }: Pick<Problem, "op">): Channel => own.get(op) ?? builtIn;
  setMaxListeners(0, lost);

  const runner: Runner = {
    device,
    parallelCompiles: 1,
    ceilings: async () => ceilings,
    // Each worker compiles for itself.
    compile: async () => undefined,
    async vendorKernels(peer, problem, signal = lost) {
      const order = { kind: "vendor", peer, problem: formatProblem(problem) } as const;
      return vendorKernelsSchema.parse(await builtIn.submit(randomUUID(), order, signal));
    },
    // The store validates the outcomes, as parts of trials.
    measure: (job, signal = lost) =>
      channelFor(job.problem).submit(job.id, orderFor(job), signal) as Promise<Outcome[]>,
    close: () => undefined,
  };

  for (const channel of channels) await collectLeftovers(channel, workers[0], submitter, lost);
  const lanes = workers.reduce((sum, worker) => sum + worker.lanes, 0);
  return {
    runners: [runner, ...Array<Runner>(lanes - 1).fill(runner)],
    lost,
    onTrial({ id, kernel }): void {
      void channelFor({ op: kernel.family }).acknowledge(id.slice(0, id.lastIndexOf(".")));
    },
    async close(): Promise<void> {
      // What is running now is left for the next run to collect.
      const tidy = async (channel: Channel): Promise<void> => {
        for (const { id, order, begun } of await channel.leftovers()) {
          if (!begun || order.kind === "vendor") await channel.acknowledge(id);
        }
      };
      const tidying = Promise.all(channels.map(tidy));
      await unlessAborted(tidying, AbortSignal.timeout(tidyingMilliseconds)).catch(() => undefined);
      for (const channel of channels) channel.close();
    },
  };
}

/** Stores the trials of jobs that an earlier run submitted and did not live to see. */
async function collectLeftovers(
  channel: Channel,
  { device, ceilings }: Presence,
  { store, families }: Submitter,
  lost: AbortSignal,
): Promise<void> {
  for (const { id, order: data } of await channel.leftovers()) {
    const collect = async (): Promise<Trial[]> => {
      const order = orderSchema.parse(data);
      if (order.kind !== "measure") return [];
      const outcomes = (await channel.submit(id, order, lost)) as Outcome[];
      return trialsOf(jobFor(order, families), outcomes, { device, ceilings, at: new Date() });
    };
    const trials = await collect().catch((error: Error) => {
      if (lost.aborted) throw error;
      warn(`dropping a job of an earlier run: ${error.message}`);
      return [];
    });
    await store.add(trials);
    await channel.acknowledge(id);
  }
}
