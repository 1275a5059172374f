import { closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { ExternalReader } from "../onnx/decode-tensor.js";

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

function readRange(path: string, offset: number, length: number): Uint8Array | string {
  // Opening a pipe would wait for ever.
  if (!statSync(path).isFile()) return "which is not a file";
  const descriptor = openSync(path, "r");
  try {
    const bytes = new Uint8Array(length);
    const count = readSync(descriptor, bytes, 0, length, offset);
    return count === length ? bytes : "which is too short";
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Reads external data from the model's folder and below it, and by no path or link elsewhere.
 *
 * @param modelPath - The path of the model's file.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { externalDataBeside } from "@kernelpick/shape-inference/node";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const readExternal = externalDataBeside("relu.onnx");
 * const { graph } = decodeModel(readFileSync("relu.onnx"), { readExternal });
 * console.log(graph.outputs); // → [ 'y' ]
 * ```
 */
export function externalDataBeside(modelPath: string): ExternalReader {
  const folder = dirname(resolve(modelPath));
  return (file, offset, length) => {
    const outside = "which is outside the model's folder";
    const named = resolve(folder, file);
    if (!isInside(folder, named)) return outside;
    try {
      const path = realpathSync(named);
      return isInside(realpathSync(folder), path) ? readRange(path, offset, length) : outside;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return code === "ENOENT" ? "which is absent" : `which cannot be read (${code})`;
    }
  };
}
