/**
 * The kernel for products that arithmetic bounds. A group stages tiles of A and B in workgroup
 * memory, and each thread keeps threadM × threadN accumulators in registers.
 */
import type { DeviceInfo, Triple } from "@kernelpick/gpu-backend";
import { and, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code, plus, times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { fitsGroup } from "../../../toolkit/wgsl/grid.js";
import { bytesOfA, bytesOfB, estimateScheduled } from "./estimates.js";
import { gemmProduct, type Product } from "./product.js";
import { readerOfA } from "./quantised-reader.js";
import { contiguousDirection, denseReader, type Reader } from "./readers.js";
import { scheduledKernel } from "./schedule.js";
import { sharedTile, tileLength } from "./shared-tile.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { splitChoices } from "./spaces.js";
import type { Tiling } from "./tuned.js";

function tiling(
  [tileM, tileN, tileK]: Triple,
  [threadM, threadN]: readonly [number, number],
  groupsPerUnit: number,
): Tiling {
  return { tileM, tileN, tileK, threadM, threadN, stages: 1, groupsPerUnit };
}

/** Fits every WebGPU device, and is small enough for a software driver. */
export const modestTiling = tiling([64, 64, 8], [8, 4], 4);

const tilings: readonly Tiling[] = [
  tiling([128, 128, 16], [8, 8], 2),
  tiling([64, 128, 16], [8, 8], 2),
  tiling([64, 64, 16], [8, 4], 4),
  tiling([64, 16, 16], [4, 4], 8),
  tiling([16, 128, 16], [4, 4], 4),
].flatMap((splitting) => [{ ...splitting, groupsPerUnit: 0 }, splitting]);

export const tiled: VariantDefinition<GemmProblem, Signature, Tiling> = {
  name: "wgslTiled",
  language: "wgsl",
  tuned: ["tileM", "tileN", "tileK", "threadM", "threadN", "stages", "groupsPerUnit"],
  specialise: signatureOf,
  tunedSpace(problem, device, signature) {
    return {
      parameters: {
        tileM: sizesCovering(problem.m, [16, 32, 64, 128, 256]),
        tileN: sizesCovering(problem.n, [16, 32, 64, 128]),
        // A software driver takes many seconds to compile a large kernel, and gains nothing from it.
        ...(device.software
          ? { tileK: [8], threadM: [4, 8], threadN: [4] }
          : { tileK: [8, 16, 32], threadM: [4, 8, 16], threadN: [4, 8] }),
        stages: [1, 2],
        groupsPerUnit: splitChoices(signature, problem, device, 128 * 128),
      },
      constraints: [
        "32 <= tileM * tileN / (threadM * threadN) <= 256",
        // The tiles on their way through registers must leave room for the accumulators.
        "(tileM + tileN) * tileK * threadM * threadN <= 64 * tileM * tileN",
        "threadM <= 2 * threadN",
        "stages * (4 * tileK * (tileM + tileN) + 256) <= device.limits.sharedBytesPerGroup",
      ],
      constants: { device },
    };
  },
  guesses: (_, device) => (device.software ? [modestTiling] : tilings),
  predicate: (parameters) => and(matchesSignature(parameters), fitsTiling(parameters)),
  emit: (parameters) =>
    emitTiled(parameters, gemmProduct(parameters), [
      readerOfA(parameters),
      denseReader(parameters, "B"),
    ]),
  estimateMicros,
};

/** What a tiling asks of a device. */
export function fitsTiling(parameters: Signature & Tiling): Predicate {
  return fitsGroup(threadsOf(parameters), sharedBytesOf(parameters));
}

function threadsOf({ tileM, tileN, threadM, threadN }: Tiling): number {
  return (tileM / threadM) * (tileN / threadN);
}

function sharedBytesOf(parameters: Signature & Tiling): number {
  const { tileM, tileN, tileK: depth, stages, blockSize } = parameters;
  const [directionA, directionB] = [
    contiguousDirection(parameters, "A"),
    contiguousDirection(parameters, "B"),
  ];
  const a = tileLength({
    width: tileM,
    depth,
    direction: directionA,
    runLength: blockSize ? 8 : 4,
  });
  const b = tileLength({ width: tileN, depth, direction: directionB, runLength: 4 });
  return 16 * stages * (a + b);
}

export function emitTiled(
  parameters: Tiling,
  product: Product,
  [readerA, readerB]: readonly [Reader, Reader],
): KernelCode {
  const { tileM, tileN, tileK, threadM, threadN, stages } = parameters;
  const threads = threadsOf(parameters);
  const [lanesM, lanesN] = [tileM / threadM, tileN / threadN];
  const [quadsM, quadsN] = [threadM / 4, threadN / 4];
  const a = sharedTile(readerA, { width: tileM, depth: tileK, threads, stages });
  const b = sharedTile(readerB, { width: tileN, depth: tileK, threads, stages });

  // A thread's quads lie a group's width apart, so that neighbours read neighbouring vectors.
  const accumulators = times(threadN, (column) =>
    times(quadsM, (quad) => ({
      name: `sum${quad}_${column}`,
      term: `a${quad} * b${column >> 2}.${"xyzw"[column % 4]}`,
      row: 4 * lanesM * quad,
      column: 4 * lanesN * (column >> 2) + (column % 4),
    })),
  ).flat();
  const factors = [...times(quadsM, (quad) => `a${quad}`), ...times(quadsN, (quad) => `b${quad}`)];
  const loads = [
    ...times(quadsM, (quad) => a.at(quad * lanesM)),
    ...times(quadsN, (quad) => b.at(quad * lanesN)),
  ];

  const source = code`
    ${a.declarations}
    ${b.declarations}

    fn fetchTiles(tile: Tile, thread: u32, depth: u32) {
      ${a.fetch}
      ${b.fetch}
    }`;
  const body = code`
    // Each 2 × 2 block of threads shares its loads, which workgroup memory serves as one.
    let laneM = thread / 2 % ${lanesM};
    let laneN = (thread % 2 + thread / ${2 * lanesM} * 2) % ${lanesN};

    ${accumulators.map(({ name }) => `var ${name} = vec4f();`)}

    fetchTiles(tile, thread, tile.start);
    for (var depth = tile.start; depth < tile.end; depth += ${tileK}) {
      ${stages > 1 && `let stage = depth / ${tileK} % 2;`}
      ${a.stash}
      ${b.stash}
      workgroupBarrier();
      fetchTiles(tile, thread, depth + ${tileK});
      for (var step = 0u; step < ${tileK}; step++) {
        ${factors.map((name, index) => `let ${name} = ${loads[index]};`)}
        ${accumulators.map(({ name, term }) => `${name} += ${term};`)}
      }
      ${stages === 1 && "workgroupBarrier();"}
    }

    let row = tile.row + 4 * laneM;
    let column = tile.column + 4 * laneN;
    ${accumulators.map(({ name, row, column }) => `deliver(tile.split, ${plus("row", row)}, ${plus("column", column)}, ${name});`)}`;
  const pieces = [readerA, readerB, { bindings: [], source }];
  return scheduledKernel(product, parameters, { threads, pieces, body });
}

function estimateMicros(
  parameters: Signature & Tiling,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, tileK, threadM, threadN, stages } = parameters;
  const accumulators = threadM * threadN;
  const threads = threadsOf(parameters);
  const moved = ((tileM + tileN) * tileK) / threads;
  return estimateScheduled(parameters, problem, device, {
    threads,
    registers: accumulators + threadM + threadN + moved + 40,
    sharedBytes: sharedBytesOf(parameters),
    stepInstructions:
      tileK * (1.3 * accumulators + 0.4 * (threadM + threadN)) + 5 * moved + 120 / stages,
    finalInstructions: 28 * accumulators,
    stepBytes: tileK * (tileM * bytesOfA(problem) + tileN * bytesOfB(problem)),
  });
}
