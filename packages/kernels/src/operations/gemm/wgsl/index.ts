import type { DeviceInfo, Triple } from "@kernelpick/gpu-backend";
import { holds } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../../family.js";
import type { Configuration, KernelChoice } from "../../../kernel.js";
import { direct } from "./direct.js";
import { signatureOf, widestSignatureOf } from "./signature.js";
import { type Lanes, thin } from "./thin.js";
import { type Tiling, tiled } from "./tiled.js";

export const variants: readonly Variant<GemmProblem>[] = [tiled, thin, direct];

function tiling(
  [tileM, tileN, tileK]: Triple,
  [threadM, threadN]: readonly [number, number],
  groupsPerUnit: number,
): Tiling {
  return { tileM, tileN, tileK, threadM, threadN, stages: 1, groupsPerUnit };
}

/** Fits every WebGPU device, and is small enough for a software driver. */
const lastResort = tiling([64, 64, 8], [8, 4], 4);

const tilings: readonly Tiling[] = [
  tiling([128, 128, 16], [8, 8], 2),
  tiling([64, 128, 16], [8, 8], 2),
  tiling([64, 64, 16], [8, 4], 4),
  tiling([64, 16, 16], [4, 4], 8),
  tiling([16, 128, 16], [4, 4], 4),
].flatMap((splitting) => [{ ...splitting, groupsPerUnit: 0 }, splitting]);

/** Pairs of lanesM and lanesK, for each way that A can lie. */
const laneShapes = {
  N: [
    [8, 32],
    [2, 128],
    [16, 8],
  ],
  T: [
    [4, 32],
    [1, 128],
    [16, 8],
  ],
} as const;

/** Without subgroups: how they map to threads is not specified, so it takes a check on the device. */
function laneLayouts({ n, transA, typeA }: GemmProblem, { software }: DeviceInfo): Lanes[] {
  const columns = Math.min(4, 2 ** Math.ceil(Math.log2(Math.max(1, n))));
  const threadK = (typeA === "q4" ? 16 : 8) / (software ? 2 : 1);
  return laneShapes[transA === "N" ? "N" : "T"].flatMap(([lanesM, lanesK]) =>
    [0, 4].map((groupsPerUnit) => ({
      lanesM,
      lanesK,
      columns,
      threadK,
      subgroup: 1,
      groupsPerUnit,
    })),
  );
}

/** Of a short list for each variant, the one with the best estimate; then the last resort. */
export function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  const subject = { ...problem, device };
  const last = { ...widestSignatureOf(problem, device), ...lastResort };
  if (problem.type === "f64" || !holds(tiled.predicate(last), subject)) return [];

  const signature = signatureOf(problem, device);
  const best = (variant: Variant<GemmProblem>, list: readonly Configuration[]): Guess | undefined =>
    variant.space(problem, device) &&
    list
      .map((own) => ({ ...signature, ...own }))
      .map((parameters) => ({
        choice: { variant: variant.name, parameters },
        micros: variant.estimateMicros?.(parameters, problem, device) ?? 0,
      }))
      .sort(byEstimate)
      .find(({ choice }) => holds(variant.predicate(choice.parameters), subject));
  const guesses = [
    best(tiled, device.software ? [lastResort] : tilings),
    best(thin, laneLayouts(problem, device)),
    best(direct, [{ threads: 64 }]),
  ].filter((guess) => guess !== undefined);
  return [
    ...guesses.sort(byEstimate).map(({ choice }) => choice),
    { variant: tiled.name, parameters: last },
  ];
}

interface Guess {
  readonly choice: KernelChoice;
  readonly micros: number;
}

function byEstimate(first: Guess, second: Guess): number {
  return first.micros - second.micros;
}
