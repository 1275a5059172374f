/* Products with constant weights, whose columns can be cut apart and joined in any order. */
import { tensorTypeBits } from "@kernelpick/problem-key";
import { type Extent, entry, product, sum } from "../extents.js";
import { literal } from "../graph/formulas.js";
import { isProduct, make, type Product, type Value } from "../graph/value.js";

/** The inputs that have an entry for each column, and those that belong to the left factor. */
export const weightRoles = ["b", "scales", "zeroPoints", "bias"];
export const sharedRoles = ["a", "zero", "scale"];

const inputOf = ({ inputs }: Product, role: string): Value | undefined =>
  (inputs as Readonly<Record<string, Value | undefined>>)[role];

export const agree = (a: Product, b: Product, roles: readonly string[]): boolean =>
  roles.every((role) => inputOf(a, role) === inputOf(b, role));

export const isProjection = (value: Value): value is Product =>
  isProduct(value) &&
  value.inputs.b.shape.length === 2 &&
  !value.activation &&
  !value.isConstant &&
  weightRoles.every((role) => inputOf(value, role)?.isConstant ?? true);

/** Equal for the products that can be joined. */
export function formOf(value: Product): string {
  const settings =
    value.kind === "matmul"
      ? [value.alpha]
      : value.kind === "blockMatmul"
        ? [value.bits, value.blockSize]
        : [];
  return `${[value.kind, value.type, value.inputs.b.type, !inputOf(value, "zeroPoints"), ...settings]}`;
}

/** Whether the weights of all would fit one operand. */
export function fitTogether(all: readonly Product[], maxOperandBytes: number): boolean {
  const bits = all.map(({ inputs: { b } }) => product([...b.shape, tensorTypeBits[b.type]]));
  return Number(sum(bits)) / 8 <= maxOperandBytes;
}

/**
 * `first` with `width` columns, which are taken from those of the alike `sources`. `arrange` is given each kind of
 * their weights in turn, with the axis along which those have an entry for each column.
 */
export function rearranged(
  first: Product,
  sources: readonly Product[],
  width: Extent,
  arrange: (parts: Value[], axis: number) => Value,
): Product {
  const weights = weightRoles
    .filter((role) => sources.some((each) => inputOf(each, role)))
    .map((role) => {
      const parts = sources.map(
        (each) => inputOf(each, role) ?? literal(0, first.type, each.shape.slice(-1)),
      );
      const axis = first.kind === "blockMatmul" ? 0 : entry(parts, 0).shape.length - 1;
      return [role, arrange(parts, axis)];
    });
  const inputs = { ...first.inputs, ...Object.fromEntries(weights) };
  return make({ ...first, shape: first.shape.with(-1, width), inputs }) as Product;
}
