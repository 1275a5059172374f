import { type ElementType, gemm, typeNamed } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { type Call, type LogFormat, unknownType } from "./log-format.js";
import { scaledCall } from "./scales.js";

/** The libraries' GELU is the form with tanh. */
const activations: ReadonlyMap<string, string> = new Map([
  ["RELU", "relu"],
  ["GELU", "geluTanh"],
  ["SWISH", "silu"],
]);

const scaleModes: ReadonlyMap<string, string> = new Map([
  ["SCALAR_32F", "tensor"],
  ["OUTER_VEC_32F", "row"],
  ["VEC128_32F", "1x128"],
  ["BLK128x128_32F", "128x128"],
]);

const traceTag = /\[Trace\]\[(?:cublasLt\w{0,8}Matmul|rocblaslt_matmul)\]/;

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
    items
      .map((item) => item.split("=", 2))
      .map(([key = "", value = ""]) => [key.toLowerCase(), value]),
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
    batch: fields.get("batchcount") ?? fields.get("batch_count"),
    // Attributes at their default are not logged, and this one's is 0.
    stride: fields.get("stridedbatchoffset") ?? fields.get("batch_stride") ?? "0",
  };
}

/** An operand stored in the other order than the result is the same memory, transposed. */
function transposeIn(result: Matrix, operand: Matrix, operation: string): string {
  if (operand.order === result.order) return operation;
  return operation === "N" ? "T" : "N";
}

function scalesIn(compute: Descriptor, factor: "a" | "b"): string {
  const mode = compute.get(`${factor}scalemode`);
  if (mode !== undefined) return scaleModes.get(mode) ?? mode;
  return compute.has(`${factor}scalepointer`) ? "tensor" : "none";
}

function read(record: string): Call[] {
  const [a, b, d] = [matrix(record, "Adesc"), matrix(record, "Bdesc"), matrix(record, "Ddesc")];
  const compute = descriptor(record, "computeDesc");
  const unknown = [a, b, d].find(({ type }) => !typeNamed(type));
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

  const computeType = compute.get("computetype") ?? "";
  const typeOf = ({ type }: Matrix): ElementType | undefined =>
    type === "R_32F" && /FAST_TF32$|32XF$/.test(computeType) ? "tf32" : typeNamed(type);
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
    activation: activations.get(steps[0] ?? ""),
  });
  const [ofA, ofB] = [scalesIn(compute, "a"), scalesIn(compute, "b")];
  return [
    scaledCall(problem, d.order === "ROW" ? [ofB, ofA] : [ofA, ofB], 1, [
      !/^(DEFAULT|BIAS|(RELU|GELU|SWISH)(_BIAS)?(_EXT)?)$/.test(epilogue) &&
        `the epilogue ${epilogue}`,
      computeType.startsWith("COMPUTE_16F") && "f16 sums",
    ]),
  ];
}

/**
 * `CUBLASLT_LOG_LEVEL=2` and `HIPBLASLT_LOG_LEVEL=2`. Higher levels add lines for the same calls,
 * under other tags.
 */
export const cublasLtLog: LogFormat = {
  name: "cuBLASLt or hipBLASLt trace",
  recognises: (line: string): boolean => traceTag.test(line),
  essence: (record: string): string =>
    record.slice(record.search(traceTag)).replace(/(?<!beta)=0[xX][\dA-Fa-f]+/g, ""),
  outline: (essence: string) => ({ parts: / beta=\S+ /.test(essence) ? ["whole beta"] : [] }),
  read,
};
