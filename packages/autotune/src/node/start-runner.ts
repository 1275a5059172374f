import { fork } from "node:child_process";
import type { Socket } from "node:net";
import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Backend } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { StartWorker } from "../runner/connection.js";
import type { Reply } from "../runner/protocol.js";
import type { Runner } from "../runner/runner.js";
import { supervise } from "../runner/supervisor.js";
import { withGpuLock } from "./gpu-lock.js";
import type { WorkerOptions } from "./worker-options.js";

/** Which device to run on. */
export interface RunnerOptions {
  /** The kind of device. */
  readonly backend: Backend;
  /** Which of several CUDA cards; 0 by default. */
  readonly index?: number;
  /** Paths of modules whose default export is a family. The worker imports them. */
  readonly modules?: readonly string[];
}

/** How much of a dead worker's last words to keep. */
const keptCharacters = 600;

/**
 * Opens a device in a supervised child process. Rejects with a `DeviceError` if there is none.
 * Runners on one GPU take turns, also across processes, so that none disturbs another's timing.
 *
 * @param options - The back end, which of its devices to open, and the modules of your own kernels.
 * @example
 * ```js
 * import { startRunner } from "@kernelpick/autotune/node";
 *
 * const runner = await startRunner({ backend: "wasm" });
 * console.log(runner.device.language); // → wat
 * runner.close();
 * ```
 */
export async function startRunner({
  backend,
  index = 0,
  modules = [],
}: RunnerOptions): Promise<Runner> {
  const { runsOnHost } = traitsOf({ backend });
  // Two cores are left to feed the device. On a processor, compiling would disturb the timing.
  const parallelCompiles = runsOnHost ? 1 : Math.max(1, availableParallelism() - 2);
  const options: WorkerOptions = {
    backend,
    index,
    modules: modules.map((path) => resolve(path)),
    cacheFolder: join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "kernelpick"),
    parent: process.pid,
  };
  const runner = await supervise(childProcess(options, parallelCompiles), parallelCompiles);
  if (runsOnHost || runner.device.software) return runner;
  const card = process.env.CUDA_VISIBLE_DEVICES?.split(",")[index] ?? index;
  const gpu = `${runner.device.vendor} ${card}`;
  return {
    ...runner,
    ceilings: () => withGpuLock(gpu, runner.ceilings),
    measure: (job, signal) => withGpuLock(gpu, () => runner.measure(job, signal), signal),
  };
}

function childProcess(options: WorkerOptions, parallelCompiles: number): StartWorker {
  const path = fileURLToPath(new URL("./trial-worker.js", import.meta.url));
  return (onReply, onDeath) => {
    const child = fork(path, [JSON.stringify(options)], {
      execArgv: [],
      env: {
        ...process.env,
        UV_THREADPOOL_SIZE: String(parallelCompiles + 2),
        // NVRTC's own cache would keep a second copy of every kernel.
        CUDA_CACHE_DISABLE: "1",
      },
      serialization: "advanced",
      // Drivers chatter. What they say matters only if the worker dies.
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    let lastWords = "";
    child.stderr?.on("data", (text: Buffer) => {
      lastWords = (lastWords + text).slice(-keptCharacters);
    });
    child.on("message", (reply: Reply) => onReply(reply));
    child.on("error", (error) => onDeath(`the worker failed: ${error.message}`));
    child.on("close", (code, signal) =>
      onDeath(`the worker ended with ${signal ?? `exit code ${code}`} ${lastWords}`.trim()),
    );
    // A request's own time limit keeps the program alive. An idle worker must not, or an error
    // that skips `close` would hang it.
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
    return {
      // A message that cannot be sent is explained by the exit that follows.
      post: (request) => child.send(request, () => undefined),
      terminate: () => child.kill("SIGKILL"),
    };
  };
}
