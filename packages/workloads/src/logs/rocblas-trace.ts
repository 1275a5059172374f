import { WorkloadError } from "../workload-error.js";
import type { Call, LogFormat } from "./log-format.js";
import { rocmCall } from "./rocm-call.js";

/** The library's own housekeeping is traced too, and so are the inner steps of a call. */
const call = /(?<![\w"'])rocblas_(?!create|destroy|[gs]et_|query|internal|initialize)\w+,[-\w(]/;
const transposes: Readonly<Record<string, string>> = { 111: "N", 112: "T", 113: "C" };

/** A trace gives a routine's arguments in the order of its declaration, without their names. */
function argumentNames(routine: string): string[] {
  const [isExtended, isStrided] = [/_ex/.test(routine), routine.includes("strided")];
  const matrix = (name: string): string[] => [
    name,
    ...(isExtended ? [`${name}_type`] : []),
    `ld${name}`,
    ...(isStrided ? [`stride_${name}`] : []),
  ];
  return [
    ...["function", "transA", "transB", "M", "N", "K", "alpha"],
    ...[...matrix("a"), ...matrix("b"), "beta", ...matrix("c")],
    ...(isExtended ? matrix("d") : []),
    ...(routine.includes("batched") ? ["batch_count"] : []),
    ...(isExtended ? ["compute_type"] : []),
  ];
}

/** A complex scalar is written `(1,0)`. A kernel cares only whether it is 0. */
function cellsOf(record: string): string[] {
  const real = (_: string, re: string, im: string): string => (Number(im) === 0 ? re : "1");
  return record
    .replace(/\(([^,()]*),([^,()]*)\)/g, real)
    .split(",")
    .map((cell) => cell.trim());
}

function read(record: string): Call[] {
  const cells = cellsOf(record);
  const [routine = ""] = cells;
  const names = argumentNames(routine);
  const get = (name: string): string | undefined => {
    const cell = cells[names.indexOf(name)];
    // A scalar that lives on the device is not traced, and C may then be read.
    if (name === "beta" && !Number.isFinite(Number(cell))) return "1";
    return name.startsWith("trans") ? (transposes[cell ?? ""] ?? cell) : cell;
  };
  const found = rocmCall({ get }, 1);
  if ("problem" in found && cells.length < names.length)
    throw new WorkloadError(`the call has no ${names[cells.length]}`);
  return [found];
}

/** `ROCBLAS_LAYER=1`. */
export const rocblasTrace: LogFormat = {
  name: "rocBLAS trace",
  recognises: (line: string): boolean => call.test(line),
  essence: (record: string): string =>
    record.slice(record.search(call)).replace(/\b0x[\da-f]+/gi, ""),
  outline(essence: string) {
    const cells = cellsOf(essence);
    const parts = cells.map((_, at) => `argument ${at}`);
    return { routine: cells[0], parts, isFull: /atomics_\w*allowed/.test(essence) };
  },
  read,
};
