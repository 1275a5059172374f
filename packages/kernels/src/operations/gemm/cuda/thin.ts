import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, type Predicate, type SpaceDefinition } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { registersPerUnit } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { warpTeam } from "../../../toolkit/cuda/barriers.js";
import { accumulatorBytes } from "../../../toolkit/cuda/elements.js";
import { constants } from "../../../toolkit/cuda/entry-point.js";
import { estimateTiled, softMaximum } from "./estimate.js";
import { allowsVector, type Input, inputsOf, widestVector } from "./inputs.js";
import { gemmProduct, type Product } from "./product.js";
import { pairLayout, singleLayout } from "./result.js";
import { fitsIndex, type Schedule, type Sharing, sharings } from "./schedule.js";
import { thinShortlist } from "./shortlists.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { foldLanes, ownership, thinBody, thinProduct } from "./thin-source.js";
import { heldTile, lanesFor } from "./tile-reader.js";
import { emitTiled } from "./tiled-kernel.js";

export type ThinSpecialised = Signature & {
  /** The small size. The other one's input is "the matrix", and this one's "the vectors". */
  readonly side: "m" | "n";
  /** The elements in one load of the matrix. */
  readonly vector: number;
};

export type ThinTiling = {
  /** The vectors that a block takes. */
  readonly width: number;
  readonly threads: number;
  /** Threads side by side along the matrix's contiguous axis. */
  readonly lanes: number;
  /** The loads that each thread has in flight. */
  readonly loads: number;
  readonly sharing: Sharing;
  readonly fill: number;
};

type ThinParameters = ThinSpecialised & ThinTiling;

const widths = [1, 2, 4, 8, 16];
/** Past this, reading the matrix once for each block of vectors costs more than a tile's padding. */
const widestSide = 48;

function rolesOf(
  parameters: Pick<ThinParameters, "side" | "transA" | "transB">,
): readonly [Input, Input] {
  const [a, b] = inputsOf(parameters);
  return parameters.side === "n" ? [a, b] : [b, a];
}

function tileOf(parameters: ThinParameters): { rows: number; tileK: number; owned: number } {
  const { threads, lanes, loads, vector } = parameters;
  const [span, lines] = [lanes * vector, (threads / lanes) * loads];
  return rolesOf(parameters)[0].alongK
    ? { rows: lines, tileK: span, owned: loads }
    : { rows: span, tileK: lines, owned: vector };
}

function scheduleOf(parameters: ThinParameters): Schedule {
  const { side, width, sharing, fill } = parameters;
  const { rows, tileK } = tileOf(parameters);
  const [tileM, tileN] = side === "n" ? [rows, width] : [width, rows];
  return { tileM, tileN, tileK, sharing, fill, combineSteps: 1 / 16 };
}

function registersOf(parameters: ThinParameters): number {
  const { threads, width, loads, vector, type } = parameters;
  const { tileK, owned } = tileOf(parameters);
  const accumulators = (width * (owned + tileK / threads + 1) * accumulatorBytes(type)) / 4;
  return accumulators + 2 * loads * Math.ceil((vector * elementBytes(type)) / 4) + 40;
}

function occupancyOf(parameters: ThinParameters): number {
  return Math.max(1, Math.floor((registersOf(parameters) > 128 ? 256 : 512) / parameters.threads));
}

export function emitThin(parameters: ThinParameters, product: Product): KernelCode {
  const { width, threads, lanes, vector, type } = parameters;
  const { readers } = product;
  const gated = isGated(parameters.activation);
  const [matrix, vectors] = rolesOf(parameters);
  const { rows, tileK } = tileOf(parameters);
  const totals = Math.ceil((width * rows) / threads);
  const teams = Math.ceil(Math.min(threads, width * rows) / 32);
  const vectorLanes = lanesFor(vectors.alongK ? tileK : width, threads);
  return emitTiled({
    signature: parameters,
    product,
    schedule: scheduleOf(parameters),
    summary: `Thin ${product.title}: a block multiplies ${rows} rows of a matrix by ${width} of a few vectors.`,
    constants: constants(
      { ROWS: rows, WIDTH: width, TILE_K: tileK },
      { THREADS: threads, LANES: lanes, TEAMS: teams, TOTALS: totals },
    ),
    team: warpTeam,
    teams,
    partialBytes: teams * 32 * totals * accumulatorBytes(type),
    definitions: code`
      ${gated ? pairLayout : singleLayout}

      ${readers.definitions}

      ${heldTile}

      using Matrix = ${readers.type({ input: matrix, outer: rows, vector, lanes })};
      using Vectors = ${readers.type({ input: vectors, outer: width, vector: 1, lanes: vectorLanes })};

      ${ownership(matrix)}

      ${foldLanes}

      ${thinProduct}`,
    body: thinBody(matrix, vectors, product, gated),
    threads,
    occupancy: occupancyOf(parameters),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): ThinSpecialised | undefined {
  const { transA, transB } = problem;
  // A gated pair must lie in neighbouring threads.
  const isTall = problem.n <= problem.m || isGated(problem.activation);
  const side: ThinSpecialised["side"] = isTall ? "n" : "m";
  const signature = problem[side] <= widestSide ? signatureOf(problem, device) : undefined;
  const [matrix] = rolesOf({ transA, transB, side });
  return signature && Object.assign(signature, { side, vector: widestVector(matrix, problem) });
}

function tunedSpace(
  problem: GemmProblem,
  _: DeviceInfo,
  specialised: ThinSpecialised,
): SpaceDefinition {
  const [matrix] = rolesOf(specialised);
  const snug = widths.find((width) => width >= problem[specialised.side]) ?? 16;
  const [span, lines] = ["lanes * vector", "threads / lanes * loads"];
  const [rows, tileK, owned, groups, pitch] = matrix.alongK
    ? [lines, span, "loads", "ceil(lanes / 32)", "width"]
    : [span, lines, "vector", "threads / max(lanes, 32)", "(width + 4 if width > 4 else width)"];
  return {
    parameters: {
      width: snug > 4 ? [snug, snug / 2] : [snug],
      threads: [128, 256, 512],
      lanes: [1, 2, 4, 8, 16, 32, 64, 128, 256],
      loads: [2, 4, 8],
      sharing: sharings,
      fill: [1, 2, 4],
    },
    constraints: [
      "lanes <= threads",
      `${span} * ${elementBytes(problem.type)} >= 16`,
      `width * ${owned} * ${accumulatorBytes(problem.type)} <= 256`,
      `width * ${tileK} <= 16 * threads`,
      `(2 * ${pitch} * ${tileK} + ${groups} * width * ${rows}) * ${accumulatorBytes(problem.type)} <= 49152`,
      "fill == 1 or sharing != 'none' and fill * threads <= 1024",
    ],
  };
}

function predicate(parameters: ThinParameters): Predicate {
  return and(
    matchesSignature(parameters),
    allowsVector(rolesOf(parameters)[0], parameters.vector),
    fitsIndex(scheduleOf(parameters)),
  );
}

function estimateMicros(
  parameters: ThinParameters,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { threads, lanes, loads, vector, width, type } = parameters;
  const { rows, tileK, owned } = tileOf(parameters);
  const bytes = elementBytes(type);
  // Memory prefers long runs: a narrow strip wastes part of every access.
  const waste = 1 + 50 / (lanes * vector * bytes);
  const staging = ((rolesOf(parameters)[1].alongK ? 14.6 : 27) * width * tileK) / threads;
  const perThread = loads * (vector * (width + 2) + width + 4) + staging + 20;
  const spilling = 1 + 0.012 * Math.max(0, registersOf(parameters) - registersPerUnit / threads);
  const stepBytes = tileK * bytes * (rows * waste + width);
  const step = spilling * softMaximum(stepBytes / 63, 0.0085 * perThread * threads);
  const costs = {
    step,
    stepLatency: 820 + 0.3 * step,
    stepBytes,
    piece: 143 + 0.11 * width * owned * threads,
    partial: 80 + 0.094 * width * rows,
    occupancy: occupancyOf(parameters),
  };
  return estimateTiled(scheduleOf(parameters), costs, problem, device);
}

/** Streams the large input through registers once, for a small m or n. */
export const thin: VariantDefinition<GemmProblem, ThinSpecialised, ThinTiling> = {
  name: "cuda-thin",
  language: "cuda",
  tuned: ["width", "threads", "lanes", "loads", "sharing", "fill"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, thinShortlist),
  predicate,
  emit: (parameters) => emitThin(parameters, gemmProduct(parameters)),
  estimateMicros,
};
