import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { prefix } from "./connection.js";
import { type Presence, presenceSchema } from "./messages.js";

/** A set of the keys under which workers describe themselves. Each key expires unless renewed. */
const roster = `${prefix}:workers`;
const heartbeat = { everyMilliseconds: 1000, expiresMilliseconds: 6000 };

/** Keeps a worker on the roster. Resolves, once it is there, to the way to leave. */
export async function announce(redis: Redis, presence: Presence): Promise<() => Promise<void>> {
  const key = `${prefix}:worker:${randomUUID()}`;
  const renew = (): Promise<unknown> =>
    redis
      .multi()
      .set(key, JSON.stringify(presence), "PX", heartbeat.expiresMilliseconds)
      .sadd(roster, key)
      .exec();
  await renew();
  const timer = setInterval(() => {
    if (redis.status === "ready") renew().catch(() => undefined);
  }, heartbeat.everyMilliseconds);
  return async () => {
    clearInterval(timer);
    if (redis.status === "ready") await redis.del(key);
  };
}

/** The workers that are alive. */
export async function livingWorkers(redis: Redis): Promise<Presence[]> {
  const keys = (await redis.smembers(roster)).sort();
  const texts = keys.length > 0 ? await redis.mget(keys) : [];
  const expired = keys.filter((_, index) => texts[index] === null);
  if (expired.length > 0) await redis.srem(roster, expired);
  return texts.flatMap((text) => {
    const { data } = presenceSchema.safeParse(JSON.parse(text ?? "null"));
    return data ? [data as unknown as Presence] : [];
  });
}
