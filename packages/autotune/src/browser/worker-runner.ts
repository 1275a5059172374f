import { DeviceError } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { StartWorker } from "../runner/connection.js";
import type { Reply } from "../runner/protocol.js";
import type { Runner } from "../runner/runner.js";
import { supervise } from "../runner/supervisor.js";
import type { DeviceWish } from "./open-device.js";

/** Written out in full, since bundlers look for just this form. */
function builtInWorker(): Worker {
  return new Worker(new URL("./trial-worker.js", import.meta.url), { type: "module" });
}

/** @internal A runner on the first of some devices that opens. */
export async function startWorkerRunner(
  wishes: readonly DeviceWish[],
  createWorker: () => Worker = builtInWorker,
): Promise<Runner> {
  const reasons: string[] = [];
  for (const wish of wishes) {
    // On a processor, compiling would disturb the timing.
    const spareCores = Math.floor(navigator.hardwareConcurrency / 2);
    const parallelCompiles = traitsOf(wish).runsOnHost ? 1 : Math.max(1, spareCores);
    try {
      const runner = await supervise(webWorker(wish, createWorker), parallelCompiles);
      if (!runner.device.software || wish === wishes.at(-1)) return runner;
      runner.close();
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      reasons.push(`${wish.backend} is unavailable: ${error.message}`);
    }
  }
  throw new DeviceError("unavailable", reasons.join("; "));
}

function webWorker(wish: DeviceWish, createWorker: () => Worker): StartWorker {
  return (onReply, onDeath) => {
    const worker = createWorker();
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => onReply(data));
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      onDeath(`the worker failed: ${event.message ?? "its script did not load"}`);
    });
    worker.postMessage(wish);
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
  };
}
