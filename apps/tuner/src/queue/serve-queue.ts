import type { Runner } from "@kernelpick/autotune";
import { parseProblem } from "@kernelpick/problem-key";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import * as z from "zod";
import type { OwnKernels } from "../own-kernels.js";
import { prefix } from "./connection.js";
import { jobFor, orderSchema, queueName } from "./messages.js";
import { announce } from "./presence.js";

const mostLanes = 8;
/** A job whose worker has died goes to another within about twice this. */
const lockMilliseconds = 4000;
/** The job of a submitter that never comes back is dropped in the end. */
const keptSeconds = 7 * 24 * 3600;

/** Runs the queue's jobs for one device. Resolves, once it is taking them, to the way to stop. */
export async function serveQueue(
  redis: Redis,
  runner: Runner,
  { families, moduleHashes }: OwnKernels,
): Promise<() => Promise<void>> {
  async function carryOut({ data }: { data: unknown }): Promise<unknown> {
    const { data: order, error } = orderSchema.safeParse(data);
    if (error) throw new Error(`not a job: ${z.prettifyError(error)}`);
    if (order.kind === "vendor")
      return runner.vendorKernels(order.peer, parseProblem(order.problem));
    const job = jobFor(order, families);
    await Promise.all(job.entrants.map((entrant) => runner.compile(entrant)));
    return runner.measure(job);
  }

  const { device } = runner;
  const lanes = Math.min(runner.parallelCompiles, mostLanes);
  const ceilings = await runner.ceilings();
  const modules = [...moduleHashes.values()];
  const workers = [undefined, ...modules].map((moduleHash) =>
    new Worker(queueName(device, moduleHash), carryOut, {
      connection: redis,
      prefix,
      concurrency: lanes,
      lockDuration: lockMilliseconds,
      stalledInterval: lockMilliseconds,
      // A kernel cannot kill a worker, only its child process, so a stall is never the job's fault.
      maxStalledCount: 100,
      runRetryDelay: 500,
      removeOnComplete: { age: keptSeconds },
      removeOnFail: { age: keptSeconds },
      // Errors here are those of a lost connection, which mends itself.
    }).on("error", () => undefined),
  );
  const leave = await announce(redis, { device, ceilings, lanes, modules });
  return async () => {
    await leave();
    await Promise.all(workers.map((worker) => worker.close(redis.status !== "ready")));
  };
}
