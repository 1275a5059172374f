import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, includes } from "@kernelpick/predicates";
import { type DefinedVariant, defineVariant } from "../../define-variant.js";
import type { Configuration, KernelCode } from "../../kernel.js";
import { storageBytes } from "../../storage.js";
import { argumentsOf, buffer, scalar } from "../../toolkit/cuda/entry-point.js";
import { allowsOverlap, canOverlap } from "../../toolkit/cuda/launch-overlap.js";
import { type RegisterTiling, registersSource, threadsOf } from "./cuda-source.js";
import { loadCounts, passMicros, powersOfTwo, teamFor } from "./layouts.js";
import { presentOperands } from "./operands.js";
import type { RowOperation, RowProblem } from "./row-operation.js";
import { matchesSignature, signatureOf } from "./signature.js";

type Tuned = Pick<RegisterTiling, "team" | "loads" | "blocks" | "prefetch">;
type Specialised = Omit<RegisterTiling, keyof Tuned>;

const largestTeam = 1024;
/** A block of a cluster holds a part of one row, and is one team. */
const leastClusteredTeam = 128;
/** The largest cluster that every card with clusters launches. */
const largestCluster = 8;
/** What a block's values and prefetched weights may take, of a multiprocessor's 65,536 registers. */
const mostRegisters = 40_960;

/** Reads a row once, with shuffles for its statistics. Rounding two elements at once needs sm_80. */
export function cudaRegisters<Subject extends RowProblem>(
  operation: RowOperation<Subject>,
): DefinedVariant<Subject> {
  const { schema } = operation;
  return defineVariant<Subject, Specialised, Tuned>({
    name: "cuda-registers",
    language: "cuda",
    tuned: ["team", "loads", "blocks", "prefetch"],
    specialise: (problem, device) =>
      device.features.includes("mma")
        ? Object.assign(signatureOf(schema, problem, 16 / storageBytes[problem.type]), {
            overlap: canOverlap(device),
          })
        : undefined,
    tunedSpace(problem, device, { vector }) {
      const layouts = layoutsOf(problem, device, vector);
      if (layouts.length === 0) return undefined;
      return {
        parameters: {
          team: powersOfTwo(1, largestTeam),
          loads: loadCounts,
          blocks: clusterSizes(device),
          prefetch: problem.scale || problem.bias ? [false, true] : [false],
        },
        constraints: [
          `blocks * team * loads * vector >= ${problem.n}`,
          `blocks * team == 1 or blocks * team * loads * vector < ${2 * problem.n}`,
          `blocks == 1 or team >= ${leastClusteredTeam}`,
          `team * loads * vector <= ${mostRegisters}`,
        ],
      };
    },
    guesses: (problem, device, { vector }) => layoutsOf(problem, device, vector),
    predicate: (tiling) =>
      and(
        matchesSignature(
          schema,
          tiling,
          tiling.blocks * tiling.team * tiling.loads * tiling.vector,
        ),
        includes("device.features", "mma"),
        tiling.blocks > 1 ? includes("device.features", "clusters") : always,
        allowsOverlap(tiling.overlap),
      ),
    emit: (tiling) => emit(operation, tiling),
    estimateMicros,
  });
}

function clusterSizes({ features }: DeviceInfo): number[] {
  return powersOfTwo(1, features.includes("clusters") ? largestCluster : 1);
}

/** For each count of loads and of blocks, the smallest team that holds a row. */
function layoutsOf(problem: RowProblem, device: DeviceInfo, vector: number): Tuned[] {
  const isWeighted = Boolean(problem.scale || problem.bias);
  return clusterSizes(device).flatMap((blocks) =>
    loadCounts.flatMap((loads) => {
      const team = teamFor(problem.n, blocks * loads * vector);
      const fits = team <= largestTeam && team * loads * vector <= mostRegisters;
      if (!fits || (blocks > 1 && team < leastClusteredTeam)) return [];
      return [{ team, loads, blocks, prefetch: isWeighted && loads <= 2 }];
    }),
  );
}

function emit<Subject extends RowProblem>(
  { schema, formulas }: RowOperation<Subject>,
  tiling: RegisterTiling,
): KernelCode {
  const { team, blocks, overlap } = tiling;
  const threads = threadsOf(tiling);
  const scalars = Object.keys(schema.fields).filter(
    (name) => schema.fields[name]?.role === "scalar",
  );
  const parameters = [
    presentOperands(tiling).map(({ name, access }) =>
      buffer(access === "read" ? "const Input*" : "Output*", name),
    ),
    [scalar("int", "rows"), scalar("int", "n"), ...scalars.map((name) => scalar("float", name))],
  ];
  return {
    source: registersSource(formulas(tiling as Configuration), tiling, parameters),
    launches: [
      {
        entry: "rescaleRows",
        arguments: argumentsOf(parameters),
        grid: [blocks > 1 ? `rows * ${blocks}` : `ceil(rows / ${threads / team})`, 1, 1],
        block: [threads, 1, 1],
        ...(blocks > 1 && { cluster: [blocks, 1, 1] }),
        overlapsPrevious: overlap,
        when: "n > 0",
      },
    ],
  };
}

function estimateMicros(tiling: RegisterTiling, problem: RowProblem, device: DeviceInfo): number {
  const { team, loads, vector, blocks, prefetch } = tiling;
  const threads = threadsOf(tiling);
  const isLate = (problem.scale || problem.bias) && !prefetch;
  const combining = {
    instructions: 4 * Math.log2(team * blocks) + (team > 32 ? 12 : 0) + (blocks > 1 ? 30 : 0),
    waits: (team > 32 ? 0.2 : 0) + (blocks > 1 ? 1 : 0) + (isLate ? 0.5 : 0),
  };
  const groups = Math.ceil((problem.rows * blocks * team) / threads);
  return passMicros({ groups, threads, team, loads, vector, combining }, problem, device);
}
