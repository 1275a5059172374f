import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, type SpaceDefinition, satisfies } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import {
  lanesPerUnit,
  machineOf,
  memoryMicros,
  overlapped,
  registersPerUnit,
  roundsOf,
} from "../../../machine/machine.js";
import { guessesWithin, sizesCovering, table } from "../../../spaces.js";
import { type Parameters, planOf, sharedBytesOf, type Tiling, warpDepth } from "./mma-plan.js";
import { emitMma } from "./mma-source.js";
import {
  hasAlignedColumns,
  isPacked,
  matchesSignature,
  type Signature,
  tensorCoreSignatureOf,
  weightBytesOf,
} from "./signature.js";
import { termsOf } from "./splitting.js";

function tunedSpace(problem: GemmProblem): SpaceDefinition {
  return {
    parameters: {
      rowBlocks: [1, 2, 3, 4],
      tileN: sizesCovering(problem.n, [1, 2, 4, 8, 16, 32, 64]).slice(-3),
      warpsM: [1, 2, 4, 8],
      warpsK: isPacked(problem) ? [1, 2, 4, 8, 16] : [1, 2, 4, 8],
      stages: [2, 3, 4],
    },
    // Each block's sums are kept beside the whole ones, so a warp has room for half the usual tile.
    constraints: [
      "rowBlocks * tileN <= 128",
      "4 <= warpsM * warpsK <= 8 or warpsM == 1 and warpsK == 16 and tileN <= 8",
      // Several teams of several warps would need a barrier each, which racecheck takes for a race.
      ...(isPacked(problem) ? ["warpsM == 1 or warpsK == 1"] : []),
    ],
  };
}

// biome-ignore format: a table
const shapes = [[1, 1, 16, 2], [1, 1, 8, 2], [2, 1, 8, 2], [2, 1, 8, 3], [3, 1, 8, 2], [2, 2, 4, 2], [2, 4, 2, 2], [2, 4, 1, 2], [1, 4, 1, 2]] as const;
const guesses = table(
  "rowBlocks warpsM warpsK stages tileN",
  ...shapes.flatMap((shape) =>
    (shape[1] > 1 ? [16, 32, 64] : [1, 2, 4, 8, 16, 32]).map((tileN) => [...shape, tileN]),
  ),
);

export const quantisedMma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Signature,
  Tiling
>({
  name: "cuda-quantised-mma",
  language: "cuda",
  tuned: ["rowBlocks", "tileN", "warpsM", "warpsK", "stages"],
  specialise: tensorCoreSignatureOf,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, guesses),
  predicate: (parameters) =>
    and(
      matchesSignature(parameters),
      includes("device.features", "mma"),
      hasAlignedColumns,
      satisfies(`${sharedBytesOf(parameters)} <= device.limits.sharedBytesPerGroup`),
      satisfies(`n <= ${parameters.tileN} * device.limits.groupsY`),
    ),
  emit: emitMma,
  estimateMicros,
});

/** Its figures are fitted to the reference machine. */
function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  const { type, typeA, blockSize, rowBlocks, tileN, warpsM, stages } = parameters;
  const { m, n, k } = problem;
  const { threads, tileM, columnBlocks, tileK, sharedBytes } = planOf(parameters);
  const machine = machineOf(device);
  const blocks = Math.ceil((Math.ceil(m / tileM) * Math.ceil(n / tileN)) / machine.units);
  const inRows = !isPacked(parameters);
  const held = inRows ? 0 : 16 * stages * elementBytes(typeA);
  const registers = threads * (40 + rowBlocks * (10 * (1 + columnBlocks) + held));
  const room = Math.min(
    device.limits.sharedBytesPerGroup / (sharedBytes + 2048),
    registersPerUnit / registers,
  );
  const rounds = roundsOf(blocks, room);

  // A warp's cycles for a step. A unit runs four warps at once.
  const [terms, groups] = [termsOf(parameters), Math.max(1, warpDepth / blockSize)];
  const multiplying =
    rowBlocks * (68 + 81 * (terms - 1) + 38 * (groups - 1)) + (inRows ? 126 * terms : 0);
  const fetching = (9.9 * tileN * terms) / warpsM;
  const step = (inRows ? 93 : 40) * rowBlocks + columnBlocks * multiplying + fetching;
  const bytes = tileK * (tileM * elementBytes(typeA) + Math.min(n, tileN) * elementBytes(type));
  const stepping = overlapped(
    (blocks * threads * step) / lanesPerUnit,
    (blocks * bytes) / (0.68 * machine.cacheBytesPerCycle),
    rounds * (step + 1280 / stages),
  );
  const working = (Math.ceil(k / tileK) * stepping + 730 * rounds) / machine.cyclesPerMicro;
  return (
    1.19 * machine.launchMicros + overlapped(working, memoryMicros(weightBytesOf(problem), machine))
  );
}
