import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { benchPath } from "./paths.js";

/** The default export of a `*.child.ts` file. It takes and gives plain data. */
type Task = (...given: never[]) => unknown;

export interface ChildOptions {
  readonly nodeFlags?: readonly string[];
  /** Starts it through a shell that stays, as a direct child inherits its parent's peak memory. */
  readonly ownPeakMemory?: boolean;
}

/** Calls the default export of `<name>.child.ts` in a fresh process. */
export async function inChild<Called extends Task>(
  name: string,
  given: Parameters<Called>,
  { nodeFlags = [], ownPeakMemory }: ChildOptions = {},
): Promise<Awaited<ReturnType<Called>>> {
  const launcher = ownPeakMemory
    ? { execPath: "sh", execArgv: ["-c", '"$@"; exit', "sh", process.execPath, ...nodeFlags] }
    : { execArgv: [...nodeFlags] };
  const child = fork(benchPath("dist/child-main.js"), [name], {
    ...launcher,
    // Kernels are compiled on the thread pool.
    env: { ...process.env, UV_THREADPOOL_SIZE: String(availableParallelism() + 2) },
    serialization: "advanced",
  });
  const replies: Awaited<ReturnType<Called>>[][] = [];
  child.on("message", (reply: Awaited<ReturnType<Called>>[]) => replies.push(reply));
  child.send(given);
  const [code, signal] = await once(child, "close");
  if (!replies[0]) throw new Error(`its process ended with ${signal ?? `exit code ${code}`}`);
  return replies[0][0] as Awaited<ReturnType<Called>>;
}
