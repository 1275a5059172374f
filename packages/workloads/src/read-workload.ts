import type { Target } from "@kernelpick/lowering";
import { builtInSchemas, type Fields, SchemaRegistry } from "@kernelpick/problem-key";
import { limits } from "./limits.js";
import { ModelReader } from "./onnx/model-reader.js";
import { OverridingSink } from "./overrides.js";
import { type FileKind, readFile, type WorkloadFile } from "./read-file.js";
import { addTemplate, parseTemplate } from "./template.js";
import type { Skipped, Workload, WorkloadEntry, WorkloadSink } from "./workload.js";
import { WorkloadBuilder } from "./workload-builder.js";
import { at, WorkloadError } from "./workload-error.js";

/** A file, or a problem's text such as `gemm:m=1..512,n=64,k=64,transA=N|T`. */
export type WorkloadInput = WorkloadFile | string;

/** How inputs are read. */
export interface WorkloadOptions {
  /**
   * Bindings of a model's symbols: `batch=1,8`, `seq=1..2048` or `total=past+seq`. Those of a
   * Hugging Face config are `tokens`, `batch` and `past`.
   */
  readonly dims?: readonly string[];
  /** Scenarios of a model, each with its weight: `seq=1,past=1..2048@200`. */
  readonly cases?: readonly string[];
  /** The elements of a model's inputs, in row-major order, where its sizes or its path depend on them. */
  readonly values?: Readonly<Record<string, readonly (number | string)[]>>;
  /**
   * Lists the fused calls that a session makes of a model, for a target that has every kernel or for
   * the one given. By default a model gives its plain products, FFTs and TopKs.
   */
  readonly fused?: boolean | Target;
  /** The number of devices that share each layer of a Hugging Face config. One device's calls are listed. */
  readonly tp?: number;
  /** Fields to change in every problem that has them. */
  readonly set?: Fields;
  /**
   * What operations' names mean, such as `builtInSchemas`. Without it, all but `gemm`, `fft` and
   * `topk` are the caller's own.
   */
  readonly schemas?: SchemaRegistry;
  /** Hears of what was passed over and may be a mistake, such as a table's unknown columns. */
  readonly warn?: (message: string) => void;
}

/**
 * Reads any number of inputs into one workload. A file's format is recognised by its content.
 *
 * @param inputs - Problems as text, and files with their names and contents.
 * @param options - Values for models' symbols, fields to set, and the registry of operations.
 * @example
 * ```js
 * import { readWorkload } from "@kernelpick/workloads";
 *
 * const table = { name: "shapes.csv", content: new Blob(["m,n,k,count\n640,96,320,3\n"]) };
 * const { entries } = await readWorkload([table, "fft:n=1024"]);
 * console.log(entries.map(({ count }) => count)); // → [ 3, 1 ]
 * ```
 */
export async function readWorkload(
  inputs: readonly WorkloadInput[],
  options: WorkloadOptions = {},
): Promise<Workload> {
  const builder = new WorkloadBuilder();
  await readInto(builder, inputs, options);
  const schemas = schemasOf(options);
  return { ...builder.build(), ...(schemas && { schemas }) };
}

/**
 * Like {@link readWorkload}, but gives the entries in input order, with repeats kept.
 *
 * @param inputs - Problems as text, and files with their names and contents.
 * @param options - Values for models' symbols, fields to set, and the registry of operations.
 * @example
 * ```js
 * import { readCalls } from "@kernelpick/workloads";
 *
 * const calls = await readCalls(["fft:n=64", "fft:n=128", "fft:n=64"]);
 * console.log(calls.map(({ problem }) => problem.n)); // → [ 64, 128, 64 ]
 * ```
 */
export async function readCalls(
  inputs: readonly WorkloadInput[],
  options: WorkloadOptions = {},
): Promise<WorkloadEntry[]> {
  const calls: WorkloadEntry[] = [];
  const reasons = new Set<string>();
  const said = new Set<string>();
  const warn = (message: string): void => {
    if (!said.has(message)) options.warn?.(message);
    said.add(message);
  };
  const sink: WorkloadSink = {
    add(entry: WorkloadEntry): void {
      if (calls.push(entry) <= limits.problems) return;
      throw new WorkloadError(`at most ${limits.problems} calls can be listed one by one`);
    },
    addRange(): void {},
    skip({ source, reason }: Skipped): void {
      if (!reasons.has(reason)) warn(`${source}: skipped: ${reason}`);
      reasons.add(reason);
    },
  };
  await readInto(sink, inputs, { ...options, warn });
  return calls;
}

/**
 * The workload with one entry for each distinct problem, whatever cases it occurs in.
 *
 * @param workload - A workload whose entries may belong to cases.
 * @example
 * ```js
 * import { mergeCases, readWorkload } from "@kernelpick/workloads";
 *
 * const workload = await readWorkload(["gemm:m=8,n=8,k=8"]);
 * const [entry] = workload.entries;
 * const entries = ["prompt", "token"].map((name) => ({ ...entry, case: name }));
 * console.log(mergeCases({ ...workload, entries }).entries[0].count); // → 2
 * ```
 */
export function mergeCases(workload: Workload): Workload {
  const builder = new WorkloadBuilder();
  for (const { case: _, ...entry } of workload.entries) builder.add(entry);
  return { ...workload, entries: builder.build().entries };
}

const schemasOf = ({ schemas, fused }: WorkloadOptions): SchemaRegistry | undefined =>
  schemas ?? (fused ? builtInSchemas : undefined);

async function readInto(
  destination: WorkloadSink,
  inputs: readonly WorkloadInput[],
  options: WorkloadOptions,
): Promise<void> {
  const { dims = [], cases = [], values, fused, set, tp = 1, warn = (): void => {} } = options;
  if (!Number.isInteger(tp) || tp < 1) {
    throw new WorkloadError(`tp must be a whole number, 1 or more, not ${JSON.stringify(tp)}`);
  }
  const schemas = schemasOf(options) ?? new SchemaRegistry();
  const overriding = set && new OverridingSink(set, schemas, destination);
  const sink = overriding ?? destination;
  const models = new ModelReader({
    sink,
    dims,
    cases,
    values,
    target: fused === true ? {} : fused || undefined,
    schemas,
    warn,
  });
  const kinds = new Set<FileKind>();
  for (const input of inputs) {
    if (typeof input === "string")
      at(input, () => addTemplate(parseTemplate(input), input, { sink, schemas }));
    else kinds.add(await readFile(input, { sink, schemas, warn, models, tp }));
  }
  const hasModel = kinds.has("model") || kinds.has("config");
  if (hasModel) models.checkAllUsed();
  overriding?.checkAllUsed();
  if (values && !kinds.has("model"))
    throw new WorkloadError("values are given, but no input is a model");
  if (tp > 1 && !kinds.has("config")) {
    throw new WorkloadError("--tp splits the model of a Hugging Face config, but no input is one");
  }
  const [binding] = [...dims, ...cases];
  if (binding !== undefined && !hasModel) {
    throw new WorkloadError(
      `${binding} binds a model's symbols, but no input is a model; --set changes a problem's field`,
    );
  }
}
