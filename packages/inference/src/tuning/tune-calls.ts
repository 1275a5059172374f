/** Tunes a session's calls. It is imported on demand, as it brings the whole tuner along. */
import { type Runner, type TuneOptions, type Tuning, tune } from "@kernelpick/autotune";
import { tuneInBrowser } from "@kernelpick/autotune/browser";
import type { Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { memoryStore } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies } from "@kernelpick/kernels";
import { builtInSchemas, type Problem, ProblemError } from "@kernelpick/problem-key";
import { importInNode, isNode } from "../in-node.js";
import type { TuningOptions } from "../session.js";

/** Trials run on a second device, in a worker, so that no candidate can harm the session's. */
export async function tuneCalls(
  origin: GPUDevice | Device,
  { backend }: DeviceInfo,
  calls: readonly { problem: Problem; count: number }[],
  { budgetSeconds, signal }: TuningOptions,
): Promise<Tuning> {
  const options = { problems: merged(calls), budgetSeconds, signal };
  if (!isNode) {
    const place =
      "queue" in origin ? { device: origin } : { backend: backend as "webgpu" | "wasm" };
    return tuneInBrowser({ ...options, ...place });
  }
  type Module = { startRunner(options: { backend: string }): Promise<Runner> };
  const { startRunner } = await importInNode<Module>("@kernelpick/autotune/node");
  const runner = await startRunner({ backend });
  try {
    return await tune({
      ...options,
      runners: [runner],
      store: memoryStore(),
      families: builtInFamilies,
    });
  } finally {
    runner.close();
  }
}

function merged(calls: readonly { problem: Problem; count: number }[]): TuneOptions["problems"] {
  const entries = new Map<string, { problem: Problem; count: number }>();
  for (const { problem: fields, count } of calls) {
    try {
      const problem = builtInSchemas.make(fields.op, fields);
      const key = builtInSchemas.format(problem);
      entries.set(key, { problem, count: count + (entries.get(key)?.count ?? 0) });
    } catch (error) {
      // Sizes that were only guessed need not go together.
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return [...entries.values()];
}
