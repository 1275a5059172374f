import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, type Predicate } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { allowsFusing, canFuse, fusingChoices } from "../../../toolkit/wat/fusing.js";
import { attentionWork } from "../operands.js";
import { matchesSignature, rowsOf, type Signature, signatureOf } from "../signature.js";
import { emitDecoding, type Streaming } from "./decoding.js";
import { emitTiled, type Tiling } from "./tiled.js";

function specialise(problem: AttentionProblem): Signature | undefined {
  return problem.type === "f32" ? signatureOf(problem) : undefined;
}

function predicate(parameters: Signature & { readonly fused: boolean }): Predicate {
  return and(matchesSignature(parameters), allowsFusing(parameters.fused));
}

/** `cycles` is what one vector's multiply-add costs, with its share of the loads. */
function estimate(problem: AttentionProblem, device: DeviceInfo, cycles: number): number {
  const machine = machineOf(device);
  const { flops, bytes } = attentionWork(problem);
  return (
    machine.launchMicros +
    ((flops / 8) * cycles) / machine.cyclesPerMicro +
    memoryMicros(bytes, machine)
  );
}

const decoding = defineVariant<AttentionProblem, Signature, Streaming>({
  name: "wat-decoding",
  language: "wat",
  tuned: ["tileKeys", "vectors", "fused"],
  specialise: (problem) =>
    problem.headSize % 4 || problem.valueSize % 4 ? undefined : specialise(problem),
  tunedSpace: (problem, device) =>
    problem.queries > 16
      ? undefined
      : {
          parameters: {
            tileKeys: [16, 32, 64, 128],
            vectors: [4, 8, 12],
            fused: fusingChoices(device),
          },
        },
  guesses: (problem, device) =>
    rowsOf(problem) < 16 ? [{ tileKeys: 64, vectors: 8, fused: canFuse(device) }] : [],
  predicate,
  emit: emitDecoding,
  estimateMicros: ({ fused }, problem, device) => estimate(problem, device, fused ? 0.9 : 1),
});

const general = { vectors: 2, columns: 4, blockStrips: 16, tileKeys: 128 };

const tiled = defineVariant<AttentionProblem, Signature, Tiling>({
  name: "wat-tiled",
  language: "wat",
  tuned: ["vectors", "columns", "blockStrips", "tileKeys", "fused"],
  specialise,
  tunedSpace: (_, device) => ({
    parameters: {
      vectors: [1, 2, 3, 4],
      columns: [2, 3, 4, 5, 6, 8],
      blockStrips: [4, 16, 32],
      tileKeys: [32, 64, 128, 256],
      fused: fusingChoices(device),
    },
    constraints: ["6 <= vectors * columns <= 16"],
  }),
  guesses: (_, device) => [{ ...general, fused: canFuse(device) }],
  predicate,
  emit: emitTiled,
  estimateMicros({ vectors, columns, fused }, problem, device) {
    const rows = Math.max(1, rowsOf(problem));
    const padding = (4 * vectors * Math.ceil(rows / (4 * vectors))) / rows;
    // Past the processor's sixteen registers, sums spill.
    const spills = vectors * (columns + 1) > 13 ? 1.3 : 1;
    const cycles = (fused ? 0.4 : 0.5) + 0.3 * (1 / vectors + 1 / columns);
    return estimate(problem, device, cycles * padding * spills + 2 / rows);
  },
});

export const watVariants: readonly DefinedVariant<AttentionProblem>[] = [decoding, tiled];
