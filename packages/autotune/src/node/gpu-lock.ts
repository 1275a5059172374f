import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

/** Names that vanish with the process that holds them, however it ends. macOS has none. */
const lockPrefixes: Partial<Record<NodeJS.Platform, string>> = {
  linux: "\0",
  win32: "\\\\.\\pipe\\",
};
/** Long enough for a process that was waiting to take its turn. */
const courtesyMilliseconds = 5;

/** Runs `work` while no other kernelpick process on this machine uses the same GPU. */
export async function withGpuLock<Result>(
  gpu: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const prefix = lockPrefixes[process.platform];
  if (prefix === undefined) return work();
  const release = await acquire(
    `${prefix}kernelpick-${gpu.replace(/\W/g, "").slice(0, 80)}`,
    signal,
  );
  try {
    return await work();
  } finally {
    await release();
  }
}

/** The holder listens on the name. Others connect to it, and try again when it hangs up. */
async function acquire(
  name: string,
  signal: AbortSignal | undefined,
): Promise<() => Promise<void>> {
  for (;;) {
    const waiting: Socket[] = [];
    const server = createServer((socket) => waiting.push(socket.on("error", () => undefined)));
    try {
      await once(server.listen(name), "listening");
      return async () => {
        server.close();
        for (const socket of waiting) socket.destroy();
        if (waiting.length > 0) await pause(courtesyMilliseconds);
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    }
    // An error here only means that the holder has gone already.
    await once(connect({ path: name, signal }).resume(), "close").catch(() => undefined);
    signal?.throwIfAborted();
  }
}
