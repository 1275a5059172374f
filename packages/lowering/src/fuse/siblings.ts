/* Products of one input with several weights, such as Q, K and V, as one wider product. */
import { tensorTypeBits } from "@kernelpick/problem-key";
import { entry, product, sum } from "../extents.js";
import { literal } from "../graph/formulas.js";
import type { Pattern } from "../graph/rewrite.js";
import { isProduct, make, type Product, type Value } from "../graph/value.js";
import { concat, split } from "../graph/views.js";

/** The inputs that have an entry for each column, and those that belong to the left factor. */
const weightRoles = ["b", "scales", "zeroPoints", "bias"];
const sharedRoles = ["a", "zero", "scale"];

const inputOf = ({ inputs }: Product, role: string): Value | undefined =>
  (inputs as Readonly<Record<string, Value | undefined>>)[role];

const agree = (a: Product, b: Product, roles: readonly string[]): boolean =>
  roles.every((role) => inputOf(a, role) === inputOf(b, role));

const isProjection = (value: Value): value is Product =>
  isProduct(value) &&
  value.inputs.b.shape.length === 2 &&
  !value.activation &&
  !value.isConstant &&
  weightRoles.every((role) => inputOf(value, role)?.isConstant ?? true);

/** Equal for the products that can be joined. */
function formOf(value: Product): string {
  const settings =
    value.kind === "matmul"
      ? [value.alpha]
      : value.kind === "blockMatmul"
        ? [value.bits, value.blockSize]
        : [];
  return `${[value.kind, value.type, value.inputs.b.type, !inputOf(value, "zeroPoints"), ...settings]}`;
}

function joined(first: Product, siblings: readonly Product[]): Value[] {
  const widths = siblings.map(({ shape }) => entry(shape, -1));
  const weights = weightRoles
    .filter((role) => siblings.some((each) => inputOf(each, role)))
    .map((role) => {
      const parts = siblings.map(
        (each, at) => inputOf(each, role) ?? literal(0, first.type, [entry(widths, at)]),
      );
      return [role, concat(parts, first.kind === "blockMatmul" ? 0 : -1)];
    });
  const inputs = { ...first.inputs, ...Object.fromEntries(weights) };
  return split(make({ ...first, shape: first.shape.with(-1, sum(widths)), inputs }), -1, widths);
}

export function siblings(maxOperandBytes: number): Pattern {
  const made = new Map<Product, Value>();
  return (value, around) => {
    if (!isProjection(value)) return undefined;
    const alike = around
      .users(value.inputs.a)
      .filter(isProjection)
      .filter((each) => formOf(each) === formOf(value));
    // The users are as they were before this pass, so it is by its weights that a product is known.
    const [own, twin] = alike.filter((each) => agree(each, value, weightRoles));
    const all = own && !twin ? alike.filter((each) => agree(each, own, sharedRoles)) : [];
    const elements = Number(sum(all.map(({ inputs }) => product(inputs.b.shape))));
    if (
      !own ||
      all.length < 2 ||
      (elements * tensorTypeBits[value.inputs.b.type]) / 8 > maxOperandBytes
    )
      return;
    if (!made.has(own))
      for (const [at, part] of joined(value, all).entries()) made.set(entry(all, at), part);
    return made.get(own);
  };
}
