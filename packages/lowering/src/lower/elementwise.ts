/* Operators that compute each element by itself. */
import type { TermFunction } from "@kernelpick/problem-key";
import { type Argument, apply, cast, literal, over, plus, times } from "../graph/formulas.js";
import type { Value } from "../graph/value.js";
import { isFloat } from "../tensor-type.js";
import { inMicrosoftDomain, type Lowering, type Lowerings, type Node, operator } from "./node.js";

// biome-ignore format: a table
const functions: Readonly<Record<string, TermFunction>> = {
  Abs: "abs", Ceil: "ceil", Cos: "cos", Erf: "erf", Exp: "exp", Floor: "floor",
  HardSwish: "hardSwish", IsNaN: "isNan", Log: "log", Mish: "mish", Neg: "neg", Not: "not",
  Reciprocal: "reciprocal", Relu: "relu", Round: "round", Sigmoid: "sigmoid", Sign: "sign",
  Sin: "sin", Softplus: "softplus", Sqrt: "sqrt", Tan: "tan", Tanh: "tanh",
  Add: "add", Sub: "sub", Mul: "mul", Div: "div", And: "and", Or: "or", Xor: "xor", Where: "where",
  Equal: "eq", Less: "lt", LessOrEqual: "le", Greater: "gt", GreaterOrEqual: "ge",
};

const folded = (node: Node, name: TermFunction): Value =>
  node.inputs.reduce((left, right) => apply(name, left, right));

const unary = (attributes: string, lower: (x: Value, node: Node) => Value): Lowering =>
  operator(attributes, (node) => lower(node.input(0), node));

function power(x: Value, node: Node): Value {
  const exponent = node.input(1);
  const isPlain = exponent.kind === "literal" && exponent.shape.every((extent) => extent === 1);
  if (isPlain && exponent.shape.length <= x.shape.length) {
    if (exponent.value === 2) return times(x, x);
    if (exponent.value === 3) return times(times(x, x), x);
  }
  if (exponent.type === x.type) return apply("pow", x, exponent);
  const common = isFloat(x.type) || isFloat(exponent.type) ? "f32" : x.type;
  return cast(apply("pow", cast(x, common), cast(exponent, common)), x.type);
}

function clip(x: Value, node: Node): Value {
  const bound = (index: number, name: string): Argument | undefined =>
    node.optional(index) ?? (node.attributes.has(name) ? node.attributes.number(name) : undefined);
  const [low, high] = [bound(1, "min"), bound(2, "max")];
  if (low !== undefined && high !== undefined) return apply("clip", x, low, high);
  if (low !== undefined) return apply("max", x, low);
  return high === undefined ? x : apply("min", x, high);
}

function isInfinite(x: Value, { attributes }: Node): Value {
  const [up, down] = ["detect_positive", "detect_negative"].map((name) =>
    attributes.flag(name, true),
  );
  if (!up && !down) return literal(0, "bool", x.shape);
  return up && down
    ? apply("isInf", x)
    : apply("and", apply("isInf", x), apply(up ? "gt" : "lt", x, 0));
}

/**
 * Exporters spell atan2 as the Atan of a quotient, and it is 0 at the origin. A phase meets that
 * case wherever our FFT gives an exact zero, and a less accurate one gives noise.
 */
function arctangent(x: Value): Value {
  const angle = apply("atan", x);
  if (x.kind !== "apply" || x.name !== "div") return angle;
  const isOrigin = apply("and", ...x.inputs.map((part) => apply("eq", part, 0)));
  return apply("where", isOrigin, 0, angle);
}

const leaky = (x: Value, slope: Argument): Value =>
  apply("where", apply("lt", x, 0), times(x, slope), x);

const swish = (x: Value, alpha: number): Value => times(x, apply("sigmoid", times(x, alpha)));

function dropout(node: Node): Value[] {
  if (node.number(2, 0) !== 0 && node.number(1, 0.5) !== 0) node.refuse("training_mode");
  const x = node.input(0);
  return node.wants(1) ? [x, literal(1, node.type(1), x.shape)] : [x];
}

const castToOutput = (x: Value, node: Node): Value => cast(x, node.writtenType());

export const elementwiseLowerings: Lowerings = {
  ...Object.fromEntries(
    Object.entries(functions).map(([name, each]) => [
      name,
      operator("", (node) => apply(each, ...node.inputs)),
    ]),
  ),
  Max: operator("", (node) => folded(node, "max")),
  Min: operator("", (node) => folded(node, "min")),
  Sum: operator("", (node) => folded(node, "add")),
  Mean: operator("", (node) => over(folded(node, "add"), node.inputs.length)),
  Mod: operator("fmod", (node) => folded(node, node.attributes.flag("fmod") ? "fmod" : "mod")),
  Pow: unary("", power),
  Atan: unary("", arctangent),
  Clip: unary("min max", clip),
  IsInf: unary("detect_negative detect_positive", isInfinite),
  Elu: unary("alpha", (x, node) => apply("elu", x, node.attributes.number("alpha", 1))),
  Selu: unary("alpha gamma", (x, { attributes }) =>
    times(
      apply("elu", x, attributes.number("alpha", 1.6732632)),
      attributes.number("gamma", 1.050701),
    ),
  ),
  LeakyRelu: unary("alpha", (x, node) => leaky(x, node.attributes.number("alpha", 0.01))),
  PRelu: unary("", (x, node) => leaky(x, node.input(1))),
  HardSigmoid: unary("alpha beta", (x, { attributes }) =>
    apply(
      "clip",
      plus(times(x, attributes.number("alpha", 0.2)), attributes.number("beta", 0.5)),
      0,
      1,
    ),
  ),
  Swish: unary("alpha", (x, node) => swish(x, node.attributes.number("alpha", 1))),
  Gelu: unary("approximate", (x, node) =>
    apply(node.choice("approximate", { none: "gelu", tanh: "geluTanh" } as const, "none"), x),
  ),
  // The last two concern only 8-bit floats, which are refused as types.
  Cast: unary("to saturate round_mode", castToOutput),
  CastLike: unary("saturate round_mode", castToOutput),
  Dropout: operator("ratio seed", dropout),
  ...inMicrosoftDomain({
    Gelu: unary("", (x) => apply("gelu", x)),
    BiasGelu: unary("", (x, node) => apply("gelu", plus(x, node.input(1)))),
    FastGelu: unary("", (x, node) => apply("geluTanh", plus(x, node.optional(1)))),
    QuickGelu: unary("alpha", (x, node) => swish(x, node.attributes.number("alpha", 1.702))),
  }),
};
