import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { commandPath } from "../../../../test/command.js";
import { lacksHostCard } from "../../../../test/host-card.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const python = process.env.KERNELPICK_PYTHON;
/** For `skipIf`. */
export const lacksPyTorch = lacksHostCard || (!python && !process.env.CI);
/** It takes the number of calls to make. */
export const program = [python, here("program.py")];

/** Runs `kernelpick try` in a folder. */
export function tryIn(cwd: string, words: string[], { input = "", env = {} } = {}) {
  return spawnSync(process.execPath, [commandPath, "try", ...words], {
    cwd,
    input,
    env: { ...process.env, PYTHONPATH: here("site"), OMP_NUM_THREADS: "1", ...env },
    encoding: "utf8",
  });
}
