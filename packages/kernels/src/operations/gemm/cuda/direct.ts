import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, satisfies } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem, isGated } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant, type Untuned } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { argumentsOf, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { type Input, inputParameters, inputsOf } from "./inputs.js";
import { declareResult, result, resultParameters, singleLayout } from "./result.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";

const threads = 128;
/** Past this depth, sharing loads through a tile always pays. */
const deepest = 64;

function element({ name, leading, outer, alongK }: Input): string {
  const position = outer === "m" ? "row" : "column";
  return `widen(${name}[${alongK ? `${position} * ${leading} + i` : `i * ${leading} + ${position}`}])`;
}

function emit(signature: Signature): KernelCode {
  const [a, b] = inputsOf(signature);
  const parameters = [
    inputParameters(a, "long long"),
    inputParameters(b, "long long"),
    ...resultParameters(signature, "int"),
    [scalar("int", "count", "m * n * batch")],
  ];
  const body = code`
    ${declareResult(signature)}
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = index % m, column = index / m % n, batch = index / m / n;
    awaitPreviousLaunch();
    admitNextLaunch();
    if (index >= count) return;
    a += batch * strideA;
    b += batch * strideB;
    Sum sum = 0;
    #pragma unroll 8
    for (int i = 0; i < k; i++) sum += ${element(a)} * ${element(b)};
    result.write<Single>(&sum, batch, row, column);`;
  return {
    source: code`
      // GEMM with a thread for each element of C.

      ${prelude(signature)}

      ${result(signature)}

      ${singleLayout}

      ${entryPoint("gemm", `${threads}`, parameters, body)}`,
    launches: [
      {
        entry: "gemm",
        arguments: argumentsOf(parameters),
        grid: [`ceil(m * n * batch / ${threads})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: signature.overlap,
      },
    ],
  };
}

function estimateMicros(_: Signature, problem: GemmProblem, device: DeviceInfo): number {
  const { m, n, k, batch, typeC } = problem;
  const cost = m * n * batch * (elementBytes(typeC) + 4 + 2 * k);
  const machine = machineOf(device);
  return machine.launchMicros + 0.3 * Math.ceil(k / 8) + memoryMicros(cost, machine);
}

/** For shallow sums and batches of tiny matrices, where most of a tile would be padding. */
export const direct: DefinedVariant<GemmProblem> = defineVariant<GemmProblem, Signature, Untuned>({
  name: "cuda-direct",
  language: "cuda",
  tuned: [],
  specialise: (problem, device) =>
    problem.k <= deepest && !isGated(problem.activation) ? signatureOf(problem, device) : undefined,
  tunedSpace: () => ({ parameters: {} }),
  guesses: () => [{}],
  predicate: (signature) =>
    and(matchesSignature(signature), satisfies(`k <= ${deepest} and m * n * batch < ${2 ** 30}`)),
  emit,
  estimateMicros,
});
