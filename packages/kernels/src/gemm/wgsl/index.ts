import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { holds } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../family.js";
import type { Configuration, KernelChoice } from "../../kernel.js";
import { direct } from "./direct.js";
import { signatureOf, widestSignatureOf } from "./signature.js";
import { type Lanes, thin } from "./thin.js";
import { type Tiling, tiled } from "./tiled.js";

export const variants: readonly Variant<GemmProblem>[] = [tiled, thin, direct];

/** Fits every WebGPU device. */
const lastResort: Tiling = {
  tileM: 64,
  tileN: 64,
  tileK: 16,
  threadM: 8,
  threadN: 4,
  stages: 1,
  groupsPerUnit: 2,
};

const tilings: readonly Tiling[] = [
  { tileM: 128, tileN: 128, tileK: 8, threadM: 8, threadN: 8, stages: 1, groupsPerUnit: 2 },
  { tileM: 128, tileN: 64, tileK: 16, threadM: 8, threadN: 8, stages: 1, groupsPerUnit: 4 },
  { ...lastResort, groupsPerUnit: 4 },
  { tileM: 64, tileN: 16, tileK: 32, threadM: 4, threadN: 4, stages: 1, groupsPerUnit: 8 },
  { tileM: 16, tileN: 64, tileK: 32, threadM: 4, threadN: 4, stages: 1, groupsPerUnit: 8 },
];

function laneLayouts({ n, transA, typeA }: GemmProblem): Lanes[] {
  const columns = Math.min(4, 2 ** Math.ceil(Math.log2(Math.max(1, n))));
  const threadK = typeA === "q4" ? 16 : 8;
  const shapes =
    transA === "N"
      ? ([
          [8, 32],
          [2, 128],
          [16, 8],
        ] as const)
      : ([
          [4, 32],
          [1, 128],
          [16, 8],
        ] as const);
  return shapes.flatMap(([lanesM, lanesK]) =>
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
  const best = (variant: Variant<GemmProblem>, list: readonly Configuration[]): Guess[] =>
    (variant.space(problem, device) ? list : [])
      .map((own) => ({ ...signature, ...own }))
      .filter((parameters) => holds(variant.predicate(parameters), subject))
      .map((parameters) => ({
        choice: { variant: variant.name, parameters },
        micros: variant.estimateMicros?.(parameters, problem, device) ?? 0,
      }))
      .sort(byEstimate)
      .slice(0, 1);
  const guesses = [
    ...best(tiled, tilings),
    ...best(thin, laneLayouts(problem)),
    ...best(direct, [{ threads: 64 }]),
  ];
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
