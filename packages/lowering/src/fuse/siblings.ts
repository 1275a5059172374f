/* Products of one input with several weights, such as Q, K and V, as one wider product. */
import { tensorTypeBits } from "@kernelpick/problem-key";
import { entry, product, sum } from "../extents.js";
import { literal } from "../graph/formulas.js";
import type { Pattern } from "../graph/rewrite.js";
import { inputsOf, make, type Value } from "../graph/value.js";
import { concat, split } from "../graph/views.js";

type Product = Value<"matmul" | "blockMatmul">;

const isProjection = (value: Value): value is Product =>
  (value.kind === "matmul" || value.kind === "blockMatmul") &&
  value.inputs.b.shape.length === 2 &&
  !value.activation &&
  inputsOf(value).every((input) => input.isConstant === (input !== value.inputs.a));

/** Equal for the products that can be joined. */
const formOf = (value: Product): string =>
  value.kind === "matmul"
    ? `${value.alpha}`
    : `${value.bits} ${value.blockSize} ${!value.inputs.zeroPoints}`;

const weightsOf = ({ inputs: { a: _, ...weights } }: Product): Record<string, Value | undefined> =>
  weights;

function haveSameWeights(a: Product, b: Product): boolean {
  const [first, second] = [weightsOf(a), weightsOf(b)];
  return Object.keys({ ...first, ...second }).every((role) => first[role] === second[role]);
}

function joined(first: Product, siblings: readonly Product[]): Value[] {
  const widths = siblings.map(({ shape }) => entry(shape, -1));
  const roles = new Set(
    siblings.flatMap((each) =>
      Object.entries(weightsOf(each)).flatMap(([role, is]) => (is ? role : [])),
    ),
  );
  const weights = [...roles].map((role) => {
    const parts = siblings.map(
      (each, at) => weightsOf(each)[role] ?? literal(0, first.type, [entry(widths, at)]),
    );
    return [role, concat(parts, first.kind === "matmul" ? -1 : 0)];
  });
  const inputs = { a: first.inputs.a, ...Object.fromEntries(weights) };
  return split(make({ ...first, shape: first.shape.with(-1, sum(widths)), inputs }), -1, widths);
}

export function siblings(maxOperandBytes: number): Pattern {
  const made = new Map<Product, Value>();
  return (value, around) => {
    if (!isProjection(value)) return undefined;
    const all = around
      .users(value.inputs.a)
      .filter(isProjection)
      .filter((each) => formOf(each) === formOf(value));
    const own = all.find((each) => haveSameWeights(each, value));
    const elements = sum(all.map(({ inputs }) => product(inputs.b.shape)));
    if (
      !own ||
      all.length < 2 ||
      (Number(elements) * tensorTypeBits[value.inputs.b.type]) / 8 > maxOperandBytes
    )
      return;
    if (!made.has(own))
      for (const [at, part] of joined(value, all).entries()) made.set(entry(all, at), part);
    return made.get(own);
  };
}
