import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** A path inside `bench`. This file lies one folder down, both as source and in the bundle. */
export function benchPath(...parts: string[]): string {
  return join(fileURLToPath(new URL("..", import.meta.url)), ...parts);
}

/** The path of third-party data, which is kept outside the repository. */
export function dataPath(...parts: string[]): string {
  return join(process.env.KERNELPICK_DATA ?? benchPath("../../shared/data"), ...parts);
}

/** The `kernelpick` command, bundled with the harness. */
export const commandPath: string = benchPath("dist/kernelpick.js");

/** The interpreter that has the Python peers. */
export const python: string = process.env.KERNELPICK_PYTHON ?? "python3";

/** Writes each text into a folder, under its name. */
export async function writeFiles(
  folder: string,
  files: Readonly<Record<string, string>>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
}

export async function withScratchFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "kernelpick-bench-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
