import { openIndexedDbStore } from "@kernelpick/kernel-cache-nearest/indexeddb";
import { builtInFamilies, type Family } from "@kernelpick/kernels";
import type { TuneOptions } from "../tune/tuning.js";
import { type DeviceWish, likenessOf } from "./open-device.js";
import { runOn } from "./run-identity.js";
import { mindingWatchdog } from "./watchdog.js";
import { startWorkerRunner } from "./worker-runner.js";

/** Where to tune in a browser, and where to keep the trials. */
export interface BrowserOptions {
  /** Tunes on this device's GPU, within the features and limits that it has enabled. */
  readonly device?: GPUDevice;
  /** Without a `device`: `auto`, the default, is WebGPU on real hardware, else WebAssembly. */
  readonly backend?: "auto" | "webgpu" | "wasm";
  /** The IndexedDB database, `kernelpick` by default. Deleting it starts a new run. */
  readonly database?: string;
  /** Kernels of your own, which need a `worker` too. */
  readonly families?: readonly Family[];
  /** Starts a Web Worker that calls {@link serveTrials}. It is called again after a crash. */
  readonly worker?: () => Worker;
}

interface SessionOptions extends BrowserOptions, Pick<TuneOptions, "budgetSeconds" | "problems"> {
  /** Trusts a resumed run's ceilings, so that a call with nothing to try leaves the GPU alone. */
  readonly keepsCeilings?: boolean;
}

/** What a run needs besides its problems. */
export type Equipment = Pick<TuneOptions, "runners" | "store" | "families" | "budgetSeconds">;

/** Lends a worker, the store and the run's tag to `use`, with what is then left of the budget. */
export async function withSession<Result>(
  options: SessionOptions,
  use: (equipment: Equipment, tag: string) => Promise<Result>,
): Promise<Result> {
  const { budgetSeconds, problems, families = [] } = options;
  if (!(budgetSeconds >= 0 && Number.isFinite(budgetSeconds))) {
    throw new RangeError(`budgetSeconds must be 0 or more, not ${budgetSeconds}`);
  }
  if (!Array.isArray(problems) || !problems.every((entry) => entry?.problem?.op)) {
    throw new TypeError("problems must be a list such as [{ problem: gemm({ m, n, k }) }]");
  }
  if (families.length > 0 && !options.worker) {
    throw new TypeError("families of your own need a worker that passes them to serveTrials");
  }
  const start = performance.now();
  const store = await openIndexedDbStore(options.database);
  try {
    const runner = await startWorkerRunner(wishesOf(options), options.worker);
    try {
      const { tag, ceilings: kept } = await runOn(store, runner.device);
      const device = { ...runner.device, name: runner.device.name + tag };
      const ceilings = (options.keepsCeilings && kept) || (await runner.ceilings());
      const equipment: Equipment = {
        runners: [{ ...runner, device, ceilings: async () => ceilings }],
        store,
        families: mindingWatchdog([...families, ...builtInFamilies], device, ceilings),
        budgetSeconds: Math.max(0, budgetSeconds - (performance.now() - start) / 1000),
      };
      return await use(equipment, tag);
    } finally {
      runner.close();
    }
  } finally {
    await store.close();
  }
}

function wishesOf({ device, backend = "auto" }: BrowserOptions): DeviceWish[] {
  if (device) return [{ backend: "webgpu", like: likenessOf(device) }];
  return backend === "auto" ? [{ backend: "webgpu" }, { backend: "wasm" }] : [{ backend }];
}
