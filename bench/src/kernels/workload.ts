import { createReadStream } from "node:fs";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  builtInFamilies,
  type Family,
  type Kernel,
  resolveKernel,
  seededRandom,
} from "@kernelpick/kernels";
import { type Fields, type Problem, builtInSchemas as schemas } from "@kernelpick/problem-key";
import { varySizes } from "@kernelpick/selector";
import { mergeCases, readWorkload, type Workload, type WorkloadEntry } from "@kernelpick/workloads";
import { dataPath } from "../paths.js";
import { isWanted, type Settings } from "../suite.js";

/** A problem's text, or a table, a log or a model in the data folder. */
export type Source = string | DataFile;

interface DataFile {
  readonly data: string;
  /** Fields to change in every problem. */
  readonly set?: Fields;
  /** Bindings of a model's symbols. */
  readonly dims?: readonly string[];
  /** The one operation to keep. */
  readonly op?: string;
}

export interface Shapes {
  /** What is tuned. */
  readonly workload: readonly Source[];
  /** What the selector is then asked about, if not the same. Tuning never times these. */
  readonly timed?: readonly Source[];
  /** Asks it about so many seeded neighbours of the workload's problems instead. */
  readonly neighbours?: number;
  /** Tuned and timed too, but kept out of the figures, as `otherRows`. */
  readonly others?: readonly Source[];
}

/** A suite's shapes, read and cut down to those that the settings keep. */
export interface Cases {
  readonly tuned: Workload;
  readonly timed: readonly Problem[];
  /** Those to tune with. They refuse the shapes that are asked about, if those must stay unseen. */
  readonly families: readonly Family[];
  readonly otherKeys: ReadonlySet<string>;
}

export function familyOf({ op }: Problem): Family {
  const family = builtInFamilies.find(({ name }) => name === op);
  if (!family) throw new Error(`there are no kernels for ${op}`);
  return family;
}

export function untunedKernel(problem: Problem, device: DeviceInfo): Kernel {
  const family = familyOf(problem);
  const [choice] = family.defaults(problem, device);
  if (!choice) throw new Error(`no kernel runs ${schemas.format(problem)} on this device`);
  return resolveKernel(family, choice);
}

export function filesOf({ workload, timed = [], others = [] }: Shapes): string[] {
  const sources = [...workload, ...timed, ...others];
  return sources.flatMap((source) => (typeof source === "string" ? [] : source.data));
}

async function readSource(source: Source): Promise<Workload> {
  if (typeof source === "string") return readWorkload([source], { schemas });
  const { data: name, op, ...options } = source;
  const file = { name, content: createReadStream(dataPath(name)) };
  const whole = await readWorkload([file], { ...options, schemas });
  return {
    ...whole,
    entries: whole.entries.filter(({ problem }) => problem.op === (op ?? problem.op)),
  };
}

export async function readSources(sources: readonly Source[]): Promise<Workload> {
  const parts = await Promise.all(sources.map(readSource));
  return mergeCases({
    schemas,
    entries: parts.flatMap(({ entries }) => entries),
    ranges: parts.flatMap(({ ranges }) => ranges),
    skipped: parts.flatMap(({ skipped }) => skipped),
  });
}

const neighbourOctaves = 1.2;

/** Each size but 1 moves, and one above 64 stays as well aligned as it was, up to 64. */
function neighboursOf({ entries }: Workload, count: number): string[] {
  const random = seededRandom(1);
  const known = new Set(entries.map(({ problem }) => schemas.format(problem)));
  const keys = new Set<string>();
  for (let draw = 0; keys.size < count && draw < 100 * count; draw++) {
    const { problem } = entries[draw % entries.length] as WorkloadEntry;
    const moved = varySizes(schemas.of(problem), problem, familyOf(problem).sizes, (name) => {
      const size = Number(problem[name]);
      if (size <= 1) return undefined;
      const step = size > 64 ? Math.min(size & -size, 64) : 1;
      return (
        step * Math.max(1, Math.round((size * 2 ** (neighbourOctaves * (2 * random() - 1))) / step))
      );
    });
    if (moved && !known.has(schemas.format(moved))) keys.add(schemas.format(moved));
  }
  return [...keys];
}

/** A range's stand-ins and the tuner's own samples would otherwise meet some of these problems. */
function refusing(keys: readonly string[]): Family[] {
  const heldOut = new Set(keys);
  return builtInFamilies.map((family) => ({
    ...family,
    refusal: (problem, device) =>
      heldOut.has(schemas.format(problem)) ? "it is held out" : family.refusal(problem, device),
  }));
}

export async function casesOf(shapes: Shapes, settings: Settings): Promise<Cases> {
  const { workload, neighbours, others = [] } = shapes;
  const timed = neighbours ? neighboursOf(await readSources(workload), neighbours) : shapes.timed;
  const keyOf = ({ problem }: WorkloadEntry): string => schemas.format(problem);
  const bytesOf = ({ problem }: WorkloadEntry): number => familyOf(problem).work(problem).bytes;
  const asked = await readSources([...(timed ?? workload), ...others]);
  const wanted = asked.entries.filter((entry) => isWanted(keyOf(entry), settings));
  if (wanted.length === 0) throw new Error(`no problem matches ${settings.only}`);
  const entries = settings.smoke
    ? wanted.toSorted((first, second) => bytesOf(first) - bytesOf(second)).slice(0, 1)
    : wanted;
  return {
    tuned: timed ? await readSources(workload) : { ...asked, entries },
    timed: entries.map(({ problem }) => problem),
    families: timed ? refusing((await readSources(timed)).entries.map(keyOf)) : builtInFamilies,
    otherKeys: new Set((await readSources(others)).entries.map(keyOf)),
  };
}
