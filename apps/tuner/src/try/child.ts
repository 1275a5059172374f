import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

/** Waits for a process, and gives its exit status as a shell would. */
export async function statusOf(child: ChildProcess): Promise<number> {
  // Ctrl-C reaches the child from the terminal, and it is for the child to say what that means.
  const listeners = Object.entries({ SIGINT: () => {}, SIGTERM: () => child.kill() });
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}
