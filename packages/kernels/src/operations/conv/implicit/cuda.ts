/** Implicit GEMM in CUDA: GEMM's kernels on the ordinary cores, on the matrix units, and for few pixels. */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, inRange } from "@kernelpick/predicates";
import { type ConvProblem, elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { machineOf } from "../../../machine/machine.js";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import type { Vectors } from "../../gemm/cuda/inputs.js";
import { type MmaSpecialised, mma, mmaKernel, mmaSharedBytes } from "../../gemm/cuda/mma.js";
import type { Schedule } from "../../gemm/cuda/schedule.js";
import type { Signature as GemmSignature } from "../../gemm/cuda/signature.js";
import { emitSimt, fitsSimt, simt } from "../../gemm/cuda/simt.js";
import { emitThin, thin } from "../../gemm/cuda/thin.js";
import { emitTiled } from "../../gemm/cuda/tiled-kernel.js";
import { convProduct } from "./cuda-product.js";
import { trimmedProduct } from "./extents.js";
import { convMmaShortlist, convSimtShortlist } from "./shortlists.js";
import { gemmLayoutOf, type Implicit, implicitOf } from "./signature.js";
import { implicitGemm } from "./variant.js";
import { viaNhwc } from "./via-nhwc.js";
import { onWarpgroups } from "./wgmma.js";

type Specialised = Implicit & { readonly overlap: boolean };

function specialise(
  problem: ConvProblem,
  device: DeviceInfo,
  most: number,
): Specialised | undefined {
  const implicit = implicitOf(problem, most);
  return implicit && Object.assign(implicit, { overlap: canOverlap(device) });
}

function asGemm(specialised: Specialised): GemmSignature & Vectors {
  const { overlap, vectorA, vectorB } = specialised;
  return Object.assign(gemmLayoutOf(specialised), { overlap, vectorA, vectorB });
}

function usesMatrixUnits({ type }: ConvProblem, { features }: DeviceInfo): boolean {
  return type !== "f32" && features.includes("mma");
}

/** `cp.async` moves four bytes at least. */
function needsRegisters({ type, vectorA, vectorB }: Specialised): boolean {
  return Math.min(vectorA, vectorB) * elementBytes(type) < 4;
}

/** Each tile starts by dividing its columns into images and rows. */
const startCycles = 800;

function startingMicros(
  { tileM, tileN }: Pick<Schedule, "tileM" | "tileN">,
  { m, n, batch }: GemmProblem,
  device: DeviceInfo,
): number {
  const { units, cyclesPerMicro } = machineOf(device);
  const tiles = Math.ceil(m / tileM) * Math.ceil(n / tileN) * batch;
  return (Math.ceil(tiles / units) * startCycles) / cyclesPerMicro;
}

/** Past this many pixels, reading the weights once for each few of them costs more than a tile's padding. */
const mostThinPixels = 16;

const onMatrixUnits = implicitGemm(mma, {
  name: "cudaMma",
  specialise: (problem, device) =>
    usesMatrixUnits(problem, device)
      ? specialise(problem, device, 16 / elementBytes(problem.type))
      : undefined,
  asGemm: (specialised) => asGemm(specialised) as MmaSpecialised,
  adaptSpace: (space, specialised) =>
    needsRegisters(specialised)
      ? {
          ...space,
          parameters: { ...space.parameters, tileK: [32], warpN: [16, 32], stages: [2] },
        }
      : space,
  extraMicros: startingMicros,
  shortlist: convMmaShortlist,
  fits: (tiling) =>
    and(
      allowsOverlap(tiling.overlap),
      includes("device.features", "mma"),
      inRange("device.limits.sharedBytesPerGroup", { min: mmaSharedBytes(tiling) }),
    ),
  emit: (tiling, specialised) =>
    emitTiled(mmaKernel(tiling, convProduct(specialised, tiling.stages === 2))),
});

export const cudaVariants: readonly DefinedVariant<ConvProblem>[] = [
  defineVariant(
    implicitGemm(simt, {
      name: "cudaSimt",
      specialise(problem, device) {
        const specialised = specialise(problem, device, 4);
        // Where inputs come one by one, moving them costs more than multiplying them.
        const isWorthTrying =
          specialised && (!usesMatrixUnits(problem, device) || needsRegisters(specialised));
        return isWorthTrying ? specialised : undefined;
      },
      asGemm,
      extraMicros: startingMicros,
      shortlist: convSimtShortlist,
      fits: (tiling) => and(allowsOverlap(tiling.overlap), fitsSimt(tiling)),
      emit: (tiling, specialised) =>
        emitSimt(tiling, convProduct(specialised, tiling.stages === 2)),
    }),
  ),
  defineVariant(onMatrixUnits),
  viaNhwc(onMatrixUnits, { pads: true }),
  defineVariant(onWarpgroups),
  // Each of its steps takes 64 channels of one tap, so a few would leave it idle.
  viaNhwc(onWarpgroups, { pads: false }),
  defineVariant(
    implicitGemm(thin, {
      name: "cudaThin",
      specialise: (problem, device) =>
        trimmedProduct(problem).n > mostThinPixels
          ? undefined
          : specialise(problem, device, 16 / elementBytes(problem.type)),
      asGemm: (specialised) =>
        Object.assign(asGemm(specialised), { side: "n", vector: specialised.vectorA } as const),
      fits: ({ overlap }) => allowsOverlap(overlap),
      emit: (tiling, specialised) => emitThin(tiling, convProduct(specialised, true)),
    }),
  ),
];
