import { type Problem, parseFields } from "@kernelpick/problem-key";
import { limits } from "./limits.js";
import type { Reading } from "./lines.js";
import { parseSizeRange, type SizeRange, sizeAt, spread } from "./size-range.js";
import { excerpt, ifValid, WorkloadError } from "./workload-error.js";

/** A problem as typed: a value may be a range such as `1..8192`, or alternatives such as `N|T`. */
export interface Template {
  readonly op: string;
  readonly fields: Readonly<Record<string, string>>;
  readonly count: number;
}

type Choice = readonly [name: string, value: string | SizeRange];

export function parseCount(text: string): number {
  const count = /^\+?\d+(\.\d*)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (count <= Number.MAX_SAFE_INTEGER) return count;
  throw new WorkloadError(`a count must be a number from 0 to 2^53, not ${excerpt(text)}`);
}

/** Reads `gemm:m=1..64,n=8,k=8`, which may end in a count such as `@200`. */
export function parseTemplate(text: string): Template {
  const [, op, fields, count] = /^([^:]*):([^@]*)(?:@(.*))?$/s.exec(text) ?? [];
  if (op === undefined || fields === undefined) {
    throw new WorkloadError(`expected a problem such as gemm:m=64,n=64,k=64, not ${excerpt(text)}`);
  }
  return { op: op.trim(), fields: parseFields(fields), count: parseCount(count?.trim() ?? "1") };
}

/** Adds each combination of the alternatives, with the whole count; a range's samples share it. */
export function addTemplate(
  { op, fields, count }: Template,
  source: string,
  { sink, schemas }: Pick<Reading, "sink" | "schemas">,
): void {
  for (const [turn, choices] of combinations(fields).entries()) {
    const draw = (random: () => number): Problem => schemas.make(op, drawFields(choices, random));
    // Both ends are what the user typed, so a fault in either is theirs to hear of.
    const lowest = draw(() => 0);
    if (choices.every(([, value]) => typeof value === "string")) {
      sink.add({ problem: lowest, count, sources: [source] });
      continue;
    }
    draw(() => 1);
    // Two ranges can meet in a problem that does not exist, such as a TopK with k above n.
    const sample = (random: () => number): Problem[] => ifValid(() => draw(random));
    const problems = spread(turn).flatMap(sample);
    for (const problem of problems) {
      sink.add({ problem, count: count / problems.length, sources: [source], sampled: true });
    }
    sink.addRange({ count, source, sample });
  }
}

function combinations(fields: Template["fields"]): Choice[][] {
  const alternatives = Object.entries(fields).map(([name, text]) =>
    text.split("|").map((value): Choice => [name, parseSizeRange(value) ?? value.trim()]),
  );
  const total = alternatives.reduce((product, choices) => product * choices.length, 1);
  if (total > limits.combinations) {
    throw new WorkloadError(
      `the alternatives make ${total} problems, and the limit is ${limits.combinations}; use a range such as 1..4096`,
    );
  }
  return Array.from({ length: total }, (_, combination) => {
    let period = total;
    return alternatives.map((choices) => {
      period /= choices.length;
      return choices[Math.floor(combination / period) % choices.length] as Choice;
    });
  });
}

function drawFields(
  choices: readonly Choice[],
  random: () => number,
): Record<string, string | number> {
  return Object.fromEntries(
    choices.map(([name, value]) => [
      name,
      typeof value === "string" ? value : sizeAt(value, random()),
    ]),
  );
}
