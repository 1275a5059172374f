import type { Backend } from "@kernelpick/gpu-backend";

/** What a worker is told when it starts. */
export interface WorkerOptions {
  readonly backend: Backend;
  readonly index: number;
  readonly cacheFolder?: string;
  readonly modules: readonly string[];
  /** The process that the worker must not outlive. */
  readonly parent: number;
}
