/** Block-quantised weights on Hopper: the TMA brings them, and `wgmma` takes them from registers. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, type SpaceDefinition, satisfies } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { machineOf, memoryMicros, overlapped, roundsOf } from "../../../machine/machine.js";
import { guessesWithin, sizesCovering, table } from "../../../spaces.js";
import { divide, fitsIndex, sharings } from "../cuda/schedule.js";
import {
  hasAlignedColumns,
  matchesSignature,
  type Signature,
  tensorCoreSignatureOf,
} from "./signature.js";
import { termsOf } from "./splitting.js";
import { type Parameters, planOf, type Tiling } from "./wgmma-plan.js";
import { emitWgmma } from "./wgmma-source.js";

const widths = [8, 16, 32, 48, 64, 96, 128, 192, 256];

function tunedSpace({ n }: GemmProblem): SpaceDefinition {
  return {
    parameters: {
      consumersM: [1, 2, 3, 4],
      consumersK: [1, 2],
      tileN: sizesCovering(n, widths),
      resident: [1, 2],
      sharing: [...sharings, "pair"],
    },
    constraints: [
      "consumersM * consumersK * resident <= 4",
      "consumersM * consumersK * tileN <= (512 if consumersM * consumersK < 4 else 256)",
      "type != 'f32' or consumersK * tileN <= 128",
      "resident == 1 or consumersM * consumersK * tileN <= 64",
      "consumersK == 1 or sharing == 'pair'",
    ],
  };
}

// biome-ignore format: a table
const shapes = [[1, 2, 1], [1, 2, 2], [2, 1, 1], [2, 1, 2], [3, 1, 1], [4, 1, 1]];
const guesses = table(
  "consumersM consumersK resident tileN sharing",
  ...shapes.flatMap((shape) =>
    widths.flatMap((tileN) =>
      ["none", "stream", "pair"].map((sharing) => [...shape, tileN, sharing]),
    ),
  ),
);

/** Its figures are fitted to the reference machine. */
function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  const { tileN, resident } = parameters;
  const { m, k, typeA } = problem;
  const machine = machineOf(device);
  const { schedule, tileM, consumers, group, loadedBytes } = planOf(parameters);
  const { steps, wholeTiles, sharers, shareSteps, sharedTiles } = divide(
    schedule,
    problem,
    machine.units,
  );
  const [terms, groups] = [termsOf(parameters), 128 / group];
  const step = Math.max(160 + 2.7 * tileN, 4 * tileN * terms) + 0.55 * tileN * (groups - 1);
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = Math.ceil((workers * (schedule.paired ? 2 : 1)) / machine.units);
    const stepping = overlapped(
      blocks * consumers * step,
      roundsOf(blocks, resident) * (120 * groups + step),
      (blocks * loadedBytes) / (2 * machine.cacheBytesPerCycle),
    );
    return stepsEach * stepping + 0.05 * blocks * tileM * tileN;
  };
  const working = (phase(wholeTiles, steps) + phase(sharers, shareSteps)) / machine.cyclesPerMicro;
  const moving = memoryMicros(m * k * elementBytes(typeA), machine);
  const pairing = schedule.paired ? 700 : 0;
  const combining = sharers > sharedTiles ? 5610 + 0.3 * tileM * tileN : pairing;
  const launching = (1.6 + Number(terms > 1)) * machine.launchMicros;
  return launching + overlapped(working, moving) + combining / machine.cyclesPerMicro;
}

export const quantisedWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Signature,
  Tiling
>({
  name: "cuda-quantised-wgmma",
  language: "cuda",
  tuned: ["consumersM", "consumersK", "tileN", "resident", "sharing"],
  specialise: (problem, device) =>
    device.features.includes("wgmma") ? tensorCoreSignatureOf(problem, device) : undefined,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, guesses),
  predicate(parameters) {
    const { schedule, stages } = planOf(parameters);
    return and(
      matchesSignature(parameters),
      includes("device.features", "wgmma"),
      hasAlignedColumns,
      // A tensor map cannot be empty, and a consumer holds two stages at a time.
      satisfies(`k > 0 and alpha != 0 and ${stages} >= 2`),
      fitsIndex(schedule),
    );
  },
  emit: emitWgmma,
  estimateMicros,
});
