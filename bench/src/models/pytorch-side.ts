/** The same network in PyTorch, with the same weights. Python times its own runs. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratchFolder } from "../paths.js";
import type { PythonProcess } from "../peers/python-process.js";
import { seededFeeds, sizesOf } from "./cases.js";
import type { Lane, Task } from "./lanes.js";
import type { Side } from "./race-model.js";

function start(python: PythonProcess, task: Task): Promise<Lane> {
  return withScratchFolder(async (folder) => {
    const inputs: object[] = [];
    for (const { type, dims, data } of Object.values(seededFeeds(task.inputs, sizesOf(task)))) {
      const file = join(folder, `${inputs.length}`);
      await writeFile(file, data);
      inputs.push({ file, type, dims });
    }
    const firstMillis = await python.ask<number>("start", { inputs });
    return {
      firstMillis,
      sample: () => python.ask("sample", {}),
      latest: () => latest(python),
      dispose: () => undefined,
    };
  });
}

function latest(python: PythonProcess): Promise<Float32Array> {
  return withScratchFolder(async (folder) => {
    const file = join(folder, "output");
    await python.ask("save", { file });
    return new Float32Array(new Uint8Array(await readFile(file)).buffer);
  });
}

export function pytorchSide(
  python: PythonProcess,
  model: { name: string; path: string; device: string },
): Side {
  return async () => {
    await python.ask("load", model);
    return { start: (task) => start(python, task), release: python.close };
  };
}
