// A built-in family's space outlasts any budget, and how far a short one gets depends on the
// machine's load. So these runs have a long budget, and are stopped by their count of trials.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { expect, onTestFinished, vi } from "vitest";
import { commandPath } from "../../../test/command.js";

export const patiently = { timeout: 120_000, interval: 100 };

export async function trialsIn(folder: string): Promise<Trial[]> {
  if (!existsSync(join(folder, "store.db"))) return [];
  const store = await openSqliteStore(join(folder, "store.db"), { create: false });
  return store.find().finally(() => store.close());
}

/** Starts a long run, and waits until the store holds so many trials, or the run has ended. */
export async function startTuning(words: string[], out: string, trials: number) {
  const flags = ["--budget", "10m", "--out", out, "--json"];
  const child = spawn(process.execPath, [commandPath, "tune", ...words, ...flags]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const exit = once(child, "exit");
  const output = child.stdout.toArray().then((chunks) => chunks.join(""));
  const isFarEnough = async () => (await trialsIn(out).catch(() => [])).length >= trials;
  await vi.waitUntil(async () => child.exitCode !== null || (await isFarEnough()), patiently);
  return { child, exit, output };
}

/** What `tune --json` prints when Ctrl-C stops it after so many trials. */
export async function tuneUntil(words: string[], out: string, trials: number) {
  const { child, exit, output } = await startTuning(words, out, trials);
  child.kill("SIGINT");
  expect(await exit).toEqual([0, null]);
  return JSON.parse(await output);
}
