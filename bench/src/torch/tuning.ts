/** The `torch-*` suites share one tuning, which is made with the command, as a user makes it. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { exportTorchPackage, parseSelector, type Selector } from "@kernelpick/selector";
import { folderOf } from "../kernels/tune-afresh.js";
import { commandPath, writeFiles } from "../paths.js";
import { type PythonProcess, startPython } from "../peers/python-process.js";
import type { Settings } from "../suite.js";
import type { TorchCase } from "./cases.js";

const folder = resolve(folderOf("torch"));
const [selectorPath, problemsPath, packagePath] = ["selector.json", "problems.txt", "tuned"].map(
  (name) => join(folder, name),
) as [string, string, string];
const usualBudgetSeconds = 30;

export const isOnGpu = ({ backend = "cuda" }: Settings): boolean => backend === "cuda";

/** Starts Python with the package that was last written. */
export async function startRace(settings: Settings): Promise<[PythonProcess, { peer: string }]> {
  const python = await startPython("python/torch_race.py");
  const device = isOnGpu(settings) ? "cuda" : "cpu";
  const given = { package: packagePath, device, is_small: settings.smoke ?? false };
  return [python, await python.ask("open", given)];
}

/**
 * Writes the package. It tunes first if there is no selector yet, or a budget is given. Without a
 * GPU or a budget, the package has no kernels.
 */
export async function exportTuned(
  cases: readonly TorchCase[],
  settings: Settings,
): Promise<Selector | undefined> {
  const { budgetSeconds = usualBudgetSeconds } = settings;
  if (settings.budgetSeconds !== undefined || !existsSync(selectorPath)) {
    await rm(folder, { recursive: true, force: true });
    await writeFiles(packagePath, exportTorchPackage());
    await writeFile(problemsPath, await record(cases, settings));
    if (budgetSeconds === 0 || !isOnGpu(settings)) return undefined;
    const flags = ["--backend", "cuda", "--between", "--budget", `${budgetSeconds}s`];
    kernelpick("tune", problemsPath, ...flags, "--out", folder);
  }
  kernelpick("export", selectorPath, "--to", "torch", "--out", packagePath);
  return parseSelector(await readFile(selectorPath, "utf8"));
}

async function record(cases: readonly TorchCase[], settings: Settings): Promise<string> {
  const [python] = await startRace(settings);
  const lines: string[] = [];
  try {
    for (const one of cases) {
      const counts = await python.ask<Record<string, number>>("record", { case: one });
      lines.push(...Object.entries(counts).map(([problem, count]) => `${problem}@${count}\n`));
    }
  } finally {
    python.close();
  }
  return lines.join("");
}

function kernelpick(...words: string[]): void {
  const { status } = spawnSync(process.execPath, [commandPath, ...words], { stdio: "inherit" });
  if (status !== 0) throw new Error(`kernelpick ${words[0]} failed`);
}
