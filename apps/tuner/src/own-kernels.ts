import { existsSync, readFileSync } from "node:fs";
import type { Backend, Language } from "@kernelpick/gpu-backend";
import { groupBy, type Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Family } from "@kernelpick/kernels";
import { builtInSchemas, type SchemaRegistry, schemaOf } from "@kernelpick/problem-key";
import { plural } from "./figures.js";
import { hashOf } from "./hash.js";
import { warn } from "./output.js";
import { type KeyedWorkload, type ReadingFlags, readWorkloads } from "./read-workloads.js";
import { UsageError } from "./usage-error.js";

/** The kernels that a user has named. */
export interface OwnKernels {
  /** Their modules, for the worker to import too. */
  readonly modules: readonly string[];
  /** Theirs, and the built-in ones. */
  readonly families: readonly Family[];
  /** The hash of each module, by its family's name. */
  readonly moduleHashes: ReadonlyMap<string, string>;
}

/** A workload, with the families that may serve it. */
export interface Assignment extends OwnKernels {
  readonly workload: KeyedWorkload;
}

const backends: Readonly<Record<Language, Backend>> = { cuda: "cuda", wgsl: "webgpu", wat: "wasm" };

/** Imports the modules of a user's own kernels. Nothing else that a user names is ever executed. */
export async function importOwnKernels(modules: readonly string[]): Promise<OwnKernels> {
  if (modules.length === 0) return { modules, families: builtInFamilies, moduleHashes: new Map() };
  const missing = modules.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`there is no file ${missing}`);
  const families = await (await import("@kernelpick/autotune/node")).loadFamilies(modules);
  const hashes = modules.map(
    (path, index) => [(families[index] as Family).name, hashOf(readFileSync(path))] as const,
  );
  return { modules, families, moduleHashes: new Map(hashes) };
}

/**
 * Reads workloads and kernels' modules. A module owns its kernel's name, whatever `known` says of it,
 * and brings its own problems unless others are given.
 */
export async function readAssignment(
  words: readonly string[],
  flags: ReadingFlags,
  known: SchemaRegistry = builtInSchemas,
): Promise<Assignment> {
  const isModule = (word: string): boolean => /\.m?js$/.test(word);
  const modules = [...new Set(words.filter(isModule))];
  const own = await importOwnKernels(modules);
  const others = words.filter((word) => !isModule(word));
  const schemas = known.with(own.families.slice(0, modules.length).map(schemaOf));
  const given: KeyedWorkload =
    others.length > 0
      ? await readWorkloads(others, flags, schemas)
      : { entries: [], ranges: [], skipped: [], schemas };
  const brought = modules.flatMap((source, index) => {
    const { name, problems = [] } = own.families[index] as Family;
    const replaced = given.entries.some(({ problem }) => problem.op === name);
    return replaced ? [] : problems.map((entry) => ({ ...entry, sources: [source] }));
  });
  return { workload: { ...given, entries: [...given.entries, ...brought] }, ...own };
}

/** A trial is of use only with its kernel at hand. `how` says how a command takes a module. */
export function warnOfLeftOut(
  trials: readonly Trial[],
  used: readonly string[],
  how: string,
): void {
  for (const [family, { length }] of groupBy(trials, ({ kernel }) => kernel.family)) {
    if (used.includes(family)) continue;
    warn(
      `left out ${plural(length, "trial")} of ${family}, whose kernel is unknown or has changed; if it is your own, name its module ${how}`,
    );
  }
}

/** The back ends that can run the user's own kernels; nothing if there are none to run. */
export function backendsFor({ modules, families }: OwnKernels): Backend[] | undefined {
  const variants = families.slice(0, modules.length).flatMap((family) => family.variants);
  return modules.length > 0 ? variants.map(({ language }) => backends[language]) : undefined;
}
