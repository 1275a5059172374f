import { type ElementType, fft, gemm, type Problem, topk } from "@kernelpick/problem-key";
import type { DataType, Extent, Operand, ProductWork, Work } from "@kernelpick/shape-inference";
import { shortestDecimal } from "@kernelpick/shape-inference/stepwise";
import { WorkloadError } from "../workload-error.js";

const elementTypes: Partial<Record<DataType, ElementType>> = {
  FLOAT: "f32",
  FLOAT16: "f16",
  BFLOAT16: "bf16",
  DOUBLE: "f64",
  FLOAT8E4M3FN: "f8",
  FLOAT8E4M3FNUZ: "f8",
  FLOAT8E5M2: "bf8",
  FLOAT8E5M2FNUZ: "bf8",
  INT8: "i8",
  UINT8: "u8",
  INT32: "i32",
  INT64: "i64",
};

function elementType(dtype: DataType | undefined): ElementType {
  const type = dtype && elementTypes[dtype];
  if (type) return type;
  throw new WorkloadError(dtype ? `no problem has the type ${dtype}` : "its type is unknown");
}

function size(extent: Extent = 1): number {
  if (typeof extent === "number") return extent;
  throw new WorkloadError("its size is not known until the model runs");
}

function weightType({ dtype, blocks }: Operand): ElementType {
  if (!blocks) return elementType(dtype);
  if (blocks.bits === 4 || blocks.bits === 8) return `q${blocks.bits}`;
  throw new WorkloadError(`no problem has ${blocks.bits}-bit weights`);
}

/** A row-major product is the column-major one with its operands swapped: A is the right one. */
function toGemm(work: ProductWork): Problem {
  const { left, right } = work;
  if (work.opaque) throw new WorkloadError(`no problem has ${work.note ?? "its format"}`);
  return gemm({
    m: size(work.columns),
    n: size(work.rows),
    k: size(work.depth),
    batch: size(work.batch),
    type: elementType(left.dtype),
    typeA: weightType(right),
    typeC: elementType(work.resultType ?? left.dtype),
    transA: right.transposed ? "T" : "N",
    transB: left.transposed ? "T" : "N",
    strideA: right.shared ? 0 : undefined,
    strideB: left.shared ? 0 : undefined,
    alpha: shortestDecimal(work.alpha ?? 1),
    beta: shortestDecimal(work.beta ?? 0),
    bias: work.bias,
    blockSize: right.blocks?.size,
    zeroPoints: right.blocks?.zeroPoints,
  });
}

/** The problem that a piece of work is, and how often one run of its node calls it. */
export function toProblem(work: Work): { problem: Problem; calls: number; note?: string } {
  switch (work.kind) {
    case "product":
      return { problem: toGemm(work), calls: size(work.repeats), note: work.note };
    case "fourier": {
      const problem = fft({
        n: size(work.length),
        batch: size(work.batch),
        kind: work.real ? (work.inverse ? "c2r" : "r2c") : "c2c",
        direction: work.inverse ? "inverse" : "forward",
        type: elementType(work.dtype),
      });
      return { problem, calls: 1, note: work.note };
    }
    case "selection": {
      const problem = topk({
        rows: size(work.rows),
        n: size(work.length),
        inner: size(work.inner),
        k: size(work.k),
        largest: work.largest,
        type: elementType(work.dtype),
      });
      return { problem, calls: 1 };
    }
  }
}
