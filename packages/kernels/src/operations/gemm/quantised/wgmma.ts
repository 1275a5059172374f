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
import { machineOf, memoryMicros, overlapped, roundsOf } from "../../../machine/machine.js";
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
  const widths = [16, 32, 48, 64, 96, 128, 192, 256].filter(
    (width) => width * termsOf(problem) <= 384,
  );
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
const shapes = [[1, 16, 3], [4, 16, 1], [1, 32, 3], [4, 32, 1], [1, 64, 3], [2, 64, 1], [3, 64, 1], [4, 64, 1], [2, 96, 1], [2, 128, 1], [3, 128, 1], [2, 192, 1], [2, 256, 1]];
const guesses = table(
  "consumers tileN resident sharing",
  ...shapes.flatMap((shape) => ["none", "stream", "pair"].map((sharing) => [...shape, sharing])),
);

/** Its figures are fitted to the reference machine. */
function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  const { consumers, tileN, resident, blockSize } = parameters;
  const { m, n, k, typeA } = problem;
  const machine = machineOf(device);
  const { schedule, tileM, rowBytes } = planOf(parameters);
  const { steps, wholeTiles, sharers, shareSteps, sharedTiles } = divide(
    schedule,
    problem,
    machine.units,
  );
  const [terms, groups] = [termsOf(parameters), Math.max(1, tileK / blockSize)];
  // A consumer's cycles for a step. Its unpacking hardly hides behind the others' products.
  const step = 265 + tileN * (2.7 * terms + 0.85 * (groups - 1));
  const bytes = tileM * rowBytes + 2 * terms * Math.min(n, tileN) * tileK;
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = Math.ceil((workers * (schedule.paired ? 2 : 1)) / machine.units);
    const stepping = overlapped(
      blocks * consumers * step,
      roundsOf(blocks, resident) * (238 * groups + step),
      (blocks * bytes) / (1.6 * machine.cacheBytesPerCycle),
    );
    return stepsEach * stepping + 0.05 * blocks * tileM * tileN;
  };
  const working = (phase(wholeTiles, steps) + phase(sharers, shareSteps)) / machine.cyclesPerMicro;
  const moving = memoryMicros(m * k * elementBytes(typeA), machine);
  const pairing = schedule.paired ? 1450 : 0;
  const combining = sharers > sharedTiles ? 5610 + 0.3 * tileM * tileN : pairing;
  const launching = (2.4 + Number(terms > 1)) * machine.launchMicros;
  return launching + overlapped(working, moving) + combining / machine.cyclesPerMicro;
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
