import { after } from "../time-limit.js";
import { type Method, type Reply, type Request, revive } from "./protocol.js";
import type { TrialExecutor } from "./trial-executor.js";

/** A child process or a Web Worker that answers requests. */
export interface WorkerHandle {
  post(request: Request): void;
  /** Ends it at once, whatever it is doing. */
  terminate(): void;
}

/** Starts a worker, which reports each reply, and its death with what is known of the cause. */
export type StartWorker = (
  onReply: (reply: Reply) => void,
  onDeath: (cause: string) => void,
) => WorkerHandle;

/** A request that got no reply, and whether it is to blame for that. */
export class WorkerLost extends Error {
  override readonly name = "WorkerLost";
  readonly blame: "hung" | "crashed" | "suspect" | "bystander";

  constructor(blame: WorkerLost["blame"], message: string) {
    super(message);
    this.blame = blame;
  }
}

/** When to give up on a request. */
export interface Patience {
  readonly limitSeconds: number;
  readonly signal?: AbortSignal;
}

/** The requests in flight to one worker, for as long as it lives. */
export class Connection {
  readonly #worker: WorkerHandle;
  readonly #pending = new Map<number, (settled: Reply | Error) => void>();
  #nextId = 0;
  #alive = true;

  constructor(start: StartWorker) {
    this.#worker = start(
      (reply) => this.#pending.get(reply.id)?.(reply),
      (cause) => this.#end(this.#pending.size === 1 ? "crashed" : "suspect", cause),
    );
  }

  get alive(): boolean {
    return this.#alive;
  }

  call<Name extends Method>(
    method: Name,
    parameters: Parameters<TrialExecutor[Name]>,
    { limitSeconds, signal }: Patience,
  ): Promise<Awaited<ReturnType<TrialExecutor[Name]>>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (!this.#alive) throw new WorkerLost("bystander", "the worker was replaced");
      const id = this.#nextId++;
      const settle = (settled: Reply | Error): void => {
        cancelTimer();
        signal?.removeEventListener("abort", onAbort);
        this.#pending.delete(id);
        if (settled instanceof Error) reject(settled);
        else if ("error" in settled) reject(revive(settled.error));
        else resolve(settled.result as Awaited<ReturnType<TrialExecutor[Name]>>);
      };
      // A running kernel cannot be interrupted, so giving up means ending the worker.
      const giveUp = (error: Error): void => {
        settle(error);
        this.close();
      };
      const onAbort = (): void => giveUp(new Error("aborted", { cause: signal?.reason }));
      const cancelTimer = after(1000 * limitSeconds, () =>
        giveUp(new WorkerLost("hung", `still running after ${limitSeconds.toFixed(1)} s`)),
      );
      signal?.addEventListener("abort", onAbort);
      this.#pending.set(id, settle);
      this.#worker.post({ id, method, parameters });
    });
  }

  close(): void {
    this.#end("bystander", "the worker was replaced");
  }

  #end(blame: WorkerLost["blame"], cause: string): void {
    if (!this.#alive) return;
    this.#alive = false;
    this.#worker.terminate();
    for (const settle of this.#pending.values()) settle(new WorkerLost(blame, cause));
  }
}
