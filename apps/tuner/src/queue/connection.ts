import { isIP } from "node:net";
import { Redis } from "ioredis";
import { UsageError } from "../usage-error.js";

/** Every key that kernelpick makes starts with this. A new protocol gets a new prefix. */
export const prefix = "kernelpick-1";

const connectMilliseconds = 4000;
const reconnectMilliseconds = 300;

/**
 * Connects to Redis, or says within seconds why it cannot. After that, it reconnects for as long
 * as it takes. The password comes from the URL, or from `KERNELPICK_REDIS_PASSWORD`.
 */
export async function connect(text: string): Promise<Redis> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.host || !["redis:", "rediss:"].includes(url.protocol)) {
    throw new UsageError("--queue takes a URL such as redis://host:6379, or rediss:// for TLS");
  }
  if (!url.password) url.password = encodeURIComponent(process.env.KERNELPICK_REDIS_PASSWORD ?? "");
  // BullMQ requires that commands wait for a connection rather than fail.
  const redis = new Redis(url.href, {
    ...(url.protocol === "rediss:" && { tls: { servername: serverNameOf(url) } }),
    maxRetriesPerRequest: null,
    retryStrategy: () => reconnectMilliseconds,
  });
  const refusal = await new Promise<string | undefined>((resolve) => {
    setTimeout(resolve, connectMilliseconds, "it does not answer").unref();
    redis.on("error", (error: NodeJS.ErrnoException) => resolve(error.message || error.code));
    redis.ping().then(
      () => resolve(undefined),
      (error: Error) => resolve(error.message),
    );
  });
  if (refusal === undefined) return redis;
  redis.disconnect();
  throw new Error(`cannot use Redis at ${url.host}: ${refusal}`);
}

/** Hosted servers route by this name, and Node sends none unless told. An address is not a name. */
function serverNameOf({ hostname }: URL): string | undefined {
  return hostname.startsWith("[") || isIP(hostname) ? undefined : hostname;
}
