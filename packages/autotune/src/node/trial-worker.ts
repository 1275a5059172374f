/** The child process in which kernels run. */
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { Device } from "@kernelpick/gpu-backend";
import { answer, type Request } from "../runner/protocol.js";
import type { TrialExecutor } from "../runner/trial-executor.js";
import type { WorkerOptions } from "./worker-options.js";

const options = JSON.parse(process.argv[2] ?? "") as WorkerOptions;

// On a thread of its own, since a kernel that never ends holds the main one.
const watchdog = `
  const { workerData: parent } = require("node:worker_threads");
  setInterval(() => {
    if (process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  }, 100);`;
new Worker(watchdog, { eval: true, workerData: options.parent, execArgv: [] }).unref();
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Ctrl-C reaches the whole process group, and it is for the parent to act on.
process.on("SIGINT", () => undefined);

const executor = openExecutor();
// Each request reports the failure to open, so it is not an unhandled one.
executor.catch(() => undefined);
process.on("message", async (request: Request) => {
  process.send?.(await answer(executor, request));
});

async function openExecutor(): Promise<TrialExecutor> {
  // The rest loads only if there is a device, since `auto` tries back ends that have none.
  const device = await openDevice(options);
  return (await import("./equip.js")).executorFor(device, options.modules);
}

async function openDevice({ backend, index, cacheFolder }: WorkerOptions): Promise<Device> {
  switch (backend) {
    case "cuda":
      return (await import("@kernelpick/gpu-backend/cuda")).openCudaDevice({ index, cacheFolder });
    case "webgpu":
      return (await import("@kernelpick/gpu-backend/dawn")).openDawnDevice({ steadyClock: true });
    case "wasm": {
      const device = await (await import("@kernelpick/gpu-backend/wasm")).openWasmDevice();
      // Kernels must be optimised before their first call. The assembler, loaded by now, need not.
      setFlagsFromString("--no-liftoff --no-wasm-lazy-compilation --no-wasm-dynamic-tiering");
      return device;
    }
  }
}
