import { FAILSAFE_SCHEMA, load, YAMLException } from "js-yaml";
import { limits } from "../limits.js";
import { isBlankOrComment } from "../lines.js";
import { parseCount } from "../template.js";
import { WorkloadError } from "../workload-error.js";
import type { Call, LogFormat } from "./log-format.js";
import { rocmCall } from "./rocm-call.js";

const entryStart = /^\s*-\s+(\{|[&*]\w|["']?[\w<]+["']?\s*:)/;
/** Launchers put the rank in front of each line. */
const prefixedEntry = /- \{\s*(rocblas_)?function:/;
const tellingKey = /[\s{,]["']?((rocblas_)?function|M|K|a_type|transA)["']?:/;

function indentation(line: string): number {
  return line.search(/\S/);
}

function continues(record: readonly string[], line: string): boolean {
  const first = record[0]?.slice(0, 200) ?? "";
  if (first.includes("{")) return !record.at(-1)?.includes("}") && !entryStart.test(line);
  return isBlankOrComment(line) || indentation(line) > indentation(first);
}

function parseEntry(text: string): Record<string, unknown> {
  try {
    // This schema leaves every scalar as text, so a bare N is never read as false.
    const list = load(text, { schema: FAILSAFE_SCHEMA, maxDepth: limits.yamlDepth, maxAliases: 0 });
    return Array.isArray(list) ? { ...list[0] } : {};
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new WorkloadError(`the entry is not plain YAML: ${error.reason}`);
  }
}

function read(text: string): Call[] {
  const entry = parseEntry(text);
  const scalar = (name: string): string | undefined => {
    const value = entry[name];
    if (value === undefined || typeof value === "string") return value;
    throw new WorkloadError(`${name} must be a single value`);
  };
  const name = scalar("rocblas_function") ?? scalar("function");
  if (name === undefined && entry.M === undefined) return [];
  const iterations = scalar("iters");
  const count = parseCount(
    scalar("call_count") ?? (iterations && iterations !== "0" ? iterations : "1"),
  );
  const call = rocmCall(
    { get: (key: string) => (key === "function" ? (name ?? "gemm") : scalar(key)) },
    count,
  );
  const missing = ["M", "N", "K"].find((size) => entry[size] === undefined);
  if (missing && "problem" in call) throw new WorkloadError(`the entry has no ${missing}`);
  return [call];
}

/** `ROCBLAS_LAYER=4` and `HIPBLASLT_LOG_MASK=64`: a YAML list, which is read entry by entry. */
export const profileLog: LogFormat = {
  name: "rocBLAS or hipBLASLt profile log",
  recognises: (line: string): boolean =>
    prefixedEntry.test(line) || (entryStart.test(line) && tellingKey.test(line)),
  starts: (line: string): boolean => entryStart.test(line),
  continues,
  essence: (record: string): string =>
    entryStart.test(record) ? record : record.slice(record.search(prefixedEntry)),
  // An entry in braces shows by itself whether it is whole.
  outline(essence: string) {
    const entry = parseEntry(essence);
    const routine = String(entry.rocblas_function ?? entry.function);
    return { routine, parts: essence.includes("}") ? [] : Object.keys(entry) };
  },
  read,
};
