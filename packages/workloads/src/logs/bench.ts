import { excerpt } from "../workload-error.js";
import type { Call, LogFormat } from "./log-format.js";
import { rocmCall } from "./rocm-call.js";

const program = /(?:rocblas|hipblaslt)-bench(?:\.exe)?["']?\s+[-\\]/;
const flag = /^--?([a-z]\w*)(?:=(.*))?$/i;

/** The flags that a profile log names otherwise. */
const argumentNames: ReadonlyMap<string, string> = new Map([
  ["f", "function"],
  ["r", "precision"],
  ["m", "M"],
  ["n", "N"],
  ["k", "K"],
  ["sizem", "M"],
  ["sizen", "N"],
  ["sizek", "K"],
  ["transposeA", "transA"],
  ["transposeB", "transB"],
  ["batch", "batch_count"],
]);

/** Each argument's values in order. A flag without a value gives "". */
function parseFlags(command: string): Map<string, string[]> {
  const flags = new Map<string, string[]>();
  // The shell's comment, pipe or redirection ends the command.
  const [text = ""] = command.replaceAll("\\", " ").split(/[#|;&<>]/, 1);
  const words = text.replace(/["']/g, "").trim().split(/\s+/);
  for (const [index, word] of words.entries()) {
    const [, spelling, attached] = flag.exec(word) ?? [];
    if (spelling === undefined) continue;
    const next = words[index + 1] ?? "";
    const name = argumentNames.get(spelling) ?? spelling;
    const values = flags.get(name) ?? [];
    values.push(attached ?? (flag.test(next) ? "" : next));
    flags.set(name, values);
  }
  return flags;
}

function readCommand(command: string): Call[] {
  const flags = parseFlags(command);
  if (["h", "help", "version"].some((name) => flags.has(name))) return [];
  const list = (flags.get("yaml") ?? flags.get("data"))?.[0];
  if (list !== undefined) {
    return [{ skipped: `the calls are in ${excerpt(list)}; give that file itself`, count: 1 }];
  }
  if (!flags.has("function"))
    flags.set("function", [command.startsWith("hip") ? "matmul" : "gemm"]);
  const members = flags.has("grouped_gemm")
    ? Math.max(...["M", "N", "K"].map((size) => flags.get(size)?.length ?? 1))
    : 1;
  return Array.from({ length: members }, (_, member) => {
    const get = (name: string): string | undefined => {
      const values = flags.get(name);
      return (members > 1 ? values?.[member] : undefined) ?? values?.at(-1);
    };
    return rocmCall({ get }, 1);
  });
}

/** `ROCBLAS_LAYER=2` and `HIPBLASLT_LOG_MASK=32`, and shell scripts of such commands. */
export const benchLog: LogFormat = {
  name: "rocBLAS or hipBLASLt bench log",
  recognises: (line: string): boolean => program.test(line),
  continues: (record: readonly string[]): boolean =>
    record.at(-1)?.trimEnd().endsWith("\\") ?? false,
  essence: (record: string): string => record.slice(record.search(program)),
  // Threads that log at once can put two commands on one line.
  read: (essence: string): Call[] =>
    essence.split(new RegExp(`(?=${program.source})`)).flatMap(readCommand),
};
