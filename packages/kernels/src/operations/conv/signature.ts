import { always, and, equal, multipleOf, type Predicate, satisfies } from "@kernelpick/predicates";
import type { ConvProblem } from "@kernelpick/problem-key";
import { storageBytes, storageOf } from "../../storage.js";
import { derivedSizes, packedFilters } from "./geometry.js";

const compiledFields = [
  "type",
  "layout",
  "outputLayout",
  "weightLayout",
  "kernel",
  "kernelWidth",
  "transposed",
  "bias",
  "residual",
  "activation",
] as const;

/** What every convolution kernel compiles in. */
export type Signature = Pick<ConvProblem, (typeof compiledFields)[number]>;

export function signatureOf(problem: ConvProblem): Signature {
  const { type, layout, outputLayout, weightLayout, kernel, kernelWidth } = problem;
  const { transposed, bias, residual, activation } = problem;
  return {
    type,
    layout,
    outputLayout,
    weightLayout,
    kernel,
    kernelWidth,
    transposed,
    bias,
    residual,
    activation,
  };
}

/** Kernels index their operands with 32 bits, and need room to add a tile to an index. */
export const mostElements = 2 ** 30;

export function matchesSignature(signature: Signature): Predicate {
  const { outputHeight, outputWidth } = derivedSizes(signature);
  const lengths = [
    "batch * channels * height * width",
    `batch * filters * (${outputHeight}) * (${outputWidth})`,
    `${signature.weightLayout === "packed" ? `ceil(filters / ${packedFilters}) * ${packedFilters}` : "filters"} * kernel * kernelWidth * channels / groups`,
  ];
  const bytes = storageBytes[storageOf(signature.type)];
  return and(
    ...compiledFields.map((field) => equal(field, signature[field])),
    satisfies(
      `max(${lengths.join(", ")}) <= min(${mostElements}, device.limits.bindingBytes / ${bytes})`,
    ),
  );
}

/** That an expression over the problem's fields is a multiple of a vector's length. */
export function inVectors(extent: string, vector: number): Predicate {
  return vector > 1 ? multipleOf(extent, vector) : always;
}

/** The longest vector, up to `most`, that divides an extent. */
export function vectorIn(extent: number, most: number): number {
  return Math.min(most, extent & -extent);
}
