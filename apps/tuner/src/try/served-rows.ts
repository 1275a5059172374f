/** The served calls as a table shows them: by their sizes alone, with a growing size on one line. */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas } from "@kernelpick/problem-key";

export interface Served {
  readonly operator: string;
  readonly problem: string;
  readonly calls: number;
  readonly micros: number | null;
  readonly peerMicros: number | null;
}

/** The operator, and then words such as `m=768`. */
type Words = readonly string[];

/** From this many problems that differ in one size alone, they share a line. */
const shortestSeries = 8;

export const savedBy = ({ calls, micros, peerMicros }: Served): number =>
  calls * ((peerMicros ?? 0) - (micros ?? 0));

function wordsOf({ operator, problem: text }: Served): Words {
  // A long report counts its last problems together.
  if (!text.includes(":")) return [operator, text];
  const problem = builtInSchemas.parse(text);
  const { essentials, sizes, fields } = builtInSchemas.get(problem.op);
  const given = Object.entries(essentials(problem));
  const type = given.find(([name]) => fields[name]?.role === "type");
  const sized = given.filter(([name]) => sizes.includes(name)).map((entry) => entry.join("="));
  return [operator, ...sized, ...(type ? [`${type[1]}`] : [])];
}

/** Each list of words with one size left open. */
const openings = (words: Words): string[] =>
  words.map((word, at) => words.with(at, word.replace(/=\d+$/, "=")).join(" "));

/** The mean over the calls that were raced. */
function meanOf(lines: readonly Served[], side: "micros" | "peerMicros"): number | null {
  const raced = lines.filter((line) => line[side] !== null);
  const calls = raced.reduce((total, line) => total + line.calls, 0);
  return calls
    ? raced.reduce((total, line) => total + line.calls * (line[side] ?? 0), 0) / calls
    : null;
}

function withRanges(series: readonly Words[]): string[] {
  return (series[0] ?? []).map((word, at) => {
    if (series.every((words) => words[at] === word)) return word;
    const sizes = series.map((words) => Number(words[at]?.split("=")[1]));
    return word.replace(/\d+$/, `${Math.min(...sizes)}..${Math.max(...sizes)}`);
  });
}

/** Those that save the most come first. */
export function servedRows(served: readonly Served[]): Served[] {
  const lines = served.map((line) => ({ ...line, words: wordsOf(line) }));
  const keys = lines.flatMap(({ words }) => [...new Set(openings(words))]);
  const series = groupBy(keys, (key) => key);
  const isLong = (key: string): boolean => (series.get(key)?.length ?? 0) >= shortestSeries;
  const rows = groupBy(lines, ({ words }) => openings(words).find(isLong) ?? words.join(" "));
  return [...rows.values()]
    .map((group): Served => {
      const [operator = "", ...rest] = withRanges(group.map(({ words }) => words));
      return {
        operator,
        problem: rest.join(" "),
        calls: group.reduce((total, { calls }) => total + calls, 0),
        micros: meanOf(group, "micros"),
        peerMicros: meanOf(group, "peerMicros"),
      };
    })
    .sort((first, second) => savedBy(second) - savedBy(first));
}
