import { attentionFamily, type Check, type Pattern, roundTo } from "@kernelpick/kernels";
import { type AttentionProblem, attention } from "@kernelpick/problem-key";
import { expect, test } from "vitest";

/** A buffer as a device would hold it, with NaN wherever the pattern does not reach. */
function expand({ values, axes, offset = 0, ragged }: Pattern, length: number) {
  if (!axes) return Float64Array.from(values);
  const buffer = new Float64Array(length).fill(Number.NaN);
  const visit = (level: number, at: number[], element: number, value: number) => {
    if (level < 0) return void buffer.set([values[value]], element);
    const { extent, stride, offsets } = axes[level];
    const end = ragged?.axis === level ? ragged.lengths[at[ragged.by]] : extent;
    for (at[level] = 0; at[level] < end; at[level]++) {
      const shift = typeof offsets === "number" ? offsets * at[level] : offsets[at[level]];
      visit(level - 1, at, element + at[level] * stride, value + shift);
    }
  };
  visit(axes.length - 1, [], offset, 0);
  return buffer;
}

const tile = 64;

/** One row as a kernel with tensor cores computes it, heads-first, and with a fault if asked. */
function tiledRow(problem: AttentionProblem, buffers, start: number, fault?: string) {
  const { heads, kvHeads, queries, keys, headSize, window, type } = problem;
  const { q, k, v, mask, lengths } = buffers;
  const row = start / headSize;
  const [query, head] = [row % queries, Math.floor(row / queries) % heads];
  const sequence = Math.floor(row / queries / heads);
  const kvHead = fault === "the wrong head" ? head % kvHeads : Math.floor(head / (heads / kvHeads));
  const length = lengths[sequence];
  const position = query + (fault === "causal from the first key" ? 0 : length - queries);
  const last = position + Number(fault === "one key ahead") - Number(fault === "one key short");
  const first = position - window + Number(fault !== "a wider window");
  const keyStart = (key: number) => ((sequence * kvHeads + kvHead) * keys + key) * headSize;

  const tiles = Array.from({ length: Math.ceil(length / tile) }, (_, index) => index * tile);
  if (fault === "a dropped tile") tiles.splice(-4, 1);
  if (fault === "a doubled tile") tiles.push(...tiles.slice(-4, -3));
  let [most, total, sums] = [-1e30, 0, new Float64Array(headSize)];
  for (const from of tiles) {
    const end = Math.min(from + tile, fault === "reading past the length" ? keys : length);
    const scores = Array.from({ length: end - from }, (_, index) => {
      const key = from + index;
      const entry = mask[query * keys + key + Number(fault === "a shifted mask")];
      if (key < first || key > last || !entry) return Number.NEGATIVE_INFINITY;
      let product = 0;
      for (let at = 0; at < headSize; at++) product += q[start + at] * k[keyStart(key) + at];
      return product / Math.sqrt(headSize);
    });
    const raised = fault === "no maximum" ? 0 : Math.max(most, ...scores);
    const kept = Math.exp(most - raised);
    if (fault !== "unscaled sums") sums = sums.map((sum) => sum * kept);
    if (fault !== "an unscaled total") total *= kept;
    most = raised;
    for (const [index, score] of scores.entries()) {
      const weight = Math.fround(Math.exp(score - most));
      total += weight;
      const rounded = roundTo(type, weight);
      for (let at = 0; at < headSize; at++) sums[at] += rounded * v[keyStart(from + index) + at];
    }
  }
  const divisor = fault === "dividing by zero" ? total : total || 1;
  return sums.map((sum) => roundTo(type, sum / divisor));
}

const problem = attention({
  ...{ heads: 4, kvHeads: 2, queries: 7, keys: 6000, headSize: 8, type: "bf16" },
  ...{ causal: true, window: 3000, lengths: true, mask: "boolean" },
});

const prepared = (attentionFamily.checks(problem, 1) as Check[]).map((check) => ({
  check,
  buffers: Object.fromEntries(
    attentionFamily
      .operands(problem)
      .filter(({ access }) => access === "read")
      .map(({ name, length }) => [name, expand(check.inputs[name], length)]),
  ),
}));

function failedChecks(fault?: string): string[] {
  const failed = prepared.filter(({ check, buffers }) => {
    const { values, axes, tolerance } = check.outputs.o;
    return [...axes[1].positions].some((start, row) =>
      tiledRow(problem, buffers, start, fault).some((actual, column) => {
        const expected = values[row * problem.headSize + column];
        const allowed = tolerance.absolute + tolerance.relative * Math.abs(expected);
        return !(Math.abs(actual - expected) <= allowed);
      }),
    );
  });
  return failed.map(({ check }) => check.name);
}

test("a right kernel passes, with its weights rounded to 16 bits", () => {
  expect(failedChecks()).toEqual([]);
});

test.each([
  ["a dropped tile", "equal scores"],
  ["a doubled tile", "equal scores"],
  ["one key ahead", "equal scores"],
  ["one key short", "equal scores"],
  ["a wider window", "equal scores"],
  ["a shifted mask", "equal scores"],
  ["causal from the first key", "random numbers"],
  ["the wrong head", "random numbers"],
  ["reading past the length", "equal scores"],
  ["dividing by zero", "equal scores"],
  ["unscaled sums", "rising scores"],
  ["an unscaled total", "rising scores"],
  ["no maximum", "extreme scores"],
])("among thousands of keys in bf16, %s fails on %s", (fault, check) => {
  expect(failedChecks(fault)).toContain(check);
});
