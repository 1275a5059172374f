import {
  type ElementType,
  type Fields,
  type GemmProblem,
  gemm,
  typeNamed,
} from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { blasLetters, type Call, unknownType } from "./log-format.js";
import { ltScales, scaledCall } from "./scales.js";

/** A call's arguments under the names of a profile log, which the bench flags are mapped to. */
interface Arguments {
  get(name: string): string | undefined;
}

const typeOf = (spelling: string): ElementType | undefined =>
  blasLetters.get(spelling) ?? (/_[rc]$/.test(spelling) ? typeNamed(spelling) : undefined);

/** hipBLASLt's activations that a problem can hold. Its GELU is the form with tanh. */
export const ltActivations: ReadonlyMap<string, string> = new Map([
  ["none", "none"],
  ["relu", "relu"],
  ["gelu", "geluTanh"],
  ["swish", "silu"],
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
  const unknown = spellings.find((spelling) => !typeOf(spelling));
  if (unknown !== undefined) {
    if (/^\w+_[rc]$/.test(unknown)) return unknownType(unknown, count);
    throw new WorkloadError(`expected a type such as f32_r or bf16_r, not ${excerpt(unknown)}`);
  }
  const computeType = call.get("compute_type")?.replace(/^c_/, "") ?? precision;
  const usesTf32 = computeType === "xf32_r" || /^1$|xf32/.test(call.get("math_mode") ?? "");
  const [typeA, typeB, typeC] = spellings
    .map(typeOf)
    .map((type) => (type === "f32" && usesTf32 ? "tf32" : type));

  const isGradient = isOn(call.get("gradient"));
  const activation = call.get("activation_type") ?? "none";
  const isPlainActivation = ltActivations.has(activation);
  if (!isPlainActivation && [...ltActivations.keys()].some((word) => word.startsWith(activation)))
    throw new WorkloadError(`expected an activation such as relu, not ${excerpt(activation)}`);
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
    activation: isGradient ? undefined : ltActivations.get(activation),
  };
  const scales = [ltScales(call.get("scaleA")), ltScales(call.get("scaleB"))] as const;
  return scaledCall(withLayout(fields, call, batching !== "_batched"), scales, count, [
    isGradient && "a gradient epilogue",
    !isPlainActivation && `the activation ${activation}`,
    batching === "_batched" && "a batch of pointers",
    name !== "matmul" && typeOf(computeType) === "f16" && "f16 sums",
  ]);
}
