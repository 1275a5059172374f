import type { TopkProblem } from "@kernelpick/problem-key";
import type { Check, Pattern } from "../../check.js";
import { dealClasses, type Random, seededRandom } from "../../random.js";
import { times } from "../../source-text.js";
import { drawLine, type LineKind, lineKinds } from "./lines.js";
import { countLines, valueTypeOf } from "./operands.js";
import { referenceTopk } from "./reference.js";

/** A check's distinct lines hold about this many values, unless its kinds of line need more. */
const referenceLength = 2 ** 16;
/** Lines so long that all kinds would exceed this many values are checked on the first kinds. */
const mostValues = 2 ** 23;
const fewestKinds = 3;

/** Random lines first, since they are timed, and then every kind whose faults random ones hide. */
export function topkChecks(problem: TopkProblem, seed: number): Check[] {
  const random = seededRandom(seed);
  const kinds = lineKinds.slice(1, Math.max(fewestKinds, Math.floor(mostValues / problem.n)));
  const perCheck = Math.max(1, countLines(problem));
  const groups = times(Math.ceil(kinds.length / perCheck), (group) =>
    kinds.slice(group * perCheck, (group + 1) * perCheck),
  );
  return [["random"] as const, ...groups].map((group) => checkOn(group, problem, random));
}

/** A check whose lines are dealt from a few distinct ones, which take the kinds in turn. */
export function checkOn(kinds: readonly LineKind[], problem: TopkProblem, random: Random): Check {
  const { rows, n, k, inner, largest } = problem;
  const wanted = Math.max(kinds.length, 2, Math.min(61, Math.floor(referenceLength / n)));
  const distinctRows = Math.min(rows, inner > 1 ? Math.max(2, Math.ceil(wanted / inner)) : wanted);
  const distinctColumns = Math.min(inner, Math.max(2, Math.ceil(wanted / distinctRows)));
  const distinct = distinctRows * distinctColumns;

  const input = new Float32Array(distinct * n);
  const values = new Float32Array(distinct * k);
  const indices = new Int32Array(distinct * k);
  for (let each = 0; each < distinct; each++) {
    const line = input.subarray(each * n, (each + 1) * n);
    drawLine(line, kinds[each % kinds.length] as LineKind, valueTypeOf(problem), random);
    for (const [rank, index] of referenceTopk(line, k, largest).entries()) {
      values[each * k + rank] = line[index] as number;
      indices[each * k + rank] = index;
    }
  }

  const rowClasses = dealClasses(rows, distinctRows, random);
  const columnClasses = dealClasses(inner, distinctColumns, random);
  const spread = (lines: ArrayLike<number>, length: number): Pattern => {
    const columns = { extent: inner, stride: 1, offsets: columnClasses.map((of) => of * length) };
    const offsets = rowClasses.map((of) => of * distinctColumns * length);
    return {
      values: lines,
      axes: [
        ...(inner === 1 ? [] : [columns]),
        { extent: length, stride: inner, offsets: 1 },
        { extent: rows, stride: length * inner, offsets },
      ],
    };
  };
  return {
    name: kinds.join(", "),
    inputs: { input: spread(input, n) },
    outputs: { values: spread(values, k), indices: spread(indices, k) },
  };
}
