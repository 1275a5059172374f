/* What a product or a convolution can do to its result before it stores that. */
import { entry, isSame, product } from "../extents.js";
import { castSource, flattened, literal, plus, times } from "../graph/formulas.js";
import type { Pattern, Surroundings } from "../graph/rewrite.js";
import { type Activation, isProduct, make, type Product, type Value } from "../graph/value.js";
import { alongAxis, expand, reshape } from "../graph/views.js";
import type { HasKernel } from "../kinds.js";
import { eitherWay, numberIn, unexpanded, vectorAlong } from "./match.js";

type Producer = Product | Value<"conv">;

/** The kernel whose result a value is, if nothing else needs that and no activation ends it. */
function openProducer(value: Value, around: Surroundings): Producer | undefined {
  if (!around.isPrivate(value)) return undefined;
  if (value.kind === "reshape") return openProducer(value.inputs.x, around);
  return (isProduct(value) || value.kind === "conv") && !value.activation ? value : undefined;
}

function withInputs(producer: Producer, inputs: Record<string, Value | undefined>): Value {
  return make({ ...producer, inputs: { ...producer.inputs, ...inputs } } as Producer);
}

/** The vector that a value has for the channels or columns of the producer behind `result`. */
function perChannel(producer: Producer, result: Value, value: Value): Value | undefined {
  if (producer.kind === "conv") return producer === result ? vectorAlong(value, 1) : undefined;
  return isSame(entry(producer.shape, -1), entry(result.shape, -1))
    ? vectorAlong(value, -1)
    : undefined;
}

/** Folds a scale for each channel, as batch normalisation has, into a convolution's weights. */
export const channelScales: Pattern = (value, around) =>
  eitherWay(value, "mul", (result, other) => {
    const conv = openProducer(result, around);
    const scale = conv?.kind === "conv" ? perChannel(conv, result, other) : undefined;
    if (conv?.kind !== "conv" || !scale?.isConstant || (conv.transposed && conv.groups > 1)) return;
    const { weights, bias } = conv.inputs;
    if (!weights.isConstant) return undefined;
    const scaled = times(weights, alongAxis(scale, Number(conv.transposed), weights.shape.length));
    return withInputs(conv, { weights: scaled, bias: bias && times(bias, scale) });
  });

/** Takes in the scales that turn a product of integers back into floats. */
export const rescaling =
  (hasKernel: HasKernel): Pattern =>
  (value, around) =>
    eitherWay(value, "mul", (floats, factor) => {
      const sums = around.isPrivate(floats) ? castSource(floats) : undefined;
      if (sums?.kind !== "integerMatmul" || sums.type !== "i32" || sums.inputs.bias) return;
      if (!around.isPrivate(sums)) return undefined;
      const split = (ofInput: Value, ofWeights: Value): Value | undefined => {
        const scale =
          ofInput.kind === "literal" ? literal(ofInput.value, value.type) : unexpanded(ofInput);
        const isRow = product(ofWeights.shape.slice(0, -1)) === 1 && ofWeights.isConstant;
        if (!isRow || product(scale.shape) !== 1) return undefined;
        const scales = expand(flattened(ofWeights), value.shape.slice(-1));
        return make({
          ...sums,
          type: value.type,
          inputs: { ...sums.inputs, scale: reshape(scale, []), scales },
        });
      };
      const small = unexpanded(factor);
      const fused = eitherWay(small.kind === "reshape" ? small.inputs.x : small, "mul", split);
      const isAlongColumns = product(small.shape.slice(0, -1)) === 1;
      return fused && isAlongColumns && hasKernel(fused) ? fused : undefined;
    });

export const biases =
  (hasKernel: HasKernel): Pattern =>
  (value, around) =>
    eitherWay(value, "add", (result, other) => {
      const producer = openProducer(result, around);
      const bias = producer && perChannel(producer, result, other);
      const fused =
        producer && bias?.isConstant
          ? withInputs(producer, { bias: plus(bias, producer.inputs.bias) })
          : undefined;
      return fused && hasKernel(fused) ? reshape(fused, value.shape) : undefined;
    });

export const convolutionResiduals =
  (hasKernel: HasKernel): Pattern =>
  (value, around) =>
    eitherWay(value, "add", (conv, residual) => {
      if (conv.kind !== "conv" || conv.inputs.residual || !openProducer(conv, around)) return;
      const fused = withInputs(conv, { residual });
      return residual.kind !== "expand" && residual !== conv && hasKernel(fused)
        ? fused
        : undefined;
    });

const plainActivations = ["relu", "gelu", "geluTanh", "silu", "hardSwish"] as const;

function activationOf({ name, inputs }: Value<"apply">): Activation | undefined {
  const plain = plainActivations.find((each) => each === name);
  if (plain) return { name: plain };
  const [low = Number.NaN, high = Number.NaN] = inputs.slice(1).map(numberIn);
  const isBounded = name === "clip" && Number.isFinite(high - low) && low <= high;
  return isBounded ? { name, bounds: [low, high] } : undefined;
}

export const finalActivations =
  (hasKernel: HasKernel): Pattern =>
  (value, around) => {
    if (value.kind !== "apply") return undefined;
    const [activation, producer] = [
      activationOf(value),
      openProducer(entry(value.inputs, 0), around),
    ];
    if (!activation || !producer || (activation.bounds && producer.kind !== "conv"))
      return undefined;
    const fused = make({ ...producer, activation });
    return hasKernel(fused) ? reshape(fused, value.shape) : undefined;
  };
