import { type ConvProblem, convOutputSize, convSchema } from "@kernelpick/problem-key";
import type { Operand, Work } from "../../family.js";
import { storageBytes, storageOf } from "../../storage.js";
import { packedFilters, productOf } from "./geometry.js";
import { trimmedProduct } from "./implicit/extents.js";

export function convOperands(problem: ConvProblem): Operand[] {
  const { batch, channels, height, width, filters, groups, kernel, kernelWidth } = problem;
  const type = storageOf(problem.type);
  const [rows, columns] = convOutputSize(problem);
  const outputs = batch * filters * rows * columns;
  const stored =
    problem.weightLayout === "packed"
      ? Math.ceil(filters / packedFilters) * packedFilters
      : filters;
  const read = (name: string, length: number): Operand => ({ name, type, length, access: "read" });
  return [
    read("input", batch * channels * height * width),
    read("weights", (stored * kernel * kernelWidth * channels) / groups),
    { name: "output", type, length: outputs, access: "write" },
    ...(problem.bias ? [read("bias", filters)] : []),
    ...(problem.residual ? [read("residual", outputs)] : []),
  ];
}

export function convWork(problem: ConvProblem): Work {
  const { kernel, kernelWidth, stride, strideWidth, transposed } = problem;
  // A stride that is longer than the kernel steps over part of the input.
  const seen = transposed
    ? 1
    : Math.min(1, kernel / stride) * Math.min(1, kernelWidth / strideWidth);
  const summed = transposed ? 1 : trimmedProduct(problem).k / productOf(problem).k;
  const bytes = convOperands(problem).map(
    ({ name, type, length }) =>
      length * storageBytes[type] * (name === "input" ? seen : name === "weights" ? summed : 1),
  );
  return {
    flops: (convSchema.flops(problem) ?? 0) * summed,
    bytes: bytes.reduce((sum, part) => sum + part),
  };
}
