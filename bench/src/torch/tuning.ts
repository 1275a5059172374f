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
const [selectorPath, problemsPath] = [join(folder, "selector.json"), join(folder, "problems.txt")];
/** The package with the tuned kernels, and one without any. */
const [tunedPath, barePath] = [join(folder, "tuned"), join(folder, "bare")];
const usualBudgetSeconds = 30;

export const isOnGpu = ({ backend = "cuda" }: Settings): boolean => backend === "cuda";

/** Starts Python with one of the packages that {@link exportTuned} writes. */
export async function startRace(
  settings: Settings,
  isTuned: boolean,
): Promise<[PythonProcess, { peer: string }]> {
  const python = await startPython("python/torch_race.py");
  const device = isOnGpu(settings) ? "cuda" : "cpu";
  const given = {
    package: isTuned ? tunedPath : barePath,
    device,
    is_small: settings.smoke ?? false,
  };
  const opened = await python.ask<{ peer: string }>("open", given);
  if (isTuned) await python.ask("warm_up", {});
  return [python, opened];
}

/**
 * Writes the package. It tunes first if there is no selector yet, or a budget is given. Without a
 * GPU or a budget, there is no selector, and only the bare package.
 */
export async function exportTuned(
  cases: readonly TorchCase[],
  settings: Settings,
): Promise<Selector | undefined> {
  const { budgetSeconds = usualBudgetSeconds } = settings;
  if (settings.budgetSeconds !== undefined || !existsSync(selectorPath)) {
    await rm(folder, { recursive: true, force: true });
    await writeFiles(barePath, exportTorchPackage());
    await writeFile(problemsPath, await record(cases, settings));
    if (budgetSeconds === 0 || !isOnGpu(settings)) return undefined;
    const flags = ["--backend", "cuda", "--between", "--budget", `${budgetSeconds}s`];
    kernelpick("tune", problemsPath, ...flags, "--out", folder);
  }
  kernelpick("export", selectorPath, "--to", "torch", "--out", tunedPath);
  return parseSelector(await readFile(selectorPath, "utf8"));
}

async function record(cases: readonly TorchCase[], settings: Settings): Promise<string> {
  const [python] = await startRace(settings, false);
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
