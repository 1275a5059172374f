/** The models of the data folder have no weights. A tool that comes with them draws seeded ones. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { dataPath, python } from "../paths.js";
import type { ModelCases } from "./cases.js";

const tool = "../tools/fill-weights";

function sourceOf({ name }: ModelCases): string {
  return `onnx/models/${name}.onnx`;
}

export function dataFor(models: readonly ModelCases[]): string[] {
  return [tool, ...models.map(sourceOf)];
}

/** Resolves to the path of a whole model, which is made once and kept. */
export async function withWeights(model: ModelCases): Promise<string> {
  const { name, layers } = model;
  const folder = resolve(process.env.KERNELPICK_MODELS ?? "kernelpick-out/models");
  const path = join(folder, `${name}${layers ? `-${layers}` : ""}.onnx`);
  if (existsSync(path)) return path;
  await mkdir(folder, { recursive: true });
  const partial = `${path}.${process.pid}.onnx`;
  const words = [dataPath(tool), dataPath(sourceOf(model)), partial];
  await promisify(execFile)(python, layers ? [...words, `--layers=${layers}`] : words);
  await rename(partial, path);
  return path;
}
