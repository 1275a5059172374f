import { existsSync } from "node:fs";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Problem, parseFields } from "@kernelpick/problem-key";
import {
  type Column,
  readMatrixProblems,
  type Selection,
  type SelectOptions,
  type Selector,
  type SelectorDevice,
  select,
  selectGuarded,
  selectorSchemas,
} from "@kernelpick/selector";
import { printJson, printTable } from "../output.js";
import { readQueries } from "../read-matrix.js";
import { readProblemsInOrder } from "../read-workloads.js";
import { readSelector, within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";
import { type Flags, tensileOptions } from "./options.js";
import { printSteps } from "./print-steps.js";

interface Question {
  readonly key: string;
  readonly problem: Problem;
}

type Answer = Selection & { readonly key: string };

/** `select` for a selector file. Each word is a problem's text or a file of problems. */
export async function selectFromSelector(
  file: string,
  words: readonly string[],
  flags: Flags,
): Promise<void> {
  const selector = await readSelector(file);
  const misplaced = tensileOptions.find((option) => option.attributeName() in flags);
  if (misplaced) throw new UsageError(`${misplaced.long} applies only to Tensile libraries`);
  const options = { ...flags, device: deviceNamed(selector, flags.device) };
  const ask = await askerOf(selector);
  const answers: Answer[] = [];
  for (const word of words) {
    const questions = selector.columns
      ? await matrixQuestions(word, selector.columns)
      : await workloadQuestions(word, selector, flags);
    for (const { key, problem } of questions) {
      answers.push({ key, ...within(key, () => ask(problem, options)) });
    }
  }
  if (flags.json) printJson({ selections: answers.map(toRecord) });
  else if (flags.explain) answers.forEach(printExplanation);
  else printAnswers(answers, flags.top);
}

/** Answers as the runtime would. The kernels are slow to load, so only a selector that needs them does. */
async function askerOf(
  selector: Selector,
): Promise<(problem: Problem, options: SelectOptions) => Selection> {
  if (!selector.leeways) return (problem, options) => select(selector, problem, options);
  const { builtInFamilies, guardFor, kernelResolver, refusalOf } = await import(
    "@kernelpick/kernels"
  );
  const resolvers = new Map(builtInFamilies.map((family) => [family, kernelResolver(family)]));
  return (problem, options) => {
    const device = options.device ?? selector.devices[0];
    const [family, resolve] = [...resolvers].find(([{ name }]) => name === problem.op) ?? [];
    const own = select(selector, problem, options);
    if (!family || !resolve || !device || !("limits" in device) || refusalOf(problem)) return own;
    const guard = guardFor(family, problem, device as DeviceInfo, resolve);
    const guarded = selectGuarded(selector, problem, guard, { ...options, device });
    const others = own.ranking.filter(({ name }) => name !== guarded.kernel?.name);
    const ranking = guarded.kernel ? [guarded.kernel, ...others] : others;
    return { ...guarded, ranking: ranking.slice(0, options.top ?? 1) };
  };
}

function deviceNamed({ devices }: Selector, name: string | undefined): SelectorDevice | undefined {
  if (name === undefined) return undefined;
  const named = devices.filter((device) => device.name.toLowerCase() === name.toLowerCase());
  const [device, ...others] =
    named.length > 0
      ? named.slice(0, 1)
      : devices.filter((known) => labelOf(known).toLowerCase().includes(name.toLowerCase()));
  if (device && others.length === 0) return device;
  const known = devices.map(labelOf).join("; ") || "none";
  throw new UsageError(`--device ${name} must match one of the selector's devices: ${known}`);
}

function labelOf({ backend, name }: SelectorDevice): string {
  return backend ? `${backend}:${name}` : name;
}

async function workloadQuestions(
  word: string,
  selector: Selector,
  flags: Flags,
): Promise<Question[]> {
  const schemas = selectorSchemas(selector);
  const backend = selector.devices[0]?.backend;
  const entries = await readProblemsInOrder(word, { ...flags, backend }, schemas);
  return entries.map(({ problem }) => ({ key: schemas.format(problem), problem }));
}

async function matrixQuestions(word: string, columns: readonly Column[]): Promise<Question[]> {
  const isText = word.includes("=") && !existsSync(word);
  const fields = isText ? parseFields(word.replace(/^\w+:/, "")) : undefined;
  const records = fields
    ? [Object.keys(fields), Object.values(fields)]
    : await readQueries(word, columns);
  return within(word, () => readMatrixProblems(columns, records)).map((problem) => ({
    key: columns.map(({ name, field }) => `${name}=${problem[field]}`).join(),
    problem,
  }));
}

function toRecord({ key, kernel, via, ranking, matched, steps }: Answer): object {
  return {
    key,
    kernel: kernel?.name ?? null,
    via,
    ranking: ranking.map(({ name }) => name),
    parameters: kernel?.parameters,
    vendor: kernel?.vendor,
    distance: matched?.distance,
    explanation: steps,
  };
}

function kernelText({ kernel, via }: Answer): string {
  if (!kernel) return via === "planner" ? "(to be planned)" : "(no kernel applies)";
  return kernel.vendor ? `${kernel.name} (the vendor's)` : kernel.name;
}

function printAnswers(answers: readonly Answer[], top: number): void {
  printTable(
    ["problem", "kernel", "via", ...(top > 1 ? ["then"] : [])],
    answers.map((answer) => [
      answer.key,
      kernelText(answer),
      answer.via,
      ...(top > 1
        ? [
            answer.ranking
              .slice(1)
              .map(({ name }) => name)
              .join(", "),
          ]
        : []),
    ]),
  );
}

function printExplanation(answer: Answer, position: number): void {
  if (position > 0) process.stdout.write("\n");
  printSteps(`${answer.key} → ${kernelText(answer)}, via ${answer.via}`, answer.steps);
}
