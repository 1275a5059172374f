/**
 * The kernel for products with few columns, which memory bounds. A is read once, straight into
 * registers. A group is lanesM × lanesK threads; each sums four rows over its share of k, and the
 * shares are added at the end.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, inRange, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code, plus, times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { fitsGroup } from "../../../toolkit/wgsl/grid.js";
import { blockProduct } from "./block-product.js";
import { bytesOfA, bytesOfB, estimateScheduled } from "./estimates.js";
import { gemmProduct, type Product } from "./product.js";
import { readerOfA } from "./quantised-reader.js";
import { denseReader, type Reader } from "./readers.js";
import { type Schedule, scheduledKernel } from "./schedule.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { splitChoices } from "./spaces.js";
import type { Lanes } from "./tuned.js";

/** Past this many columns, reading A again for each few of them never pays. */
const mostColumns = 64;
/** How many sums a thread adds between two barriers. */
const foldRadix = 8;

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
  const layouts: Lanes[] = [];
  for (const [lanesM, lanesK] of laneShapes[transA === "N" ? "N" : "T"]) {
    for (const groupsPerUnit of [0, 4]) {
      layouts.push({ lanesM, lanesK, columns, threadK, subgroup: 1, groupsPerUnit });
    }
  }
  return layouts;
}

export const thin: VariantDefinition<GemmProblem, Signature, Lanes> = {
  name: "wgslThin",
  language: "wgsl",
  tuned: ["lanesM", "lanesK", "columns", "threadK", "subgroup", "groupsPerUnit"],
  specialise: (problem, device) =>
    problem.n > mostColumns ? undefined : signatureOf(problem, device),
  tunedSpace(problem, device, signature) {
    const depths = signature.blockSize ? [8, 16, 32, 64] : [4, 8, 16];
    // A software driver takes many seconds to compile a large kernel, and gains nothing from it.
    return {
      parameters: {
        lanesM: sizesCovering(problem.m / 4, [1, 2, 4, 8, 16, 32]),
        lanesK: sizesCovering(problem.k / 4, [4, 8, 16, 32, 64, 128, 256]),
        columns: sizesCovering(problem.n, device.software ? [1, 2, 4] : [1, 2, 4, 8]).slice(-2),
        threadK: device.software ? depths.slice(0, 1) : depths,
        subgroup: [...new Set([1, Math.max(1, device.subgroupMin)])],
        groupsPerUnit: splitChoices(signature, problem, device, 32 * problem.n),
      },
      constraints: [
        "min(32, m) <= lanesM * lanesK <= min(512, device.limits.threadsPerGroup)",
        "subgroup <= lanesM * lanesK",
        "16 * columns * lanesM * lanesK <= device.limits.sharedBytesPerGroup",
        "columns * threadK <= 64",
      ],
      constants: { device, m: problem.m },
    };
  },
  guesses: laneLayouts,
  predicate: (parameters) => and(matchesSignature(parameters), fitsLanes(parameters)),
  emit(parameters) {
    const { threadK, blockSize = 0 } = parameters;
    const a = readerOfA(parameters, Math.min(threadK, blockSize, 32) / 8);
    return emitThin(parameters, gemmProduct(parameters), [
      a,
      denseReader(parameters, "B", "depth"),
    ]);
  },
  estimateMicros,
};

/** What a layout of lanes asks of a device. */
export function fitsLanes({ lanesM, lanesK, columns, subgroup }: Lanes): Predicate {
  const threads = lanesM * lanesK;
  return and(
    fitsGroup(threads, 16 * columns * threads),
    subgroup > 1 ? inRange("device.subgroupMin", { min: subgroup }) : always,
  );
}

function scheduleOf({ lanesM, lanesK, columns, threadK, groupsPerUnit }: Lanes): Schedule {
  return { tileM: 4 * lanesM, tileN: columns, tileK: lanesK * threadK, groupsPerUnit };
}

/** The runs of `b` must lie along k. */
export function emitThin(
  parameters: Lanes,
  product: Product,
  [a, b]: readonly [Reader, Reader],
): KernelCode {
  const { lanesM, lanesK, columns, threadK, subgroup } = parameters;
  const threads = lanesM * lanesK;
  const sums = times(columns, (column) => `sum${column}`);
  const depths = times(threadK / a.length, (turn) => turn * lanesK * a.length);

  // Neighbouring threads follow the axis along which A is contiguous.
  const [laneM, laneK, laneStride] =
    a.direction === "outer"
      ? [`thread % ${lanesM}`, `thread / ${lanesM}`, lanesM]
      : [`thread / ${lanesK}`, `thread % ${lanesK}`, 1];
  const shuffled = Math.min(lanesK, Math.max(1, subgroup / laneStride));
  const body = code`
    let row = tile.row + ${laneM} * 4;
    let column = tile.column;
    let laneK = ${laneK};

    ${sums.map((sum) => `var ${sum} = vec4f();`)}
    for (var depth = tile.start + laneK * ${a.length}; depth < tile.end; depth += ${lanesK * threadK}) {
      ${blockProduct(a, b, sums, depths)}
    }

    ${times(Math.log2(shuffled), (bit) => sums.map((sum) => `${sum} += subgroupShuffleXor(${sum}, ${laneStride << bit});`))}
    ${foldLanes(sums, { from: lanesK, to: shuffled, laneStride })}
    if (laneK == 0) {
      ${sums.map((sum, index) => `deliver(tile.split, row, ${plus("column", index)}, ${sum});`)}
    }`;
  const shares = `var<workgroup> shares: array<array<vec4f, ${threads}>, ${columns}>;`;
  const pieces = [a, b, { bindings: [], source: shuffled < lanesK ? shares : "" }];
  const program = { threads, pieces, body, subgroups: shuffled > 1 };
  return scheduledKernel(product, scheduleOf(parameters), program);
}

/** Adds the sums of the first `from` lanes of k into the first `to`, through workgroup memory. */
function foldLanes(
  sums: readonly string[],
  { from, to, laneStride }: { from: number; to: number; laneStride: number },
): string {
  if (from === to) return "";
  const left = Math.max(to, from / foldRadix);
  const others = (column: number): string[] =>
    times(
      from / left - 1,
      (other) => `shares[${column}][thread + ${(other + 1) * left * laneStride}]`,
    );
  // Lanes that go on never publish, so no place is written while it may still be read.
  return code`
    if (laneK >= ${left} && laneK < ${from}) {
      ${sums.map((sum, column) => `shares[${column}][thread] = ${sum};`)}
    }
    workgroupBarrier();
    if (laneK < ${left}) {
      ${sums.map((sum, column) => `${sum} += ${others(column).join(" + ")};`)}
    }
    ${foldLanes(sums, { from: left, to, laneStride })}`;
}

function estimateMicros(
  parameters: Signature & Lanes,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { lanesM, lanesK, columns, threadK, subgroup, blockSize } = parameters;
  const schedule = scheduleOf(parameters);
  const { tileM, tileK } = schedule;
  // Memory moves whole lines, so neighbours that read less than one waste some of it.
  const runBytes = bytesOfA(problem) * (problem.transA === "N" ? tileM : tileK);
  const waste = Math.sqrt(Math.max(1, 128 / runBytes));
  const weights = 4 * threadK;
  return estimateScheduled(schedule, problem, device, {
    threads: lanesM * lanesK,
    registers: 24 + 4 * columns + threadK * columns + (weights * bytesOfA(problem)) / 4,
    sharedBytes: subgroup >= lanesK && problem.transA !== "N" ? 0 : 16 * columns * lanesM * lanesK,
    stepInstructions: weights * (1.25 * columns + (blockSize ? 5 : 2)) + 3 * threadK * columns + 40,
    finalInstructions: 120 + columns * Math.log2(lanesK) * (subgroup > 1 ? 12 : 30),
    stepBytes: tileK * (waste * tileM * bytesOfA(problem) + columns * bytesOfB(problem)),
  });
}
