import { workerSource } from "./worker-source.js";

/** What Node's workers and a browser's have in common. */
export interface WorkerHandle {
  post(message: object): void;
  /** Whether it keeps Node running. */
  hold(isHeld: boolean): void;
}

interface Listener {
  onMessage(data: number): void;
  onError(cause: unknown): void;
}

/** Shared memory is withheld from a page that is not cross-origin isolated. */
export function availableThreads(): number {
  if (typeof SharedArrayBuffer === "undefined" || globalThis.crossOriginIsolated === false)
    return 1;
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

export function startWorker({ onMessage, onError }: Listener): WorkerHandle {
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  if (threads) {
    const worker = new threads.Worker(workerSource, { eval: true, execArgv: [] });
    worker.on("message", onMessage).on("error", onError);
    return {
      post: (message) => worker.postMessage(message),
      hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
    };
  }
  const address = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(address);
  URL.revokeObjectURL(address);
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = onError;
  return { post: (message) => worker.postMessage(message), hold(): void {} };
}
