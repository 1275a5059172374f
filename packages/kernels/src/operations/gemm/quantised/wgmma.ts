/** Block-quantised weights on Hopper: the TMA brings them as they lie, and `wgmma` takes them from registers. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
  and,
  holds,
  includes,
  type SpaceDefinition,
  satisfies,
} from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { machineOf, memoryMicros, overlapped } from "../../../machine/machine.js";
import { guessesWithin, sizesCovering, table } from "../../../spaces.js";
import { divide, fitsIndex, sharings } from "../cuda/schedule.js";
import { allowsBulkStore } from "../cuda/tensor-maps.js";
import { hasAlignedColumns, matchesSignature, tensorCoreSignatureOf } from "./signature.js";
import { termsOf } from "./splitting.js";
import { type Parameters, planOf, type Specialised, type Tiling, tileK } from "./wgmma-plan.js";
import { emitWgmma } from "./wgmma-source.js";

function specialise(problem: GemmProblem, device: DeviceInfo): Specialised | undefined {
  const signature = device.features.includes("wgmma") && tensorCoreSignatureOf(problem, device);
  if (!signature) return undefined;
  const bulkStore = elementBytes(problem.typeC) === 2 && holds(allowsBulkStore(problem), problem);
  return Object.assign(signature, { bulkStore });
}

function tunedSpace(problem: GemmProblem): SpaceDefinition {
  const widths = [16, 32, 48, 64, 96, 128, 192, 256].filter((width) => width * termsOf(problem) <= 384);
  return {
    parameters: {
      consumers: [1, 2, 3, 4],
      tileN: sizesCovering(problem.n, widths),
      resident: [1, 3],
      sharing: [...sharings, "pair"],
    },
    constraints: [
      "consumers * tileN <= (512 if consumers < 4 else 256)",
      "type != 'f32' or consumers * tileN <= 256",
      "resident == 1 or consumers == 1 and tileN <= (64 if type != 'f32' else 32)",
    ],
  };
}

// biome-ignore format: a table
const shapes = [[1, 16, 3], [4, 16, 1], [1, 32, 3], [4, 32, 1], [1, 64, 3], [2, 64, 1], [4, 64, 1], [2, 128, 1], [3, 128, 1], [2, 256, 1]];
const guesses = table(
  "consumers tileN resident sharing",
  ...shapes.flatMap((shape) => ["none", "stream", "pair"].map((sharing) => [...shape, sharing])),
);

function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  const { consumers, tileN, blockSize } = parameters;
  const { m, k, typeA } = problem;
  const machine = machineOf(device);
  const { schedule, tileM } = planOf(parameters);
  const { steps, wholeTiles, sharers, shareSteps, sharedTiles } = divide(
    schedule,
    problem,
    machine.units,
  );
  const groups = Math.max(1, tileK / blockSize);
  const multiplying = 4 * tileN * termsOf(parameters);
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = Math.ceil((workers * (schedule.paired ? 2 : 1)) / machine.units);
    const step = consumers * (160 + 0.8 * multiplying + 0.7 * tileN * (groups - 1));
    const waits = 480 * Math.ceil(blocks / parameters.resident);
    return stepsEach * (waits + blocks * step) + 0.05 * blocks * tileM * tileN;
  };
  const combining = sharers > sharedTiles ? 6000 + 0.25 * tileM * tileN : 0;
  const working =
    (phase(wholeTiles, steps) + phase(sharers, shareSteps) + combining) / machine.cyclesPerMicro;
  const launches = termsOf(parameters) > 1 ? 2.5 : 1.5;
  return (
    launches * machine.launchMicros +
    overlapped(working, memoryMicros(m * k * elementBytes(typeA), machine))
  );
}

export const quantisedWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Specialised,
  Tiling
>({
  name: "cuda-quantised-wgmma",
  language: "cuda",
  tuned: ["consumers", "tileN", "resident", "sharing"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, guesses),
  predicate: (parameters) =>
    and(
      matchesSignature(parameters),
      includes("device.features", "wgmma"),
      hasAlignedColumns,
      // A tensor map cannot be empty.
      satisfies("k > 0 and alpha != 0"),
      parameters.bulkStore ? allowsBulkStore(parameters) : always,
      fitsIndex(planOf(parameters).schedule),
    ),
  emit: emitWgmma,
  estimateMicros,
});
