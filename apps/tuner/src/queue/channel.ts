import { EventEmitter, once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { type Job, Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { prefix } from "./connection.js";
import type { Order } from "./messages.js";

/** An event can be missed while Redis restarts, so a job is also looked at this often. */
const pollMilliseconds = 1000;

/** One submitter's jobs in one queue. A job stays in Redis until it is acknowledged. */
export class Channel {
  readonly #queue: Queue<Order, unknown>;
  readonly #events: QueueEvents;
  readonly #finished = new EventEmitter().setMaxListeners(0);
  readonly #submitter: string;

  constructor(redis: Redis, name: string, submitter: string) {
    const options = { connection: redis, prefix };
    this.#queue = new Queue(name, options);
    this.#events = new QueueEvents(name, options);
    this.#submitter = submitter;
    // Errors here are those of a lost connection, which the fleet's watch reports.
    this.#queue.on("error", () => undefined);
    this.#events.on("error", () => undefined);
    this.#events.on("completed", ({ jobId }) => this.#finished.emit(jobId));
    this.#events.on("failed", ({ jobId }) => this.#finished.emit(jobId));
  }

  /** Resolves to a job's result. Submitting one that is already there just waits for it. */
  async submit(id: string, order: Order, signal: AbortSignal): Promise<unknown> {
    const jobId = this.#submitter + id;
    for (;;) {
      const turn = new AbortController();
      const wakeUps = [
        once(this.#finished, jobId, { signal: turn.signal }),
        pause(pollMilliseconds, undefined, { signal: turn.signal }),
      ];
      const woken = Promise.race(wakeUps).catch(() => undefined);
      try {
        const job = await unlessAborted(this.#findOrAdd(jobId, order), signal);
        if (job?.finishedOn && job.failedReason) throw new Error(job.failedReason);
        if (job?.finishedOn) return job.returnvalue;
        await unlessAborted(woken, signal);
      } finally {
        turn.abort();
      }
    }
  }

  /** Forgets a job whose result is safe, or no longer wanted. One that is running stays. */
  async acknowledge(id: string): Promise<void> {
    await this.#queue.remove(this.#submitter + id).catch(() => undefined);
  }

  /** The jobs that this submitter has left in the queue, each with whether a worker has had it. */
  async leftovers(): Promise<{ id: string; order: Order; begun: boolean }[]> {
    // In the order that jobs move in, so that none slips between two lists.
    const jobs = await this.#queue.getJobs(["waiting", "active", "completed", "failed"]);
    return jobs.flatMap(({ id, data: order, processedOn }) =>
      id?.startsWith(this.#submitter)
        ? [{ id: id.slice(this.#submitter.length), order, begun: processedOn !== undefined }]
        : [],
    );
  }

  close(): void {
    for (const closing of [this.#events.close(), this.#queue.close()])
      closing.catch(() => undefined);
  }

  /** Redis may have restarted without the job, or be unable to answer just now. */
  async #findOrAdd(jobId: string, order: Order): Promise<Job<Order, unknown> | undefined> {
    try {
      const found = await this.#queue.getJob(jobId);
      return found ?? (await this.#queue.add(order.kind, order, { jobId }));
    } catch (error) {
      if (/^(LOADING|Connection is closed)/.test((error as Error).message)) return undefined;
      throw error;
    }
  }
}

/** Commands wait for as long as Redis is away, and a run must be able to end meanwhile. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
