/** What travels through Redis. All of it is data, and is validated by whoever reads it. */

import { type Entrant, type Job, sourceHashOf } from "@kernelpick/autotune";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { deviceKey } from "@kernelpick/kernel-cache-nearest";
import { type Family, resolveKernel } from "@kernelpick/kernels";
import { formatProblem, schemasOf } from "@kernelpick/problem-key";
import * as z from "zod";
import { hashOf } from "../hash.js";

const name = z.string().max(2000);
const amount = z.number().nonnegative();

const choice = z.object({
  variant: name,
  parameters: z.record(name, z.union([z.number(), z.boolean(), name])),
});
/** A kernel is named, and the worker generates it. No source is ever sent. */
const namedKernel = choice.extend({ sourceHash: name });
const vendorKernel = choice.extend({
  name,
  family: name,
  peer: name,
  library: name,
  forComparison: z.boolean().optional(),
});

const measureOrder = z.object({
  kind: z.literal("measure"),
  id: z.uuid(),
  problem: name,
  entrants: z
    .array(z.union([namedKernel, vendorKernel]))
    .min(1)
    .max(16),
  reference: z.object({ kernel: name, micros: amount.optional() }).optional(),
  checksHash: name.optional(),
  cache: z.enum(["cold", "warm"]),
  between: z.boolean().optional(),
  stage: z.enum(["search", "final"]),
  cutoffMicros: amount.optional(),
  limitSeconds: amount,
});
const vendorOrder = z.object({ kind: z.literal("vendor"), peer: name, problem: name });

export const orderSchema = z.discriminatedUnion("kind", [measureOrder, vendorOrder]);
export const vendorKernelsSchema = z.array(vendorKernel);
export type Order = z.infer<typeof orderSchema>;
export type MeasureOrder = z.infer<typeof measureOrder>;

/** What a worker says of itself while it lives. */
export const presenceSchema = z.object({
  device: z.looseObject({
    ...{ name, vendor: name, architecture: name, driver: name, compiler: name },
    backend: z.enum(["cuda", "webgpu", "wasm"]),
    language: z.enum(["cuda", "wgsl", "wat"]),
    features: z.array(name),
    limits: z.record(name, amount),
  }),
  ceilings: z.object({ flopsPerMicro: amount, bytesPerMicro: amount, launchMicros: amount }),
  /** How many jobs it takes at once, so that some compile while one is timed. */
  lanes: z.int().min(1).max(64),
  /** The hashes of the modules that it was given. */
  modules: z.array(name),
});
export type Presence = Omit<z.infer<typeof presenceSchema>, "device"> & { device: DeviceInfo };

/** Jobs are routed by device, and those of a user's own kernel by its module's hash too. */
export function queueName(device: DeviceInfo, moduleHash: string = "built-in"): string {
  return `${hashOf(deviceKey(device))}-${moduleHash}`;
}

export function orderFor({ problem, key, entrants, cutoffMicros, ...job }: Job): MeasureOrder {
  return {
    ...job,
    kind: "measure",
    problem: key ?? formatProblem(problem),
    entrants: entrants.map((entrant) => {
      const { variant, parameters } = entrant;
      return "peer" in entrant
        ? entrant
        : { variant, parameters, sourceHash: sourceHashOf(entrant) };
    }),
    // JSON has no infinity.
    cutoffMicros: Number.isFinite(cutoffMicros) ? cutoffMicros : undefined,
  };
}

/** The job that an order stands for. Throws unless this program generates the very same kernels. */
export function jobFor(order: MeasureOrder, families: readonly Family[]): Job {
  const problem = schemasOf(families).parseKey(order.problem);
  const family = families.find((candidate) => candidate.name === problem.op);
  if (!family) throw new Error(`the worker has no kernels for ${problem.op}`);
  const entrants = order.entrants.map((entrant): Entrant => {
    if (!("sourceHash" in entrant)) return entrant;
    const kernel = resolveKernel(family, entrant);
    if (sourceHashOf(kernel) === entrant.sourceHash) return kernel;
    throw new Error(`the worker generates ${kernel.name} differently; run one version everywhere`);
  });
  return { ...order, problem, key: order.problem, entrants };
}
