import { parseSizeRange, type SizeRange, spread } from "../size-range.js";
import { parseCount } from "../template.js";
import { at, excerpt, WorkloadError } from "../workload-error.js";

/** A number, a range to sample, or an expression over other symbols. */
export type Choice = number | SizeRange | string;

/** The values to try for each symbol. */
export type Bindings = ReadonlyMap<string, readonly Choice[]>;

export interface Scenario {
  /** Absent when no cases were given. */
  readonly name?: string;
  readonly weight: number;
  readonly bindings: Bindings;
}

/** Each takes one inference of the whole model. */
const mostCombinations = 1000;

export const isRange = (choice: Choice): choice is SizeRange => typeof choice === "object";

/** Splits at commas and bars, but not inside the parentheses of `max(a, b)`. */
function splitItems(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "(") - Number(character === ")");
    if (depth === 0 && ",|".includes(character)) items.push("");
    else items[items.length - 1] += character;
  }
  return items;
}

function parseChoice(text: string): Choice {
  if (text === "") throw new WorkloadError("a value is missing");
  // Read as a list, 1,024 would silently become 1 and 24.
  if (/^0\d+$/.test(text)) {
    throw new WorkloadError(`${text} starts with 0; write numbers without thousands separators`);
  }
  const range = parseSizeRange(text);
  if (range && range.max >= 2 ** 31) {
    throw new WorkloadError(`a symbol is a whole number below 2^31, not ${range.max}`);
  }
  return range ?? (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);
}

/** Reads `batch=1,8,seq=1..512`, in which a name begins the next symbol's values. */
function addBindings(text: string, bindings: Map<string, Choice[]>): void {
  let choices: Choice[] | undefined;
  for (const item of splitItems(text)) {
    const equals = item.lastIndexOf("=");
    if (equals >= 0) {
      const name = item
        .slice(0, equals)
        .trim()
        .replace(/^`(.*)`$/s, "$1");
      if (bindings.has(name)) {
        throw new WorkloadError(`${name} is bound twice; list its values, as in ${name}=1,8`);
      }
      choices = [];
      bindings.set(name, choices);
    }
    if (!choices) throw new WorkloadError(`expected name=value, not ${excerpt(item)}`);
    choices.push(parseChoice(item.slice(equals + 1).trim()));
  }
}

function readBindings(dims: readonly string[]): Bindings {
  const bindings = new Map<string, Choice[]>();
  for (const text of dims) at(`--dim ${excerpt(text)}`, () => addBindings(text, bindings));
  return bindings;
}

/**
 * Reads bindings such as `batch=8` and `total=past+seq`, which give each symbol one value.
 * @internal
 */
export function parseDims(dims: readonly string[]): Record<string, number | string> {
  return Object.fromEntries(
    [...readBindings(dims)].map(([name, [choice, ...others]]) => {
      if (choice !== undefined && !isRange(choice) && others.length === 0) return [name, choice];
      throw new WorkloadError(`--dim ${name} takes one value here, not a list or a range`);
    }),
  );
}

function countCombinations({ bindings }: Scenario): number {
  const lists = [...bindings.values()];
  const all = lists.reduce((count, choices) => count * choices.length, 1);
  const fixed = lists.reduce(
    (count, choices) => count * choices.filter((choice) => !isRange(choice)).length,
    1,
  );
  return Number.isFinite(all) ? fixed + (all - fixed) * spread().length : all;
}

/** One scenario for each case, or a single one without any. A case overrides the shared `dims`. */
export function parseScenarios(dims: readonly string[], cases: readonly string[]): Scenario[] {
  const shared = readBindings(dims);
  const parseCase = (text: string): Scenario => {
    const [, name = text, weight = "1"] = /^(.*)@([^@=]*)$/s.exec(text) ?? [];
    const own = new Map<string, Choice[]>();
    addBindings(name, own);
    return {
      name: name.trim(),
      weight: parseCount(weight.trim()),
      bindings: new Map([...shared, ...own]),
    };
  };
  const scenarios =
    cases.length > 0
      ? cases.map((text) => at(`--case ${excerpt(text)}`, () => parseCase(text)))
      : [{ weight: 1, bindings: shared }];
  const total = scenarios.reduce((count, scenario) => count + countCombinations(scenario), 0);
  if (total > mostCombinations) {
    throw new WorkloadError(
      `the symbols' values make ${total} combinations, counting ${spread().length} for a range, and the limit is ${mostCombinations}; use ranges such as 1..512 in place of lists, or separate cases`,
    );
  }
  return scenarios;
}

/**
 * One value for each symbol of each case: the middle of a list, or of a range on a logarithmic scale.
 * @internal
 */
export function typicalDims(
  dims: readonly string[],
  cases: readonly string[],
): Record<string, number | string>[] {
  return parseScenarios(dims, cases).map(({ bindings }) => {
    const picked = [...bindings].map(([name, choices]) => {
      const choice = choices[choices.length >> 1] as Choice;
      if (!isRange(choice)) return [name, choice];
      return [name, Math.round(Math.sqrt(Math.max(1, choice.min) * choice.max))];
    });
    return Object.fromEntries(picked);
  });
}

/** Every way to pick one choice for each symbol. */
export function combinations(bindings: Bindings): [string, Choice][][] {
  return [...bindings].reduce<[string, Choice][][]>(
    (partial, [name, choices]) =>
      partial.flatMap((picked) =>
        choices.map((choice): [string, Choice][] => [...picked, [name, choice]]),
      ),
    [[]],
  );
}
