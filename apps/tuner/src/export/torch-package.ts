import { readdir } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { builtInFamilies } from "@kernelpick/kernels";
import { exportTorchPackage, type Selector } from "@kernelpick/selector";
import { writeFiles } from "../output.js";
import { within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";
import { generatorOf } from "./generator.js";
import { untunedProblemsOf } from "./torch-problems.js";
import { withUntunedKernels } from "./untuned.js";

/** Writes the Python package for PyTorch into a folder. `file` is where the selector came from. */
export async function writeTorchPackage(
  folder: string,
  selector: Selector,
  file: string,
): Promise<void> {
  const name = basename(resolve(folder));
  if (!/^[A-Za-z_]\w*$/.test(name) || name === "torch") {
    throw new UsageError(`Python cannot import a package called ${name}; try --out tuned`);
  }
  await refuseForeignPackage(folder);
  const generate = generatorOf(builtInFamilies);
  const files = within(file, () =>
    exportTorchPackage({
      selector: withUntunedKernels(selector, untunedProblemsOf(selector)),
      generate,
    }),
  );
  await writeFiles(folder, files);
}

async function refuseForeignPackage(folder: string): Promise<void> {
  const names = await readdir(folder).catch((): string[] => []);
  const isOurs = ["selection.py", "sources.json"].every((name) => names.includes(name));
  if (!isOurs && names.some((name) => name.endsWith(".py"))) {
    throw new UsageError(`--out ${folder} holds other Python files, which this could replace`);
  }
}
