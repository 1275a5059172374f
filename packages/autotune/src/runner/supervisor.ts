import { DeviceError } from "@kernelpick/gpu-backend";
import type { Failure, Outcome } from "@kernelpick/kernel-cache-nearest";
import pLimit from "p-limit";
import { Connection, type StartWorker, WorkerLost } from "./connection.js";
import type { Entrant, Job, Runner } from "./runner.js";

/** For what runs no candidate: opening a device, setting a problem up, compiling. */
const routine = { limitSeconds: 600 };
const compileLimitSeconds = 120;
/** A worker may be killed from outside, so even a lone request is blamed only if it recurs. */
const attempts = { hung: 1, crashed: 2, suspect: 3, bystander: 3 };

/** A runner whose worker is replaced after a crash, a hang or a lost device. */
export async function supervise(start: StartWorker, parallelCompiles: number): Promise<Runner> {
  let connection = new Connection(start);
  let compiled = new Set<string>();
  let closed = false;
  /** Sources that the compiler never finished, so that they are not waited for twice. */
  const endless = new Set<string>();
  const [compiling, measuring] = [pLimit(parallelCompiles), pLimit(1)];

  /** Does some work on a live worker, and again on a new one if something else ended that. */
  async function persist<Result>(work: (live: Connection) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      if (closed) throw new Error("the runner is closed");
      if (!connection.alive) [connection, compiled] = [new Connection(start), new Set()];
      try {
        return await work(connection);
      } catch (error) {
        if (!(error instanceof WorkerLost) || attempt >= attempts[error.blame]) throw error;
      }
    }
  }

  async function compileOn(
    live: Connection,
    entrant: Entrant,
    signal?: AbortSignal,
  ): Promise<void> {
    if (!("source" in entrant) || compiled.has(entrant.source)) return;
    const tooLong = `the compiler was still running after ${compileLimitSeconds} s`;
    if (endless.has(entrant.source)) throw new DeviceError("compile-failed", tooLong);
    const done = compiled;
    try {
      await live.call("compile", [entrant.source], { limitSeconds: compileLimitSeconds, signal });
      done.add(entrant.source);
    } catch (error) {
      if (!(error instanceof WorkerLost) || error.blame !== "hung") throw error;
      endless.add(entrant.source);
      throw new DeviceError("compile-failed", tooLong);
    }
  }

  async function measureOn(live: Connection, job: Job, signal?: AbortSignal): Promise<Outcome[]> {
    await Promise.all(job.entrants.map((entrant) => compileOn(live, entrant, signal)));
    const { problem, cache, between } = job;
    await live.call("prepare", [problem, { cache, between }], { ...routine, signal }).catch(excuse);
    return live.call("measure", [job], { limitSeconds: job.limitSeconds, signal });
  }

  function outcomesOf(error: unknown, job: Job): Outcome[] {
    const status = failureOf(error);
    if (status === "crashed" || status === "device-lost") connection.close();
    return job.entrants.map(() => ({ status, reason: (error as Error).message }));
  }

  const device = await connection.call("describe", [], routine).catch((error: unknown) => {
    connection.close();
    throw error instanceof WorkerLost ? new DeviceError("unavailable", error.message) : error;
  });
  return {
    device,
    parallelCompiles,
    ceilings: () => measuring(() => persist((live) => live.call("ceilings", [], routine))),
    vendorKernels: (peer, problem) =>
      measuring(() => persist((live) => live.call("vendorKernels", [peer, problem], routine))),
    async compile(entrant, signal): Promise<void> {
      if (!("source" in entrant) || compiled.has(entrant.source)) return;
      await compiling(async () => {
        if (!signal?.aborted)
          await persist((live) => compileOn(live, entrant)).catch(() => undefined);
      });
    },
    measure: (job, signal) =>
      measuring(() =>
        persist((live) => measureOn(live, job, signal)).catch((error) => outcomesOf(error, job)),
      ),
    close(): void {
      closed = true;
      connection.close();
    },
  };
}

/** What goes wrong while a problem is set up is not the kernel's fault, so it may be tried again. */
function excuse(error: unknown): never {
  if (error instanceof WorkerLost && error.blame === "crashed")
    throw new WorkerLost("suspect", error.message);
  const blamed =
    error instanceof DeviceError
      ? error.fault !== "out-of-memory"
      : error instanceof WorkerLost && error.blame === "hung";
  throw blamed ? new DeviceError("device-lost", (error as Error).message) : error;
}

function failureOf(error: unknown): Failure {
  if (error instanceof DeviceError)
    return error.fault === "unavailable" ? "device-lost" : error.fault;
  if (!(error instanceof WorkerLost)) throw error;
  if (error.blame === "hung") return "timed-out";
  return error.blame === "crashed" ? "crashed" : "device-lost";
}
