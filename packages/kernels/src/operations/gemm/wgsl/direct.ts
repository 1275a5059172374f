/**
 * The kernel for batches of small products, where a tile would be mostly empty. Each thread sums
 * four rows of one column by itself.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { lanesPerUnit, machineOf, memoryMicros } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { fitsGroup } from "../../../toolkit/wgsl/grid.js";
import { blockProduct } from "./block-product.js";
import { trafficBytes } from "./estimates.js";
import { gemmProduct } from "./product.js";
import { readerOfA } from "./quantised-reader.js";
import { denseReader } from "./readers.js";
import { assembleShader, quadEntry } from "./shader.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";

type Group = { readonly threads: number };

/** Past this depth, the other variants' sharing of k among threads always wins. */
const mostDepth = 256;

export const direct: DefinedVariant<GemmProblem> = defineVariant<GemmProblem, Signature, Group>({
  name: "wgslDirect",
  language: "wgsl",
  tuned: ["threads"],
  specialise: (problem, device) =>
    problem.k > mostDepth ? undefined : signatureOf(problem, device),
  tunedSpace: () => ({ parameters: { threads: [64, 128] } }),
  guesses: () => [{ threads: 64 }],
  predicate: (parameters) => and(matchesSignature(parameters), fitsGroup(parameters.threads, 0)),
  emit,
  estimateMicros,
});

function emit(parameters: Signature & Group): KernelCode {
  const [a, b] = [readerOfA(parameters), denseReader(parameters, "B", "depth")];
  const shader = assembleShader(gemmProduct(parameters), [a, b]);
  const body = code`
    for (var depth = 0u; depth < problem.k; depth += ${a.length}) {
      ${blockProduct(a, b, ["sums"], [0])}
    }`;
  const entry = quadEntry("multiply", parameters.threads, body);
  return {
    source: `${shader.declarations}\n\n${entry.source}`,
    launches: [shader.launch("multiply", entry.groups)],
  };
}

function estimateMicros(_: Group, problem: GemmProblem, device: DeviceInfo): number {
  const { m, n, k, batch } = problem;
  const machine = machineOf(device);
  const steps = Math.ceil(k / 4);
  const threadsPerUnit = (Math.ceil(m / 4) * n * batch) / machine.units;
  const issuing = (threadsPerUnit * (100 + 120 * steps)) / lanesPerUnit;
  const busy = Math.max(issuing, steps * machine.waitCycles) / machine.cyclesPerMicro;
  return machine.launchMicros + Math.max(busy, memoryMicros(trafficBytes(problem), machine));
}
