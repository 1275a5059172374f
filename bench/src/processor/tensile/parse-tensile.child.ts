import { readFileSync } from "node:fs";
import { decode } from "@msgpack/msgpack";
import { load } from "js-yaml";
import { cpuMicrosOf } from "../../timing.js";

/** The parser alone, on the same bytes. */
export default function parseOnly(path: string): { parserCpuMillis: number } {
  const bytes = readFileSync(path);
  const micros = cpuMicrosOf(() => (path.endsWith(".dat") ? decode(bytes) : load(String(bytes))));
  return { parserCpuMillis: micros / 1e3 };
}
