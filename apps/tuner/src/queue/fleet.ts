import { hostname } from "node:os";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Backend } from "@kernelpick/gpu-backend";
import { deviceKey, sameDevice, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import type { Redis } from "ioredis";
import type { DevicePool, DevicePools } from "../device-pool.js";
import { plural } from "../figures.js";
import { hashOf } from "../hash.js";
import { note } from "../output.js";
import type { OwnKernels } from "../own-kernels.js";
import { unlessAborted } from "./channel.js";
import { connect } from "./connection.js";
import type { Presence } from "./messages.js";
import { livingWorkers } from "./presence.js";
import { remotePool } from "./remote-pool.js";

/** Which workers a run wants, and where its trials go. */
export interface FleetRequest extends OwnKernels {
  readonly url: string;
  readonly backends: readonly Backend[] | undefined;
  readonly store: TrialStore;
  readonly storePath: string;
}

const outOfReach = "Redis is out of reach";
const lookMilliseconds = 500;
/** One look may fail by chance, but this many in a row are an outage. */
const looksInOutage = 3;
/** How long to wait for a first worker, and for workers or Redis to come back. */
const patience = { firstMilliseconds: 4000, returnMilliseconds: 10_000 };

/** A pool for each kind of device among the queue's workers. */
export async function openFleet(request: FleetRequest): Promise<DevicePools> {
  const redis = await connect(request.url);
  const closing = new AbortController();
  const close = (): void => {
    closing.abort();
    redis.disconnect();
  };
  try {
    const workers = await awaitWorkers(redis, request);
    const submitter = { ...request, id: hashOf(`${hostname()} ${resolve(request.storePath)}`) };
    const kinds = new Map(workers.map((worker) => [deviceKey(worker.device), worker]));
    const pools = await Promise.all(
      [...kinds.values()].map(async (first) => {
        const others = workers.filter((of) => of !== first && sameDevice(of.device, first.device));
        note(
          `Using ${first.device.backend}: ${first.device.name}, ${plural(others.length + 1, "worker")}`,
        );
        const { lost, outage } = watch(redis, first, request, closing.signal);
        return { ...(await remotePool(redis, [first, ...others], submitter, lost)), outage };
      }),
    );
    return { pools, close: () => Promise.all(pools.map((pool) => pool.close())).then(close) };
  } catch (error) {
    close();
    throw error;
  }
}

async function suitableWorkers(redis: Redis, request: FleetRequest): Promise<Presence[]> {
  const { backends, moduleHashes } = request;
  return (await livingWorkers(redis)).filter(
    ({ device, modules }) =>
      (backends?.includes(device.backend) ?? true) &&
      [...moduleHashes.values()].every((hash) => modules.includes(hash)),
  );
}

async function awaitWorkers(redis: Redis, request: FleetRequest): Promise<Presence[]> {
  const limit = AbortSignal.timeout(patience.returnMilliseconds);
  for (let waited = 0; waited <= patience.firstMilliseconds; waited += lookMilliseconds) {
    const workers = await unlessAborted(suitableWorkers(redis, request), limit).catch(() => {
      throw new Error(outOfReach);
    });
    if (workers.length > 0) return workers;
    await pause(lookMilliseconds);
  }
  const kind = request.backends ? ` for ${[...new Set(request.backends)].join(" or ")}` : "";
  const kernels = request.moduleHashes.size > 0 ? " --kernels with the very same module" : "";
  throw new Error(
    `the queue has no worker${kind}; start one with kernelpick worker --queue${kernels}`,
  );
}

/** Looks out for a device's workers. `lost` aborts once they have been out of reach for too long. */
function watch(
  redis: Redis,
  { device }: Presence,
  request: FleetRequest,
  closing: AbortSignal,
): Required<Pick<DevicePool, "lost" | "outage">> {
  const lost = new AbortController();
  // A frozen server keeps its connection open, so only an answer shows that it is there.
  const looksSince = { answer: 0, worker: 0 };
  function outage(): Error | undefined {
    if (looksSince.answer >= looksInOutage) return new Error(outOfReach);
    if (looksSince.worker < looksInOutage) return undefined;
    return new Error(`no worker is left for ${device.name}`);
  }
  const timer = setInterval(async () => {
    looksSince.answer++;
    if (++looksSince.worker * lookMilliseconds > patience.returnMilliseconds) lost.abort(outage());
    if (redis.status !== "ready") return;
    const workers = await suitableWorkers(redis, request).catch(() => undefined);
    if (workers) looksSince.answer = 0;
    if (workers?.some((worker) => sameDevice(worker.device, device))) looksSince.worker = 0;
  }, lookMilliseconds);
  closing.addEventListener("abort", () => clearInterval(timer));
  return { lost: lost.signal, outage };
}
