/** Each reduction as a state of one or two values, and a way to merge two states in any order. */
import { type ReduceProblem, type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import {
  divide,
  isNan,
  magnitudeBits,
  maximum,
  minimum,
} from "../../toolkit/portable/arithmetic.js";
import { exp, log } from "../../toolkit/portable/math.js";
import { computedAs } from "../../toolkit/portable/storage.js";
import { apply, constant, integer, select, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";

export type State = readonly [Value] | readonly [Value, Value];

export interface Reduction {
  /** The state of no values. */
  readonly empty: State;
  /** The state of one value, which stands at `position`. */
  of(x: Value, position: Value): State;
  /** The parts of both states are names. */
  merge(a: State, b: State): State;
  result(state: State, count: Value): Value;
}

export type Kind = Pick<ReduceProblem, "kind" | "type" | "last">;

export function resultType({ kind, type }: { kind: string; type: TensorType }): TensorType {
  return kind.startsWith("arg") ? "i64" : type;
}

/** The least and the greatest value of a type. */
function boundsOf(type: TensorType): [least: number, most: number] {
  if (computedAs(type) === "f32") return [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const values = type === "bool" ? 2 : 2 ** tensorTypeBits[type];
  return type.startsWith("i") ? [-values / 2, values / 2 - 1] : [0, values - 1];
}

export function reductionOf(k: Writer, { kind, type, last }: Kind): Reduction {
  const numeric = type === "bool" ? "i32" : computedAs(type);
  const [least, most] = boundsOf(type);
  const fold = (empty: number, merge: (a: Value, b: Value) => Value): Reduction => ({
    empty: [constant(empty, numeric)],
    of: (x) => [x.to(numeric)],
    merge: ([a], [b]) => [merge(a, b)],
    result: ([value]) => value,
  });
  const sum = fold(0, (a, b) => a.plus(b));
  const squares: Reduction = { ...sum, of: (x) => [x.to(numeric).times(x.to(numeric))] };
  switch (kind) {
    case "sum":
      return sum;
    case "mean":
      return { ...sum, result: ([total], count) => divide(k, total, count.to(numeric)) };
    case "prod":
      return fold(1, (a, b) => a.times(b));
    case "max":
      return fold(least, (a, b) => maximum(k, a, b));
    case "min":
      return fold(most, (a, b) => minimum(k, a, b));
    case "l1":
      return { ...sum, of: (x) => [x.to(numeric).abs()] };
    case "l2":
      return { ...squares, result: ([total]) => apply("sqrt", total.to("f32")) };
    case "sumSquare":
      return squares;
    case "logSumExp":
      return logSumExp(k);
    case "argMax":
    case "argMin":
      return positionOfExtreme(k, numeric === "i64" ? "i64" : "i32", kind === "argMax", last);
  }
}

/** The state is the greatest value, and the sum of the exponentials of the distances below it. */
function logSumExp(k: Writer): Reduction {
  return {
    empty: [constant(Number.NEGATIVE_INFINITY), constant(0)],
    of: (x) => [x.to("f32"), constant(1)],
    merge([a, aSum = a], [b, bSum = b]) {
      // Two infinities of one sign have no difference to take.
      const ratio = k.let("ratio", select(a.equals(b), 1, exp(a.minus(b).abs().negated())));
      const sum = select(a.below(b), aSum.times(ratio).plus(bSum), bSum.times(ratio).plus(aSum));
      return [maximum(k, a, b), sum];
    },
    result: ([greatest, sum = greatest]) => greatest.plus(log(k, sum)),
  };
}

/** The state is an integer that is greatest for the value sought, and its position. NaN beats all. */
function positionOfExtreme(
  k: Writer,
  key: "i32" | "i64",
  isMax: boolean,
  last: boolean,
): Reduction {
  const keyOf = (x: Value): Value => {
    if (x.type !== "f32") return isMax ? x.to(key) : x.to(key).xor(-1);
    const size = k.let("size", magnitudeBits(x));
    const sides = isMax ? ([size.negated(), size] as const) : ([size, size.negated()] as const);
    return select(isNan(x), 2 ** 31 - 1, select(x.bitsAs("i32").below(0), ...sides));
  };
  return {
    empty: [constant(Number.NEGATIVE_INFINITY, key), integer(last ? -1 : 2 ** 31 - 1)],
    of: (x, position) => [keyOf(x), position],
    merge([a, aAt = a], [b, bAt = b]) {
      const winsTie = last ? bAt.above(aAt) : bAt.below(aAt);
      const wins = k.let("wins", b.above(a).or(b.equals(a).and(winsTie)));
      return [select(wins, b, a), select(wins, bAt, aAt)];
    },
    result: ([key, position = key]) => position,
  };
}

/** A state in variables, into which others are merged. */
export class Accumulator {
  readonly state: State;
  readonly #k: Writer;
  readonly #reduction: Reduction;

  constructor(k: Writer, reduction: Reduction, lanes: number) {
    this.#k = k;
    this.#reduction = reduction;
    this.state = mapState(reduction.empty, (part) => k.variable("total", part.splat(lanes)));
  }

  add(other: State): void {
    const k = this.#k;
    const merged = this.#reduction.merge(
      this.state,
      mapState(other, (part) => k.let("next", part)),
    );
    // The second part may be computed from the first as it was.
    const kept = merged.length > 1 ? mapState(merged, (part) => k.let("merged", part)) : merged;
    for (const [at, part] of this.state.entries()) k.assign(part, kept[at] as Value);
  }

  /** Merges each lane of a vector's state into this scalar one. */
  addLanes({ state }: Accumulator): void {
    for (let lane = 0; lane < state[0].lanes; lane++) {
      this.add(mapState(state, (part) => part.lane(lane)));
    }
  }
}

export function mapState(state: State, change: (part: Value, at: number) => Value): State {
  const [first, second] = state;
  return second ? [change(first, 0), change(second, 1)] : [change(first, 0)];
}
