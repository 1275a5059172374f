import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, evaluateExpression, includes, inRange } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { type Stage, stageMicros } from "../../../machine/stage.js";
import { countLines } from "../operands.js";
import type { Dialect, Layout } from "./dialect.js";
import { bytesAlongLines, sortInstructions } from "./estimate.js";
import { fits, layoutOf, powerOfTwo } from "./launching.js";
import { emitSieve, listedItems, type SieveParameters, slicing } from "./sieve-source.js";
import { delegatesOf, type SieveShape, sharedBytesOf } from "./sifting.js";

const capacities = [256, 512, 1024, 2048, 4096, 8192, 16384];

/** The CUDA feature that arrived together with overlapping launches. */
const overlapFeature = "clusters";

/** What it costs a group to sift `length` entries for the best k. */
export function siftCost(
  shape: SieveShape,
  length: number,
  k: number,
): Pick<Stage, "threads" | "instructions" | "waits" | "sharedBytes"> {
  const { threads, items, capacity } = shape;
  const tiles = Math.ceil(length / (threads * items));
  // Each overflow raises the bar until the list fills so many times more slowly.
  const gain = capacity / (1.3 * k + 16);
  const delegates = threads * delegatesOf(shape);
  const hasTeams = 4 * k <= threads;
  const hasDelegates = !hasTeams && 2 * k <= delegates && length > 2.5 * k + 32;
  const perTile = hasDelegates ? 1.2 * k : hasTeams ? k * (0.6 + Math.log(k)) : threads * items;
  const passing = Math.min(length, perTile * tiles);
  const overflows = Math.max(0, Math.ceil(Math.log(passing / capacity) / Math.log(gain)));
  const thinning = (count: number): number => 300 + (45 * count) / threads;
  const instructions = [
    100 + tiles * (70 + 10 * items),
    hasDelegates ? thinning(delegates) : 0,
    overflows * thinning(capacity),
    passing > Math.max(64, 1.25 * k + 16) ? thinning(Math.min(passing, 0.6 * capacity)) : 0,
    (50 * (overflows * capacity + Math.min(passing, capacity))) / threads,
  ];
  return {
    threads,
    instructions: instructions.reduce((sum, part) => sum + part),
    waits: 1 + tiles / 2,
    sharedBytes: sharedBytesOf(shape),
  };
}

function estimateMicros(
  parameters: SieveParameters,
  problem: TopkProblem,
  device: DeviceInfo,
): number {
  const scope: Record<string, unknown> = { ...problem, device };
  for (const [name, size] of Object.entries(slicing(parameters) ?? {})) {
    scope[name] = evaluateExpression(String(size), scope);
  }
  const [slices, shortlist] = [Number(scope.slices), Number(scope.shortlist)];
  const [lines, k] = [countLines(problem), Math.max(1, problem.k)];
  const finished = (stage: Stage): Stage => ({
    ...stage,
    instructions: stage.instructions + sortInstructions(shortlist, parameters.threads),
  });
  const sifting = {
    ...siftCost(parameters, Math.min(problem.n, Number(scope.sliceLength)), k),
    groups: lines * slices,
    bytes: bytesAlongLines(problem),
  };
  if (slices === 1) return stageMicros(finished(sifting), device);
  const merging = {
    ...siftCost({ ...parameters, items: listedItems }, slices * shortlist, k),
    groups: lines,
    bytes: 0,
  };
  return stageMicros(sifting, device) + stageMicros(finished(merging), device);
}

type Specialised = Layout & Pick<SieveParameters, "overlap">;
type Tuned = Omit<SieveParameters, keyof Specialised>;

function guess(problem: TopkProblem, device: DeviceInfo): Tuned {
  const { n, k } = problem;
  const { threadsPerGroup, sharedBytesPerGroup } = device.limits;
  // With few lines a group has its multiprocessor to itself, and more threads only help.
  const isAlone = countLines(problem) < device.computeUnits;
  const leastThreads = isAlone && n > 2 ** 16 ? 512 : 256;
  const mostThreads = Math.min(threadsPerGroup, powerOfTwo(k, leastThreads, isAlone ? 1024 : 512));
  const items = n > 2048 ? 16 : 8;
  const threads = powerOfTwo(n / items, 32, mostThreads);
  const roomy = powerOfTwo(Math.max(2 * k, Math.min(n, 4 * k), 4 * threads), 256, 16384);
  const capacity =
    capacities.findLast(
      (each) =>
        each <= roomy && sharedBytesOf({ threads, items, capacity: each }) <= sharedBytesPerGroup,
    ) ?? roomy;
  return { threads, items, capacity, fill: Math.max(1, 512 / Math.max(128, threads)) };
}

/** A workgroup per line, or per slice of a line with a merge. It suits all but short lines. */
export function sieve(dialect: Dialect): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Specialised, Tuned>({
    name: `${dialect.language}-sieve`,
    language: dialect.language,
    tuned: ["threads", "items", "capacity", "fill"],
    specialise: (problem, { features }) => ({
      overlap: features.includes(overlapFeature),
      ...layoutOf(problem),
    }),
    tunedSpace(problem, { limits, computeUnits }) {
      const { n, k } = problem;
      const usefulCapacity = Math.max(2 * k, Math.min(n, Math.max(16 * k, 2048)));
      const parameters = {
        threads: [32, 64, 128, 256, 512, 1024].filter(
          (threads) => threads <= Math.min(limits.threadsPerGroup, Math.max(32, n / 4)),
        ),
        items: [8, 16, 32],
        capacity: capacities.filter(
          (each) => each >= 2 * k && each <= powerOfTwo(usefulCapacity, 256, Infinity),
        ),
        fill: [0, 1, 2, 4, 8].filter(
          (fill) => fill === 0 || fill * computeUnits >= 2 * countLines(problem),
        ),
      };
      if (parameters.capacity.length === 0) return undefined;
      const constraints = [
        `threads * items < ${Math.max(2 * n, 257)}`,
        "threads * items <= 16384 and 2 * threads <= capacity",
        "threads * fill <= 2048",
      ];
      return { parameters, constraints };
    },
    guesses: (problem, device) => [guess(problem, device)],
    predicate: (parameters) =>
      and(
        fits(parameters, parameters.threads, sharedBytesOf(parameters)),
        inRange("k", { max: parameters.capacity / 2 + 1 }),
        ...(parameters.overlap ? [includes("device.features", overlapFeature)] : []),
      ),
    emit: (parameters) => emitSieve(parameters, dialect),
    estimateMicros,
  });
}
