/*
 * Attention that is spelt out: softmax(scores) · V, where the scores are a product that has been
 * scaled, capped and masked in any order. Repeated key heads are found later, from their strides.
 */
import { isSameShape, product, type Shape } from "../extents.js";
import { attention } from "../graph/attention.js";
import { apply, cast, literal, plus, times } from "../graph/formulas.js";
import type { Pattern } from "../graph/rewrite.js";
import { isView, mapInputs, type Value } from "../graph/value.js";
import { expand, moveAxis, relabel, reshape } from "../graph/views.js";
import type { HasKernel } from "../kinds.js";
import { argumentsOf, eitherWay, floatSource, numberIn, scaled } from "./match.js";

interface Scores {
  readonly product: Value<"matmul">;
  readonly scale: number;
  readonly softCap: number;
  readonly mask?: Value;
}

/** The source of a view that leaves each matrix as it is. */
function regrouped(value: Value): Value | undefined {
  if (value.kind === "relabel") return value.inputs.x;
  const keepsMatrices =
    value.kind === "reshape" && isSameShape(value.shape.slice(-2), value.inputs.x.shape.slice(-2));
  return keepsMatrices ? value.inputs.x : undefined;
}

/** So low that adding a score to it changes nothing, or leaves no weight either way. */
const isHiding = (filler: Value | undefined): boolean =>
  (numberIn(filler) ?? 0) <= (filler?.type === "f16" ? -65504 : -1e30);

function scoresIn(value: Value, depth = 12): Scores | undefined {
  if (value.kind === "matmul") return { product: value, scale: value.alpha, softCap: 0 };
  if (depth === 0) return undefined;
  const from = (
    source: Value,
    change: (inner: Scores) => Partial<Scores> | undefined,
  ): Scores | undefined => {
    const inner = scoresIn(source, depth - 1);
    const changes = inner && change(inner);
    return inner && changes && { ...inner, ...changes };
  };
  const source = regrouped(value) ?? floatSource(value);
  if (source) {
    const follow = value.kind === "relabel" ? relabel : reshape;
    return from(source, ({ mask }) => ({
      mask: mask && follow(cast(mask, value.type), value.shape),
    }));
  }
  const [factor, rest] = scaled(value);
  if (rest !== value && factor > 0) {
    return from(rest, ({ scale, softCap, mask }) => ({
      scale: scale * factor,
      softCap: softCap * factor,
      mask: mask && times(mask, factor),
    }));
  }
  const [uncapped] = argumentsOf(value, "tanh");
  if (uncapped)
    return from(uncapped, ({ mask, softCap }) => (mask || softCap ? undefined : { softCap: 1 }));
  const [condition, whenTrue, whenFalse] = argumentsOf(value, "where");
  if (condition && whenTrue && whenFalse && (isHiding(whenTrue) || isHiding(whenFalse))) {
    const kept = isHiding(whenFalse) ? whenTrue : whenFalse;
    return from(kept, ({ mask = literal(0, value.type) }) => ({
      mask: apply(
        "where",
        condition,
        ...[whenTrue, whenFalse].map((side) => (side === kept ? mask : side)),
      ),
    }));
  }
  return eitherWay(value, "add", (inner, addend) =>
    from(inner, ({ mask }) => ({ mask: plus(addend, mask) })),
  );
}

/** The input of the softmax that the weights come from. */
function beforeSoftmax(weights: Value): Value | undefined {
  if (weights.kind === "softmax") return weights.log ? undefined : weights.inputs.x;
  // PyTorch turns the NaN of a wholly masked row into zeros, as the kernel does.
  const [condition, zero, guarded] = argumentsOf(weights, "where");
  if (guarded && numberIn(zero) === 0 && argumentsOf(condition, "isNan")[0] === guarded) {
    return beforeSoftmax(guarded);
  }
  const source = regrouped(weights) ?? floatSource(weights);
  return source && beforeSoftmax(source);
}

/** Takes out a positive number that was multiplied in before any views. */
function unscaled(value: Value): [coefficient: number, rest: Value] {
  if (isView(value)) {
    const [coefficient, rest] = unscaled(value.inputs.x);
    return [coefficient, mapInputs(value, () => rest)];
  }
  const [coefficient, rest] = scaled(value);
  return coefficient > 0 ? [coefficient, rest] : [1, value];
}

/** The batch and the heads. Where an exporter has joined them, the queries' source still has both. */
function batchAndHeads(q: Value): Shape {
  const source = regrouped(q);
  const [batch = 1, ...heads] = (q.shape.length === 3 && source ? source : q).shape.slice(0, -2);
  return [batch, product(heads)];
}

export const speltOutAttention =
  (hasKernel: HasKernel): Pattern =>
  (value, around) => {
    if (value.kind !== "matmul" || value.alpha !== 1 || !around.isPrivate(value.inputs.a)) return;
    const softmaxInput = beforeSoftmax(value.inputs.a);
    const scores = softmaxInput && scoresIn(softmaxInput);
    if (!scores || scores.scale <= 0) return undefined;
    const [[queryScale, queries], [keyScale, keys]] = [
      unscaled(scores.product.inputs.a),
      unscaled(scores.product.inputs.b),
    ];
    const outer = batchAndHeads(queries);
    const asHeads = (x: Value, batch: Shape): Value => {
      const matrix = x.shape.slice(-2);
      return cast(
        reshape(expand(x, [...batch.slice(0, -2), ...matrix]), [...outer, ...matrix]),
        value.type,
      );
    };
    const fused = attention(
      {
        q: asHeads(queries, queries.shape),
        k: moveAxis(asHeads(keys, queries.shape), 2, 3),
        v: asHeads(value.inputs.b, value.shape),
        mask: scores.mask && asHeads(scores.mask, scores.mask.shape),
      },
      { scale: scores.scale * queryScale * keyScale, softCap: scores.softCap },
    );
    const isWhole = scores.product.type === value.type && hasKernel(fused);
    return isWhole ? reshape(fused, value.shape) : undefined;
  };
