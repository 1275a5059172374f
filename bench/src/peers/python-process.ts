import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { benchPath, python } from "../paths.js";

/** A script that answers one request at a time, through `serve` in `bench/python/protocol.py`. */
export interface PythonProcess {
  /** Calls a method with named arguments. A Python exception rejects, and the process lives on. */
  ask<Result>(method: string, given: object): Promise<Result>;
  close(): void;
}

/** Resolves once the script, a path inside `bench`, has loaded its libraries. */
export async function startPython(script: string): Promise<PythonProcess> {
  const child = spawn(python, ["-B", benchPath(script)], { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  // A write to a dead process is explained by the reply that never comes.
  child.stdin.on("error", () => undefined);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function reply<Result>(): Promise<Result> {
    const line = await lines.next();
    if (line.done) throw new Error(`${script} ended; KERNELPICK_PYTHON names its interpreter`);
    const { result, error } = JSON.parse(line.value) as { result: Result; error?: string };
    if (error !== undefined) throw new Error(error);
    return result;
  }

  await reply();
  return {
    ask<Result>(method: string, given: object): Promise<Result> {
      child.stdin.write(`${JSON.stringify({ method, given })}\n`);
      return reply();
    },
    close: () => child.stdin.end(),
  };
}
