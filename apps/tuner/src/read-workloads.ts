import { createReadStream, existsSync, statSync } from "node:fs";
import { DeviceError } from "@kernelpick/gpu-backend";
import { countCudaDevices } from "@kernelpick/gpu-backend/cuda";
import { hasKernelFor } from "@kernelpick/kernels";
import { ProblemError, parseFields, type SchemaRegistry } from "@kernelpick/problem-key";
import { externalDataBeside } from "@kernelpick/shape-inference/node";
import {
  readCalls,
  readWorkload,
  type Workload,
  type WorkloadEntry,
  type WorkloadInput,
  type WorkloadOptions,
} from "@kernelpick/workloads";
import { type Command, InvalidArgumentError } from "commander";
import { positiveInteger, repeated } from "./arguments.js";
import { warn } from "./output.js";
import { readInputValues } from "./read-model.js";
import { UsageError } from "./usage-error.js";

/** What `workloadOptions` adds to a command's options. */
export interface WorkloadFlags {
  readonly dim?: readonly string[];
  readonly case?: readonly string[];
  readonly tokens?: readonly string[];
  readonly tp?: number;
  readonly values?: string;
  readonly unfused?: boolean;
  readonly set?: Readonly<Record<string, string>>;
}

/** A model stands for the calls of a session on some back end. Only CUDA's differ, as it packs weights. */
export type ReadingFlags = WorkloadFlags & { readonly backend?: string };

/** A workload, with the registry that gives its problems' keys. */
export type KeyedWorkload = Workload & { readonly schemas: SchemaRegistry };

export function workloadOptions(command: Command): Command {
  return command
    .option(
      "--dim <name=values>",
      "bind a model's symbol: batch=1,8 or seq=1..2048 or total=past+seq (repeatable)",
      repeated,
    )
    .option(
      "--case <bindings>",
      "one scenario of a model, with its weight: seq=1,past=1..2048@200 (repeatable)",
      repeated,
    )
    .option(
      "--tokens <counts>",
      "the tokens in one pass of a Hugging Face config.json: 512 or 1,8,64 or 1..8192",
      repeated,
    )
    .option(
      "--tp <devices>",
      "take one device's share of that model, under tensor parallelism",
      positiveInteger,
    )
    .option("--values <file>", 'JSON that gives the values of a model\'s inputs, as in {"k": [5]}')
    .option("--unfused", "take a model's plain products, FFTs and TopKs, not the calls that run it")
    .option(
      "--set <field=value>",
      "change a field of every problem: type=f16 (repeatable)",
      addFields,
    );
}

/** The bindings of models' symbols. `--tokens` is short for `--dim tokens=`. */
export function dimsOf({ dim = [], tokens }: WorkloadFlags): readonly string[] {
  return tokens ? [...dim, `tokens=${tokens.join(",")}`] : dim;
}

/** Reads files and problems' texts into one workload. */
export async function readWorkloads(
  words: readonly string[],
  flags: ReadingFlags,
  schemas: SchemaRegistry,
): Promise<KeyedWorkload> {
  return {
    ...(await readWorkload(words.map(toInput), { ...(await toOptions(flags)), schemas })),
    schemas,
  };
}

/** The problems of one file or text in input order, with repeats kept. */
export async function readProblemsInOrder(
  word: string,
  flags: ReadingFlags = {},
  schemas?: SchemaRegistry,
): Promise<WorkloadEntry[]> {
  return readCalls([toInput(word)], { ...(await toOptions(flags)), schemas });
}

function addFields(text: string, earlier: WorkloadFlags["set"]): Record<string, string> {
  try {
    return { ...earlier, ...parseFields(text) };
  } catch (error) {
    throw error instanceof ProblemError ? new InvalidArgumentError("Expected field=value.") : error;
  }
}

async function toOptions(flags: ReadingFlags): Promise<WorkloadOptions> {
  const values = flags.values === undefined ? undefined : await readInputValues(flags.values);
  // Looking for a card loads its driver, so that is done once, and only for quantised weights.
  let packs: boolean | undefined;
  const packsWeights = (): boolean => {
    packs ??= isCuda(flags);
    return packs;
  };
  const fused = !flags.unfused && { runs: hasKernelFor, packsWeights };
  return {
    dims: dimsOf(flags),
    cases: flags.case,
    tp: flags.tp,
    values,
    fused,
    set: flags.set,
    warn,
  };
}

function isCuda({ backend }: ReadingFlags): boolean {
  try {
    return backend === "auto" ? countCudaDevices() > 0 : backend === "cuda";
  } catch (error) {
    if (error instanceof DeviceError) return false;
    throw error;
  }
}

function toInput(word: string): WorkloadInput {
  if (word === "-") return { name: "stdin", content: process.stdin };
  if (existsSync(word)) {
    if (statSync(word).isDirectory()) {
      throw new UsageError(`${word} is a folder; name a file in it, such as a model's config.json`);
    }
    return {
      name: word,
      content: fileChunks(word),
      byteLength: statSync(word).size,
      readExternal: externalDataBeside(word),
    };
  }
  // One letter before the colon is a Windows drive.
  if (/^\s*[\w.-]{2,}\s*:/.test(word)) return word;
  throw new UsageError(`${word} is neither a file nor a problem such as gemm:m=64,n=64,k=64`);
}

async function* fileChunks(path: string): AsyncIterable<Uint8Array> {
  try {
    yield* createReadStream(path);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}
