import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { commandPath } from "./command.js";

/** Runs `kernelpick serve` until the current test ends, and resolves to its address. */
export async function serve(...words: string[]) {
  const server = spawn(process.execPath, [commandPath, "serve", "--port", "0", ...words]);
  const closed = once(server, "close");
  onTestFinished(async () => {
    server.kill("SIGINT");
    expect(await closed).toEqual([0, null]);
  });
  const [address] = await Promise.race([once(server.stdout, "data"), closed]);
  return new URL(String(address).trim());
}
