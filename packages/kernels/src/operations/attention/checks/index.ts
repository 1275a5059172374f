import type { AttentionProblem } from "@kernelpick/problem-key";
import type { Check, Expectation, Tolerance } from "../../../check.js";
import { type Random, seededRandom } from "../../../random.js";
import { times } from "../../../source-text.js";
import { countRows, layoutOf, maskLayoutOf } from "../operands.js";
import {
  distinct,
  drawInputs,
  largestScore,
  largestValue,
  type Scenario,
  scenarios,
} from "./inputs.js";
import { attend, type Inputs } from "./reference.js";
import { type Place, patternOf } from "./table.js";

/** What one check's reference may cost, in multiplications; an exponential counts as ten. */
const referenceBudget = 2e7;
const sampledRows = { least: 32, most: 1024 };

/** Causal rows cannot repeat as a GEMM's do, so each check compares a fresh sample of them. */
export function attentionChecks(problem: AttentionProblem, seed: number): Check[] {
  const random = seededRandom(seed);
  return scenarios.map((scenario) => {
    const inputs = drawInputs(problem, scenario, random);
    const { q, k, v, mask, lengths } = inputs;
    const ragged = problem.lengths ? lengths : undefined;
    const expected = expectationOf(problem, inputs, samplePlaces(problem, random));
    return {
      name: scenario.name,
      inputs: {
        q: patternOf(q, layoutOf(problem, "q")),
        k: patternOf(k, layoutOf(problem, "k"), ragged),
        v: patternOf(v, layoutOf(problem, "v"), ragged),
        ...(mask && { mask: patternOf(mask, maskLayoutOf(problem)) }),
        ...(ragged && { lengths: { values: ragged } }),
      },
      outputs: { o: { ...expected, tolerance: toleranceOf(problem, scenario) } },
    };
  });
}

/** Every row if that is cheap; otherwise the corners, and one from each of some even stretches. */
function samplePlaces(problem: AttentionProblem, random: Random): Place[] {
  const { heads, queries, keys, headSize, valueSize } = problem;
  const rows = countRows(layoutOf(problem, "o"));
  const rowCost = 10 * keys + Math.min(keys, distinct.token) * (headSize + valueSize);
  const affordable = Math.max(sampledRows.least, Math.floor(referenceBudget / (rowCost + 1)));
  const count = Math.min(rows, affordable, sampledRows.most);
  const corners = rows > 0 ? [0, queries - 1, rows - queries, rows - 1] : [];
  const drawn = times(count, (index) => Math.floor(((index + random()) * rows) / count));
  return [...new Set([...corners, ...drawn])].map((row) => ({
    batch: Math.floor(row / queries / heads),
    head: Math.floor(row / queries) % heads,
    token: row % queries,
  }));
}

function expectationOf(
  problem: AttentionProblem,
  inputs: Inputs,
  places: readonly Place[],
): Expectation {
  const { offset, width, token, head, batch } = layoutOf(problem, "o");
  const values = new Float64Array(places.length * width);
  for (const [index, place] of places.entries()) {
    values.set(attend(problem, inputs, place), index * width);
  }
  const positions = Uint32Array.from(
    places,
    (at) => at.batch * batch.stride + at.head * head.stride + at.token * token.stride,
  );
  const row = { extent: width, stride: 1, offsets: 1 };
  return {
    values,
    offset,
    axes: [row, { extent: places.length, stride: 1, offsets: width, positions }],
    written: [row, token, head, batch],
  };
}

/** One unit in the last place of each type, since WGSL may round a conversion either way. */
const spacing = { f32: 2 ** -23, f16: 2 ** -10, bf16: 2 ** -7 };

function toleranceOf(problem: AttentionProblem, scenario: Scenario): Tolerance {
  const { type, keys, headSize, softCap } = problem;
  const relative = spacing[type] + spacing.f32 * (8 + 2 * Math.sqrt(keys) + keys / 32);
  const most = largestValue(problem, scenario);
  // Exact sums are allowed a sixteenth of what one key adds.
  if (scenario.spread === 0) return { relative, absolute: most / Math.max(1, keys) / 16 };
  // An error in a score is a relative one in its weight, and tensor cores take weights in 16 bits.
  const scoreError =
    spacing.f32 * (4 + softCap + largestScore(scenario)) * (1 + Math.sqrt(headSize) / 2);
  return { relative, absolute: most * (scoreError + spacing[type] / 2) };
}
