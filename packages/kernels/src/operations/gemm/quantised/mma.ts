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
import { planOf, sharedBytesOf, type Tiling, warpDepth } from "./mma-plan.js";
import { emitMma } from "./mma-source.js";
import {
  hasAlignedColumns,
  isPacked,
  matchesSignature,
  type Signature,
  tensorCoreSignatureOf,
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
    ],
  };
}

// biome-ignore format: a table
const shapes = [[1, 1, 8], [2, 1, 4], [2, 1, 8], [3, 1, 8], [2, 2, 4], [4, 2, 2], [2, 4, 2], [2, 4, 1], [4, 4, 1]] as const;
const guesses = table(
  "rowBlocks warpsM warpsK tileN stages",
  ...shapes.flatMap((shape) => [1, 2, 4, 8, 16, 32, 64].map((tileN) => [...shape, tileN, 3])),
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
function estimateMicros(
  parameters: Signature & Tiling,
  { m, n, k }: GemmProblem,
  device: DeviceInfo,
): number {
  const { type, typeA, blockSize, rowBlocks, tileN } = parameters;
  const { threads, tileM, columnBlocks, tileK, sharedBytes } = planOf(parameters);
  const machine = machineOf(device);
  const blocks = Math.ceil((Math.ceil(m / tileM) * Math.ceil(n / tileN)) / machine.units);
  const registers = threads * (40 + 10 * rowBlocks * (1 + columnBlocks));
  const room = Math.min(
    device.limits.sharedBytesPerGroup / (sharedBytes + 2048),
    registersPerUnit / registers,
  );
  const rounds = roundsOf(blocks, room);

  // A warp's cycles for a step. A unit runs four warps at once.
  const [terms, groups] = [termsOf(parameters), Math.max(1, warpDepth / blockSize)];
  const multiplying = terms * (48 + 47 * rowBlocks) + 8 * groups * rowBlocks;
  const step = 8 + 148 * rowBlocks + columnBlocks * multiplying;
  const bytes = tileK * (tileM * elementBytes(typeA) + Math.min(n, tileN) * elementBytes(type));
  const stepping = overlapped(
    (blocks * threads * step) / lanesPerUnit,
    (blocks * bytes) / machine.cacheBytesPerCycle,
    rounds * step,
  );
  const working = (Math.ceil(k / tileK) * stepping + 1490 * rounds) / machine.cyclesPerMicro;
  const moving = memoryMicros(m * k * elementBytes(typeA), machine);
  return 1.6 * machine.launchMicros + overlapped(working, moving);
}
