import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const commandPath = fileURLToPath(new URL("../apps/tuner/dist/main.js", import.meta.url));

/** Runs the built command as a user would. */
export function kernelpick(...words: string[]) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { maxBuffer: 2 ** 28 };
    execFile(process.execPath, [commandPath, ...words], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
  });
}

/** Runs the command with `--json`, expects success, and parses what it printed. */
export async function kernelpickJson(...words: string[]) {
  const { code, stdout, stderr } = await kernelpick(...words, "--json");
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** An empty folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "kernelpick-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
