import type { Operation } from "./operation.js";

type Products = Record<"matmul" | "gemm", Operation>;

/** Adds the scales of 8-bit factors, which the bundle for WebGPU alone has no use for. */
export function withFactorScales({ gemm, matmul }: Products): Products {
  const extended = (operation: Operation, scaleA: string, scaleB: string): Operation => ({
    ...operation,
    labels: { ...operation.labels, scaleA, scaleB },
    setsField: (name, value) => name === "scales" && typeof value === "string",
  });
  // In a row-major product the scales change places with their factors.
  return { gemm: extended(gemm, "scaleA", "scaleB"), matmul: extended(matmul, "scaleB", "scaleA") };
}
