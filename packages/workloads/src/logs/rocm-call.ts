import { type ElementType, type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { type Call, notedCall, unknownType } from "./log-format.js";

/** A call's arguments under the names of a profile log, which the bench flags are mapped to. */
interface Arguments {
  get(name: string): string | undefined;
}

const types: ReadonlyMap<string, ElementType> = new Map([
  ["f16_r", "f16"],
  ["bf16_r", "bf16"],
  ["f32_r", "f32"],
  ["xf32_r", "tf32"],
  ["f64_r", "f64"],
  ["f32_c", "c32"],
  ["f64_c", "c64"],
  ["f8_r", "f8"],
  ["f8_fnuz_r", "f8"],
  ["bf8_r", "bf8"],
  ["bf8_fnuz_r", "bf8"],
  ["i8_r", "i8"],
  ["u8_r", "u8"],
  ["i32_r", "i32"],
  ["h", "f16"],
  ["s", "f32"],
  ["d", "f64"],
  ["c", "c32"],
  ["z", "c64"],
]);

const gemmFunction =
  /^(?:matmul|(?:rocblas_)?([hsdcz])?gemm(_batched|_strided_batched)?(?:_ex3?)?(?:_64)?)$/;
const defaultSize = "128";

function isOn(value: string | undefined): boolean {
  return value !== undefined && !/^(false|0)$/i.test(value);
}

/** The bench programs raise a leading dimension that is too small, and hand-kept lists rely on it. */
function leading(given: string | undefined, tight: number): string | undefined {
  return Number(given) >= 0 && Number(given) < tight ? undefined : given;
}

/** They raise C's stride too, but we keep one that interleaves the results, as a real call's can. */
function resultStride(
  given: string | undefined,
  { m, batch, ldc, strideC }: GemmProblem,
): string | undefined {
  const stride = Number(given);
  const interleaves = stride >= m && (batch - 1) * stride + m <= ldc;
  return stride >= 0 && stride < strideC && !interleaves ? undefined : given;
}

function withLayout(fields: Fields, call: Arguments, isStrided: boolean): GemmProblem {
  const tight = gemm(fields);
  const leadings = {
    lda: leading(call.get("lda"), tight.lda),
    ldb: leading(call.get("ldb"), tight.ldb),
    ldc: leading(call.get("ldc") ?? call.get("ldd"), tight.ldc),
  };
  const stacked = gemm({ ...fields, ...leadings });
  if (!isStrided || stacked.batch <= 1) return stacked;
  return gemm({
    ...stacked,
    strideA: call.get("stride_a"),
    strideB: call.get("stride_b"),
    strideC: resultStride(call.get("stride_c") ?? call.get("stride_d"), stacked),
  });
}

/** One call of rocBLAS or hipBLASLt. `function` tells them apart: the latter's is `matmul`. */
export function rocmCall(call: Arguments, count: number): Call {
  const name = call.get("function") ?? "";
  const [isGemm, letter, batching] = gemmFunction.exec(name) ?? [];
  if (!isGemm) return { skipped: `${excerpt(name)} is not a GEMM`, count };

  const precision = letter ?? call.get("precision") ?? (name === "matmul" ? "f16_r" : "f32_r");
  const spellings = [
    call.get("a_type"),
    call.get("b_type"),
    call.get("d_type") ?? call.get("c_type"),
  ].map((spelling) => spelling ?? precision);
  const unknown = spellings.find((spelling) => !types.has(spelling));
  if (unknown !== undefined) {
    if (/^\w+_[rc]$/.test(unknown)) return unknownType(unknown, count);
    throw new WorkloadError(`expected a type such as f32_r or bf16_r, not ${excerpt(unknown)}`);
  }
  const computeType = call.get("compute_type")?.replace(/^c_/, "") ?? precision;
  const usesTf32 = computeType === "xf32_r" || /^1$|xf32/.test(call.get("math_mode") ?? "");
  const [typeA, typeB, typeC] = spellings
    .map((spelling) => types.get(spelling))
    .map((type) => (type === "f32" && usesTf32 ? "tf32" : type));

  const isGradient = isOn(call.get("gradient"));
  const activation = call.get("activation_type") ?? "none";
  const isPlainActivation = ["none", "relu", "gelu"].includes(activation);
  const fields = {
    m: call.get("M") ?? defaultSize,
    n: call.get("N") ?? defaultSize,
    k: call.get("K") ?? defaultSize,
    batch: call.get("batch_count"),
    typeA,
    typeB,
    typeC,
    transA: call.get("transA"),
    transB: call.get("transB"),
    beta: call.get("beta"),
    bias: isOn(call.get("bias_vector")) && !isGradient,
    activation: isPlainActivation && !isGradient ? activation : undefined,
  };
  return notedCall(withLayout(fields, call, batching !== "_batched"), count, [
    isGradient && "a gradient epilogue",
    !isPlainActivation && `the activation ${activation}`,
    batching === "_batched" && "a batch of pointers",
    name !== "matmul" && types.get(computeType) === "f16" && "f16 sums",
  ]);
}
