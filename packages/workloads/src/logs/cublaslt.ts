import { type ElementType, gemm } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { type Call, type LogFormat, notedCall, unknownType } from "./log-format.js";

const types: ReadonlyMap<string, ElementType> = new Map([
  ["R_16F", "f16"],
  ["R_16BF", "bf16"],
  ["R_32F", "f32"],
  ["R_64F", "f64"],
  ["C_32F", "c32"],
  ["C_64F", "c64"],
  ["R_8F_E4M3", "f8"],
  ["R_8F_E5M2", "bf8"],
  ["R_8I", "i8"],
  ["R_8U", "u8"],
  ["R_32I", "i32"],
]);

type Descriptor = ReadonlyMap<string, string>;

/** A matrix as a column-major routine would see its memory. */
interface Matrix {
  readonly type: string;
  readonly order: string;
  readonly rows: number;
  readonly columns: number;
  readonly leading: string | undefined;
  readonly batch: string | undefined;
  readonly stride: string;
}

function descriptor(record: string, name: string): Descriptor {
  const start = record.indexOf(` ${name}=[`);
  const end = record.indexOf("]", start);
  if (start < 0 || end < 0) throw new WorkloadError(`the call has no whole ${name}`);
  const items = record.slice(start + name.length + 3, end).split(/\s+/);
  return new Map(
    items.map((item) => item.split("=", 2)).map(([key = "", value = ""]) => [key, value]),
  );
}

function matrix(record: string, name: string): Matrix {
  const fields = descriptor(record, name);
  const size = (key: string): number => {
    const value = fields.get(key) ?? "";
    if (/^\d+$/.test(value)) return Number(value);
    throw new WorkloadError(`${key} of ${name} must be a whole number, not ${excerpt(value)}`);
  };
  return {
    type: fields.get("type") ?? "",
    order: fields.get("order")?.replace("ORDER_", "") ?? "COL",
    rows: size("rows"),
    columns: size("cols"),
    leading: fields.get("ld"),
    batch: fields.get("batchCount"),
    // Attributes at their default are not logged, and this one's is 0.
    stride: fields.get("stridedBatchOffset") ?? "0",
  };
}

/** An operand stored in the other order than the result is the same memory, transposed. */
function transposeIn(result: Matrix, operand: Matrix, operation: string): string {
  if (operand.order === result.order) return operation;
  return operation === "N" ? "T" : "N";
}

function read(record: string): Call[] {
  const [a, b, d] = [matrix(record, "Adesc"), matrix(record, "Bdesc"), matrix(record, "Ddesc")];
  const compute = descriptor(record, "computeDesc");
  const unknown = [a, b, d].find(({ type }) => !types.has(type));
  if (unknown) return [unknownType(unknown.type, 1)];
  const tiled = [a, b, d].find(({ order }) => order !== "COL" && order !== "ROW");
  if (tiled) return [{ skipped: `a GEMM in cuBLASLt's tiled order ${tiled.order}`, count: 1 }];

  const operationA = compute.get("transa")?.replace("OP_", "") ?? "N";
  const operationB = compute.get("transb")?.replace("OP_", "") ?? "N";
  const [m, k] = operationA === "N" ? [a.rows, a.columns] : [a.columns, a.rows];
  const [depth, n] = operationB === "N" ? [b.rows, b.columns] : [b.columns, b.rows];
  if (k !== depth || m !== d.rows || n !== d.columns) {
    throw new WorkloadError(
      `${m} x ${k} times ${depth} x ${n} does not give ${d.rows} x ${d.columns}`,
    );
  }
  const beta = / beta=(\S+)/.exec(record)?.[1];
  if (beta === undefined) throw new WorkloadError("the call has no beta");

  const computeType = compute.get("computeType") ?? "";
  const typeOf = ({ type }: Matrix): ElementType | undefined =>
    type === "R_32F" && computeType.endsWith("FAST_TF32") ? "tf32" : types.get(type);
  const epilogue = compute.get("epilogue")?.replace("EPILOGUE_", "") ?? "DEFAULT";
  const steps = epilogue.split("_");
  const problem = gemm({
    order: d.order,
    m,
    n,
    k,
    batch: d.batch,
    typeA: typeOf(a),
    typeB: typeOf(b),
    typeC: typeOf(d),
    transA: transposeIn(d, a, operationA),
    transB: transposeIn(d, b, operationB),
    lda: a.leading,
    ldb: b.leading,
    ldc: d.leading,
    // A batch of pointers has no strides.
    ...(d.stride === "0" ? {} : { strideA: a.stride, strideB: b.stride, strideC: d.stride }),
    // A beta that lives on the device is logged as its address, and C may then be read.
    beta: Number.isFinite(Number(beta)) && !/^0x/i.test(beta) ? beta : 1,
    bias: steps.includes("BIAS"),
    activation: steps.find((step) => step === "RELU" || step === "GELU"),
  });
  return [
    notedCall(problem, 1, [
      !/^(DEFAULT|BIAS|(RELU|GELU)(_BIAS)?)$/.test(epilogue) && `the epilogue ${epilogue}`,
      computeType.startsWith("COMPUTE_16F") && "f16 sums",
    ]),
  ];
}

/** `CUBLASLT_LOG_LEVEL=2`. Higher levels add lines for the same calls, under other tags. */
export const cublasLtLog: LogFormat = {
  name: "cuBLASLt log",
  recognises: (line: string): boolean => /\[Trace\]\[cublasLt\w{0,8}Matmul\]/.test(line),
  essence: (record: string): string =>
    record.slice(record.indexOf("Matmul]")).replace(/(?<!beta)=0[xX][\dA-Fa-f]+/g, ""),
  read,
};
