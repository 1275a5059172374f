import type { AttentionProblem } from "@kernelpick/problem-key";
import { type Place, startOf, type Table } from "./table.js";

/** What a check feeds a kernel. */
export interface Inputs {
  readonly q: Table;
  readonly k: Table;
  readonly v: Table;
  readonly mask?: Table;
  /** The keys of each sequence, whether or not the kernel is told. */
  readonly lengths: Uint32Array;
}

export function scaleOf({ scale, headSize }: AttentionProblem): number {
  return scale || 1 / Math.sqrt(headSize);
}

/** One row of the result, in float64. */
export function attend(problem: AttentionProblem, inputs: Inputs, place: Place): Float64Array {
  const { heads, kvHeads, valueSize } = problem;
  const { v, lengths } = inputs;
  const [first, end] = visibleKeys(problem, place.token, lengths[place.batch] as number);
  const firstKey = { ...place, head: Math.floor(place.head / (heads / kvHeads)), token: 0 };
  const scores = scoresOf(problem, inputs, place, firstKey, [first, end]);
  const highest = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const result = new Float64Array(valueSize);
  if (highest === Number.NEGATIVE_INFINITY) return result;

  const weights = new Float64Array(v.values.length / v.pitch);
  for (let key = first; key < end; key++) {
    const shift = v.token[key] as number;
    weights[shift] =
      (weights[shift] as number) + Math.exp((scores[key - first] as number) - highest);
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  const base = unshiftedStart(v, firstKey);
  for (const [shift, weight] of weights.entries()) {
    for (let column = 0; weight > 0 && column < valueSize; column++) {
      const value = v.values[base + shift * v.pitch + column] as number;
      result[column] = (result[column] as number) + weight * value;
    }
  }
  return result.map((sum) => sum / total);
}

/** The keys that a query sees, from the first to one past the last. */
function visibleKeys(problem: AttentionProblem, query: number, length: number): [number, number] {
  const position = query + length - problem.queries;
  const window = problem.window || Number.POSITIVE_INFINITY;
  const first = Math.max(0, position - window + 1);
  return [first, Math.max(first, Math.min(length, position + (problem.causal ? 1 : window)))];
}

function scoresOf(
  problem: AttentionProblem,
  { q, k, mask }: Inputs,
  place: Place,
  firstKey: Place,
  [first, end]: readonly [number, number],
): Float64Array {
  const { headSize, softCap, mask: kind } = problem;
  const scale = scaleOf(problem);
  const [query, base] = [startOf(q, place), unshiftedStart(k, firstKey)];
  const scoreAt = (start: number): number => {
    let sum = 0;
    for (let depth = 0; depth < headSize; depth++) {
      sum += (q.values[query + depth] as number) * (k.values[start + depth] as number);
    }
    return softCap > 0 ? softCap * Math.tanh((scale * sum) / softCap) : scale * sum;
  };
  const known = new Float64Array(k.values.length / k.pitch).fill(Number.NaN);
  const entries = mask?.values.subarray(startOf(mask, place));
  const scores = new Float64Array(end - first);
  for (let key = first; key < end; key++) {
    const shift = k.token[key] as number;
    if (Number.isNaN(known[shift])) known[shift] = scoreAt(base + shift * k.pitch);
    const entry = entries?.[key] ?? 0;
    const added = kind !== "boolean" ? entry : entry ? 0 : Number.NEGATIVE_INFINITY;
    scores[key - first] = (known[shift] as number) + added;
  }
  return scores;
}

/** Where a head's rows would start, but for their tokens' shifts. */
function unshiftedStart(table: Table, firstToken: Place): number {
  return startOf(table, firstToken) - (table.token[0] ?? 0) * table.pitch;
}
