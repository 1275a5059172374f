import { and, multipleOf, type Predicate } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import {
  buffer,
  type IndexType,
  type Parameter,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "./signature.js";

/** A or B, seen as a matrix with a k axis and an outer one, so that one piece of code reads both. */
export interface Input {
  readonly name: "a" | "b";
  /** Ends the names of what belongs to this input, as in `strideA`. */
  readonly suffix: "A" | "B";
  readonly outer: "m" | "n";
  /** Whether neighbours in memory are neighbours along k. */
  readonly alongK: boolean;
  /** The problem's fields that lay it out. */
  readonly contiguous: "m" | "n" | "k";
  readonly lines: "m" | "n" | "k";
  readonly leading: "lda" | "ldb";
  readonly stride: "strideA" | "strideB";
}

/** An input that runs along its outer axis, and the same one running along k. */
function bothWays(input: Omit<Input, "alongK" | "contiguous" | "lines">): readonly [Input, Input] {
  return [
    { ...input, alongK: false, contiguous: input.outer, lines: "k" },
    { ...input, alongK: true, contiguous: "k", lines: input.outer },
  ];
}

const [plainA, transposedA] = bothWays({
  name: "a",
  suffix: "A",
  leading: "lda",
  stride: "strideA",
  outer: "m",
});
const [transposedB, plainB] = bothWays({
  name: "b",
  suffix: "B",
  leading: "ldb",
  stride: "strideB",
  outer: "n",
});

export function inputsOf(layout: Pick<Signature, "transA" | "transB">): readonly [Input, Input] {
  return [
    layout.transA === "N" ? plainA : transposedA,
    layout.transB === "N" ? plainB : transposedB,
  ];
}

/** The elements in one load of each input. */
export type Vectors = { readonly vectorA: number; readonly vectorB: number };

/** The elements in one load of an input, as a kernel's parameters have it. */
export function vectorFor({ suffix }: Input, { vectorA, vectorB }: Vectors): number {
  return suffix === "A" ? vectorA : vectorB;
}

/** The most elements, within 16 bytes, that one aligned load can take anywhere in the input. */
export function widestVector(input: Input, problem: GemmProblem): number {
  const sizes = [problem[input.contiguous], problem[input.leading], problem[input.stride]];
  let vector = 16 / elementBytes(problem.type);
  while (sizes.some((size) => size % vector !== 0)) vector /= 2;
  return vector;
}

export function allowsVector(input: Input, vector: number): Predicate {
  const fields = vector > 1 ? [input.contiguous, input.leading, input.stride] : [];
  return and(...fields.map((field) => multipleOf(field, vector)));
}

/** Where a kernel finds a batch of matrices, as a buffer's name and two expressions. */
export interface Placement {
  readonly buffer: string;
  readonly leading: string;
  readonly stride: string;
}

export function inputParameters(
  { name, leading, stride }: Input,
  index: IndexType,
  placement?: Placement,
): Parameter[] {
  return [
    buffer("const Input*", name, placement?.buffer),
    scalar(index, leading, placement?.leading),
    scalar("long long", stride, placement?.stride),
  ];
}
