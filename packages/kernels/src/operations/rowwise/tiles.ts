/** The variants that any GPU runs: rows that a team holds whole, and rows split among groups. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, type Predicate } from "@kernelpick/predicates";
import { type DefinedVariant, defineVariant } from "../../define-variant.js";
import type { Configuration, KernelChoice } from "../../kernel.js";
import { allowsOverlap, canOverlap } from "../../toolkit/cuda/launch-overlap.js";
import { fitsGroup } from "../../toolkit/wgsl/grid.js";
import { loadCounts, passMicros, powersOfTwo, teamFor } from "./layouts.js";
import type { RowOperation, RowProblem } from "./row-operation.js";
import { type Fields, matchesSignature, signatureOf } from "./signature.js";
import {
  emitHeld,
  emitSplit,
  type GpuLanguage,
  type Tiling,
  threadsOf,
  tileLength,
} from "./tiles-source.js";

type Tuned = Pick<Tiling, "team" | "loads">;
type Specialised = Omit<Tiling, keyof Tuned>;

/** A portable kernel loads this many elements at once, or one. */
const lanes = 4;
const largestTeam = 1024;

export function heldRows<Subject extends RowProblem>(
  { schema, formulas }: RowOperation<Subject>,
  language: GpuLanguage,
): DefinedVariant<Subject> {
  return defineVariant<Subject, Specialised, Tuned>({
    name: `${language}-held`,
    language,
    tuned: ["team", "loads"],
    specialise: (problem, device) => specialise(schema, problem, device),
    tunedSpace: ({ n }, { limits }, { vector }) =>
      n > largestTeam * Math.max(...loadCounts) * vector
        ? undefined
        : {
            parameters: { team: powersOfTwo(1, largestTeam), loads: loadCounts },
            constraints: [
              `team * loads * vector >= ${n}`,
              `team == 1 or team * loads * vector < ${2 * n}`,
              `team <= ${limits.threadsPerGroup}`,
            ],
          },
    guesses: ({ n }, _, { vector }) =>
      loadCounts
        .map((loads) => ({ team: teamFor(n, loads * vector), loads }))
        .filter(({ team }) => team <= largestTeam),
    predicate: (tiling) => fits(schema, tiling, tileLength(tiling)),
    emit: (tiling) => emitHeld(language, formulas(tiling as Configuration), tiling),
    estimateMicros: (tiling, problem, device) =>
      estimate(
        tiling,
        Math.ceil((problem.rows * tiling.team) / threadsOf(tiling)),
        problem,
        device,
      ),
  });
}

export function splitRows<Subject extends RowProblem>(
  { schema, formulas }: RowOperation<Subject>,
  language: GpuLanguage,
): DefinedVariant<Subject> {
  return defineVariant<Subject, Specialised, Tuned>({
    name: `${language}-split`,
    language,
    tuned: ["team", "loads"],
    specialise: (problem, device) => specialise(schema, problem, device),
    tunedSpace: ({ n }) =>
      n <= 512 ? undefined : { parameters: { team: [128, 256], loads: [1, 2, 4, 8] } },
    guesses: () => [1, 2, 4].map((loads) => ({ team: 128, loads })),
    predicate: (tiling) => fits(schema, tiling),
    emit: (tiling) => emitSplit(language, formulas(tiling as Configuration), tiling),
    estimateMicros(tiling, problem, device) {
      const groups = problem.rows * Math.ceil(problem.n / tileLength(tiling));
      // The first launch only reads.
      return 1.7 * estimate(tiling, groups, problem, device);
    },
  });
}

/** Split rows, read an element at a time, which suits every length. */
export function lastResortOnGpu<Subject extends RowProblem>(
  { schema }: RowOperation<Subject>,
  problem: Subject,
  device: DeviceInfo,
): KernelChoice {
  const parameters = { ...specialise(schema, problem, device), vector: 1, team: 128, loads: 8 };
  return { variant: `${device.language}-split`, parameters };
}

function specialise(schema: Fields, problem: RowProblem, device: DeviceInfo): Specialised {
  const signature = signatureOf(schema, problem, problem.n % lanes === 0 ? lanes : 1);
  return Object.assign(signature, { overlap: canOverlap(device) });
}

function fits(schema: Fields, tiling: Tiling, capacity?: number): Predicate {
  const threads = threadsOf(tiling);
  return and(
    matchesSignature(schema, tiling, capacity),
    fitsGroup(threads, 16 * threads),
    allowsOverlap(tiling.overlap),
  );
}

function estimate(tiling: Tiling, groups: number, problem: RowProblem, device: DeviceInfo): number {
  const { team, loads, vector } = tiling;
  const combining = { instructions: 4 * Math.min(team, 16) + team / 4, waits: team > 16 ? 2 : 1 };
  const pass = { groups, threads: threadsOf(tiling), team, loads, vector, combining };
  return passMicros(pass, problem, device);
}
