/** The statements that the portable kernels share. */
import { times } from "../../source-text.js";
import type { Buffer } from "../../toolkit/portable/dialect.js";
import { greatestFloat } from "../../toolkit/portable/dialects/literals.js";
import { exp, log } from "../../toolkit/portable/math.js";
import { cast, load, store } from "../../toolkit/portable/storage.js";
import { constant, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { type OperandName, presentOperands } from "./operands.js";
import type { RowFormulas, Scope } from "./row-operation.js";
import type { Signature } from "./signature.js";

/** A way to combine many floats into one. */
export interface Fold {
  readonly identity: Value;
  combine(left: Value, right: Value): Value;
}

export const summing: Fold = { identity: constant(0), combine: (left, right) => left.plus(right) };

/** It starts from a finite value, so that a tile of only −∞ deviates by −∞ and not by NaN. */
const maximising: Fold = {
  identity: constant(-greatestFloat),
  combine: (left, right) => left.max(right),
};

/** What the centre is made from: the maximum, the sum, or nothing. */
export function centreFold({ centre }: RowFormulas): Fold | undefined {
  return { maximum: maximising, mean: summing, zero: undefined }[centre];
}

export function foldLanes({ combine }: Fold, vector: Value): Value {
  return times(vector.lanes, (lane) => vector.lane(lane)).reduce(combine);
}

/** A kernel's operands. `start` is the index of a row's first element. */
export interface RowAccess extends Scope {
  /** Some neighbours of the row that is rescaled, which holds any residual. */
  read(start: Value, column: Value, lanes: number): Value;
  /** Writes a rescaled value through the scale and bias. `original` is what `read` gave. */
  write(start: Value, column: Value, rescaled: Value, original: () => Value): void;
  readonly output: Buffer;
}

export function accessRows(k: Writer, signature: Signature): RowAccess {
  const { type } = signature;
  const buffers: Partial<Record<OperandName, Buffer>> = {};
  for (const { name } of presentOperands(signature)) buffers[name] = k.buffer(name, type);
  const { residual, scale, bias, sum } = buffers;
  const { input, output } = buffers as Record<"input" | "output", Buffer>;
  return {
    output,
    exp,
    log: (x) => log(k, k.let("total", x)),
    field: (name) => (name === "n" ? k.size(name).to("f32") : k.real(name)),
    read(start, column, lanes) {
      const index = k.let("index", start.plus(column));
      const value = load(k, input, index, lanes);
      if (!residual) return value;
      return k.let("summed", cast(k, type, value.plus(load(k, residual, index, lanes))));
    },
    write(start, column, rescaled, original) {
      const scaled = scale ? rescaled.times(load(k, scale, column, rescaled.lanes)) : rescaled;
      const shifted = bias ? scaled.plus(load(k, bias, column, rescaled.lanes)) : scaled;
      store(k, output, start.plus(column), shifted);
      if (sum) store(k, sum, start.plus(column), original());
    },
  };
}

export function deviationOf(value: Value, centre: Value | undefined): Value {
  return centre ? value.minus(centre) : value;
}

export function resultOf(
  { term, result }: RowFormulas,
  deviation: Value,
  factor: Value,
  scope: Scope,
): Value {
  return result ? result(deviation, factor) : term(deviation, scope).times(factor);
}
