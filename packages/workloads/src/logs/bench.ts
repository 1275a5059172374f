import { excerpt } from "../workload-error.js";
import { endsInBackslash, parseFlags } from "./command-line.js";
import type { Call, LogFormat, Outline } from "./log-format.js";
import { rocmCall } from "./rocm-call.js";

const program = /(?:rocblas|hipblaslt)-bench(?:\.exe)?["']?\s+[-\\]/;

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

function readCommand(command: string): Call[] {
  const flags = parseFlags(command, argumentNames);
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

function outline(essence: string): Outline {
  const last = essence.split(new RegExp(`(?=${program.source})`)).at(-1) ?? "";
  const flags = parseFlags(last, argumentNames);
  const routine = flags.get("function")?.[0] ?? "";
  const ofGemm = ["M", "N", "K", "lda", "ldb", "ldc"];
  const logged = [
    ...(/^$|matmul|gemm/.test(routine) || "gemm".startsWith(routine) ? ofGemm : []),
    ...(routine.includes("batched") ? ["batch_count"] : []),
    ...(/gemm.*_ex/.test(routine) ? ["compute_type"] : []),
  ];
  return { routine, parts: [...flags.keys()], isFull: logged.every((name) => flags.has(name)) };
}

/** `ROCBLAS_LAYER=2` and `HIPBLASLT_LOG_MASK=32`, and shell scripts of such commands. */
export const benchLog: LogFormat = {
  name: "rocBLAS or hipBLASLt bench log",
  recognises: (line: string): boolean => program.test(line),
  continues: endsInBackslash,
  essence: (record: string): string => record.slice(record.search(program)),
  outline,
  // Threads that log at once can put two commands on one line.
  read: (essence: string): Call[] =>
    essence.split(new RegExp(`(?=${program.source})`)).flatMap(readCommand),
};
