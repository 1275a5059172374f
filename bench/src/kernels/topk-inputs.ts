/** Measures how much longer a TopK kernel takes on each kind of line than on random ones. */
import type { Check, Pattern } from "@kernelpick/kernels";
import { type TopkProblem, topk } from "@kernelpick/problem-key";
import { times } from "../statistics.js";
import { type Entry, runRace } from "./race.js";

/** Enough distinct lines that a processor does not learn their branches. */
const distinct = { values: 2 ** 16, fewest: 2, most: 61 };

/** Repeats some lines, in turn, down the rows of one operand. */
function stack(lines: readonly Pattern[], rows: number): Pattern {
  const length = lines[0]?.values.length ?? 0;
  const values =
    lines[0]?.values instanceof Int32Array
      ? new Int32Array(lines.length * length)
      : new Float32Array(lines.length * length);
  for (const [index, line] of lines.entries()) values.set(line.values, index * length);
  const offsets = Uint32Array.from({ length: rows }, (_, row) => (row % lines.length) * length);
  const axes = [
    { extent: length, stride: 1, offsets: 1 },
    { extent: rows, stride: length, offsets },
  ];
  return { values, axes };
}

/** On one row the family has a check for each kind of line, which is here spread over all rows. */
async function checksByKind({ family, problem }: Entry): Promise<Check[]> {
  const { rows, n, k } = problem as TopkProblem;
  const count = Math.max(distinct.fewest, Math.min(distinct.most, Math.floor(distinct.values / n)));
  const draws = await Promise.all(
    times(Math.min(rows, count), (seed) => family.checks(topk({ n, k }), seed)),
  );
  return (draws[0] ?? []).map(({ name }, kind): Check => {
    const stacked = (side: "inputs" | "outputs", operand: string): Pattern =>
      stack(
        draws.flatMap((checks) => checks[kind]?.[side][operand] ?? []),
        rows,
      );
    return {
      name,
      inputs: { input: stacked("inputs", "input") },
      outputs: { values: stacked("outputs", "values"), indices: stacked("outputs", "indices") },
    };
  });
}

/** The kernel's time on every kind of line, verified, over that on random lines. */
export async function slowdownsByInput(entry: Entry): Promise<Record<string, number>> {
  const measured: [string, number][] = [];
  for (const check of await checksByKind(entry)) {
    const family = { ...entry.family, checks: () => [check] };
    const { micros } = await runRace({ ...entry, family }, { peers: [] }, {});
    measured.push([check.name, micros as number]);
  }
  const [[, random = Number.NaN] = [], ...others] = measured;
  return Object.fromEntries(others.map(([kind, micros]) => [kind, micros / random]));
}
