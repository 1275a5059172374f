import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { dataPath } from "../paths.js";

/** The text of a file in the data folder, which may be gzipped. */
export function readText(path: string): string {
  const bytes = readFileSync(dataPath(path));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

export function readJson<Value>(path: string): Value {
  return JSON.parse(readText(path));
}
