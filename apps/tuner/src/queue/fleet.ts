import { hostname } from "node:os";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Backend } from "@kernelpick/gpu-backend";
import { deviceKey, sameDevice, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import type { Redis } from "ioredis";
import type { DevicePools } from "../device-pool.js";
import { plural } from "../figures.js";
import { hashOf } from "../hash.js";
import { note } from "../output.js";
import type { OwnKernels } from "../own-kernels.js";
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

const lookMilliseconds = 500;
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
      [...kinds.values()].map((first) => {
        const others = workers.filter((of) => of !== first && sameDevice(of.device, first.device));
        note(
          `Using ${first.device.backend}: ${first.device.name}, ${plural(others.length + 1, "worker")}`,
        );
        const lost = watch(redis, first, request, closing.signal);
        return remotePool(redis, [first, ...others], submitter, lost);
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
  for (let waited = 0; waited <= patience.firstMilliseconds; waited += lookMilliseconds) {
    const workers = await suitableWorkers(redis, request);
    if (workers.length > 0) return workers;
    await pause(lookMilliseconds);
  }
  const kind = request.backends ? ` for ${[...new Set(request.backends)].join(" or ")}` : "";
  const kernels = request.moduleHashes.size > 0 ? " --kernels with the very same module" : "";
  throw new Error(
    `the queue has no worker${kind}; start one with kernelpick worker --queue${kernels}`,
  );
}

/** A signal that aborts once a device's workers have been out of reach for too long. */
function watch(
  redis: Redis,
  { device }: Presence,
  request: FleetRequest,
  closing: AbortSignal,
): AbortSignal {
  const lost = new AbortController();
  let missed = 0;
  const timer = setInterval(async () => {
    const isUp = redis.status === "ready";
    if (++missed * lookMilliseconds > patience.returnMilliseconds) {
      lost.abort(
        new Error(isUp ? `no worker is left for ${device.name}` : "Redis is out of reach"),
      );
    }
    const workers = isUp ? await suitableWorkers(redis, request).catch(() => []) : [];
    if (workers.some((worker) => sameDevice(worker.device, device))) missed = 0;
  }, lookMilliseconds);
  closing.addEventListener("abort", () => clearInterval(timer));
  return lost.signal;
}
