import type { GivenArray } from "@kernelpick/inference/timing";
import { readBytes } from "../read-model.js";
import { within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";
import { parseNpy } from "./npy.js";

/** Reads the files that `--input NAME=FILE` names. */
export async function readArrays(words: readonly string[]): Promise<Map<string, GivenArray>> {
  const arrays = new Map<string, GivenArray>();
  for (const word of words) {
    const [, name, path] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
    if (!name || !path) throw new UsageError(`--input takes NAME=FILE.npy, not ${word}`);
    if (arrays.has(name)) throw new UsageError(`--input ${name} is given twice`);
    const file = await readBytes(path);
    arrays.set(
      name,
      within(path, () => parseNpy(file)),
    );
  }
  return arrays;
}
