/** Block-quantised weights on Hopper: the TMA brings them, and `wgmma` takes them from registers. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, type SpaceDefinition, satisfies } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { machineOf, memoryMicros, overlapped, roundsOf } from "../../../machine/machine.js";
import { guessesWithin, sizesCovering, table } from "../../../spaces.js";
import { divide, fitsIndex, sharings } from "../cuda/schedule.js";
import {
  hasAlignedColumns,
  isPacked,
  matchesSignature,
  type Signature,
  tensorCoreSignatureOf,
  weightBytesOf,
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
const shapes = [[1, 1, 1], [1, 2, 1], [1, 2, 2], [2, 1, 1], [2, 1, 2], [3, 1, 1], [4, 1, 1]];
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
  const machine = machineOf(device);
  const { schedule, tileM, consumers, group, loadedBytes } = planOf(parameters);
  const { steps, wholeTiles, sharers, shareSteps, sharedTiles } = divide(
    schedule,
    problem,
    machine.units,
  );
  const [terms, groups, inRows] = [termsOf(parameters), 128 / group, !isPacked(parameters)];
  // A consumer's cycles for a step. Beside wgmma, its other instructions run at half their rate.
  const step = overlapped(
    terms * Math.max(92, 3.52 * tileN) + 0.34 * tileN * (groups - 1),
    (inRows ? 373 : 208) + 1.06 * tileN * groups,
  );
  const alone = step + (86 + 0.76 * tileN) * groups;
  // Pairs do not persist, so each further round of them starts with an empty ring.
  const restart = schedule.paired ? (inRows ? 1810 : 690) : 0;
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = Math.ceil((workers * (schedule.paired ? 2 : 1)) / machine.units);
    const rounds = roundsOf(blocks, resident);
    const stepping = overlapped(
      Math.max(blocks * consumers * step, rounds * alone),
      (blocks * loadedBytes) / (1.63 * machine.cacheBytesPerCycle),
    );
    return (
      stepsEach * stepping + 21 * blocks * consumers * tileN + Math.max(0, rounds - 1) * restart
    );
  };
  const working = (phase(wholeTiles, steps) + phase(sharers, shareSteps)) / machine.cyclesPerMicro;
  const combining = sharers > sharedTiles ? 2680 + 0.24 * tileM * tileN : 0;
  const launches = (schedule.paired ? 1.54 : 2.45) + (terms > 1 ? 1.63 : 0);
  const moving = memoryMicros(weightBytesOf(problem), machine);
  return (
    launches * machine.launchMicros +
    overlapped(working, moving) +
    combining / machine.cyclesPerMicro
  );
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
