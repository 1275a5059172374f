import type { Family } from "@kernelpick/kernels";
import { hasKernelFor } from "@kernelpick/kernels";
import { parseFields, type SchemaRegistry, schemasOf } from "@kernelpick/problem-key";
import { ModelError, modelSymbols } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { readWorkload, type Workload } from "@kernelpick/workloads";
import type { Inputs } from "../inputs.js";
import { guardedImport } from "./guarded-import.js";
import { importFamilies, isModule } from "./own-kernels.js";

/** A workload, with the user's own kernels. */
export interface Assignment {
  readonly workload: Workload & { readonly schemas: SchemaRegistry };
  readonly modules: readonly File[];
  readonly families: readonly Family[];
}

/** An ONNX model opens with the tag of its `ir_version`, which no text does. */
const modelTag = 0x08;

/** A module brings its own problems, unless others are given. */
export async function readAssignment(
  inputs: Inputs,
  warn: (message: string) => void,
): Promise<Assignment> {
  const modules = inputs.files.filter(isModule);
  const families = await importFamilies(modules, guardedImport);
  const schemas = schemasOf(families);
  const files = inputs.files
    .filter((file) => !isModule(file))
    .map((content) => ({ name: content.name, content }));
  const given = await readWorkload([...files, ...linesOf(inputs.problems)], {
    ...bindingsOf(inputs),
    set: inputs.set.trim() ? parseFields(inputs.set) : undefined,
    fused: { runs: hasKernelFor },
    schemas,
    warn,
  });
  const brought = families.flatMap(({ name, problems = [] }) => {
    const replaced = given.entries.some(({ problem }) => problem.op === name);
    return replaced ? [] : problems.map((entry) => ({ ...entry, sources: [name] }));
  });
  const entries = [...given.entries, ...brought];
  return { workload: { ...given, entries, schemas }, modules, families };
}

/** The form's symbols and cases, as `--dim` and `--case` take them. */
export function bindingsOf({ dims, cases }: Inputs): { dims: string[]; cases: string[] } {
  return {
    dims: [...dims].flatMap(([symbol, values]) => (values.trim() ? `${symbol}=${values}` : [])),
    cases: linesOf(cases),
  };
}

export async function modelsAmong(files: readonly File[]): Promise<File[]> {
  const starts = await Promise.all(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return files.filter((_, at) => new Uint8Array(starts[at] as ArrayBuffer)[0] === modelTag);
}

/** The symbols of those files that are models. Reading the workload reports a damaged one. */
export async function symbolsOf(files: readonly File[]): Promise<string[]> {
  const symbols: string[] = [];
  for (const file of await modelsAmong(files)) {
    try {
      symbols.push(...modelSymbols(decodeModel(new Uint8Array(await file.arrayBuffer()))));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
    }
  }
  return [...new Set(symbols)];
}

/** Without blank lines and comments. */
function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.replace(/#.*/, "").trim() || []);
}
