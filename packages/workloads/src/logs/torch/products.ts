/** PyTorch's matrix products, as the GEMMs that it hands to a BLAS library. */
import { type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { WorkloadError } from "../../workload-error.js";
import type { Call } from "../log-format.js";
import { type FactorScales, scaledCall } from "../scales.js";
import { elementType, type OperatorCall, product, type TracedTensor } from "./operator-call.js";

export type Reader = (call: OperatorCall) => Call;

/** How a matrix, or a batch of them, is read in place. PyTorch copies one that cannot be. */
function placement(name: "A" | "B", { shape, strides }: TracedTensor): Fields {
  const [rows = 1, columns = 1] = shape.slice(-2);
  const [rowStride = 0, columnStride = 0] = strides.slice(-2);
  const isRowMajor = (columnStride === 1 || columns === 1) && (rowStride >= columns || rows === 1);
  const isColumnMajor = rowStride === 1 && columnStride >= rows;
  if (!isRowMajor && !isColumnMajor) return {};
  const isTransposed = isColumnMajor && (!isRowMajor || (columns === 1 && columnStride > 1));
  return {
    [`trans${name}`]: isTransposed ? "T" : "N",
    [`ld${name.toLowerCase()}`]: isTransposed ? columnStride : rowStride,
    [`stride${name}`]: shape.length === 3 ? strides[0] : undefined,
  };
}

function productOf(
  left: TracedTensor,
  right: TracedTensor,
  more: Fields = {},
): { problem: GemmProblem; count: number } {
  const [[m, k], [depth, n]] = [left.shape.slice(-2), right.shape.slice(-2)];
  if (k !== depth) throw new WorkloadError(`${m} x ${k} cannot be multiplied by ${depth} x ${n}`);
  const problem = gemm({
    order: "row",
    m,
    n,
    k,
    batch: product(left.shape.slice(0, -2)),
    type: elementType(left),
    typeB: elementType(right),
    ...placement("A", left),
    ...placement("B", right),
    ...more,
  });
  return { problem, count: 1 };
}

const matrices = (call: OperatorCall, first: number): [TracedTensor, TracedTensor] => [
  call.tensor(first, [2, 3]),
  call.tensor(first + 1, [2, 3]),
];

/** A vector that is added to every row is a bias. Anything else is copied into the result first. */
function addend(call: OperatorCall, columns: number | undefined): Fields {
  const { shape } = call.tensor(0);
  const beta = call.number(3, 1);
  const isBias = beta === 1 && shape.length === 1 && shape[0] === columns;
  return isBias ? { bias: true } : { beta };
}

function added(call: OperatorCall, more: Fields = {}): Call {
  const [left, right] = matrices(call, 1);
  const columns = left.shape.length === 2 ? right.shape[1] : undefined;
  return productOf(left, right, { ...addend(call, columns), ...more });
}

function addmv(call: OperatorCall): Call {
  const [matrix, vector] = [call.tensor(1, [2]), call.tensor(2, [1])];
  const row = { ...vector, shape: [1, ...vector.shape], strides: [1, ...vector.strides] };
  return productOf(row, transposed(matrix), { beta: call.number(3, 1) });
}

function transposed({ shape, strides, type }: TracedTensor): TracedTensor {
  return { shape: shape.toReversed(), strides: strides.toReversed(), type };
}

/** All but the last axis as rows. */
function folded({ shape, type }: TracedTensor): TracedTensor {
  const width = shape.at(-1) ?? 1;
  return { shape: [product(shape.slice(0, -1)), width], strides: [width, 1], type };
}

/** By their numbers in `c10::ScalarType`. */
const scalarTypes: Readonly<Record<number, string>> = {
  5: "f16",
  6: "f32",
  15: "bf16",
  23: "bf8",
  24: "f8",
  25: "bf8",
  26: "f8",
};

/** `at` says where the bias and the result's type stand among the arguments. */
function scaled(
  call: OperatorCall,
  [ofLeft, ofRight]: FactorScales,
  at: Record<"bias" | "result", number>,
): Call {
  const { problem } = productOf(...matrices(call, 0), {
    typeC: scalarTypes[call.number(at.result, -1)],
    bias: call.optionalTensor(at.bias) !== undefined,
  });
  // A row-major product's right factor is the problem's A.
  return scaledCall(problem, [ofRight, ofLeft], 1);
}

/** What shares a scale in a factor of so many lines, by the type and the number of its scales. */
function scalesByCount(scales: TracedTensor, lines: number, depth: number): string {
  const blocks = Math.ceil(depth / 128);
  if (scales.type !== "float") return scales.type;
  const count = product(scales.shape);
  if (count === lines && lines > 1) return "row";
  if (count === 1) return "tensor";
  return count === lines * blocks ? "1x128" : "128x128";
}

function scaledMm(call: OperatorCall): Call {
  const [left, right] = matrices(call, 0);
  const [m = 1, k = 1, n = 1] = [...left.shape.slice(-2), right.shape.at(-1)];
  const ofRight = scalesByCount(call.tensor(3), n, k);
  // The one scale of a single token is also that of its row.
  const ofLeft = m === 1 && ofRight === "row" ? "row" : scalesByCount(call.tensor(2), m, k);
  return scaled(call, [ofLeft, ofRight], { bias: 4, result: 6 });
}

/** By their numbers in `at::blas::ScalingType`. */
const recipes = ["tensor", "row", "1x16", "1x32", "1x128", "128x128"];

function scaledMmV2(call: OperatorCall): Call {
  const recipe = (at: number): string => recipes[call.number(at)] ?? "unknown";
  return scaled(call, [recipe(3), recipe(6)], { bias: 8, result: 9 });
}

function matmul(call: OperatorCall): Call {
  const [left, right] = [call.tensor(0), call.tensor(1)];
  if (right.shape.length === 2)
    return productOf(left.shape.length === 2 ? left : folded(left), right);
  const batch = product(left.shape.slice(0, -2));
  if (
    left.shape.length < 2 ||
    right.shape.length < 2 ||
    batch !== product(right.shape.slice(0, -2))
  )
    throw new WorkloadError("the trace lacks the product that it calls");
  return productOf(left, right);
}

export const productReaders: Readonly<Record<string, Reader>> = {
  mm: (call) => productOf(...matrices(call, 0)),
  bmm: (call) => productOf(...matrices(call, 0)),
  addmm: added,
  baddbmm: added,
  addmv,
  _addmm_activation: (call) => added(call, { activation: call.number(5, 0) ? "geluTanh" : "relu" }),
  _int_mm: (call) => productOf(...matrices(call, 0), { typeC: "i32" }),
  _scaled_mm: scaledMm,
  _scaled_mm_v2: scaledMmV2,
};

export const productWrappers: Readonly<Record<string, Reader>> = {
  linear: (call) =>
    productOf(folded(call.tensor(0)), transposed(call.tensor(1, [2])), {
      bias: call.optionalTensor(2) !== undefined,
    }),
  matmul,
};
