/**
 * Configurations that did well on the layers of several networks on a Hopper card, from large to
 * small. At small batches a convolution wants smaller tiles than most products do.
 */
import type { Configuration } from "../../../kernel.js";
import { table } from "../../../spaces.js";

export const convWgslShortlist: readonly Configuration[] = table(
  "tileM tileN tileK threadM threadN stages groupsPerUnit",
  [64, 64, 16, 8, 8, 1, 4],
  [64, 64, 32, 4, 8, 1, 0],
  [64, 64, 32, 4, 8, 1, 2],
  [32, 64, 16, 4, 8, 1, 0],
  [32, 64, 64, 4, 4, 1, 0],
  [32, 64, 64, 4, 4, 1, 2],
  [32, 64, 32, 4, 4, 2, 0],
  [32, 64, 32, 4, 4, 1, 0],
  [32, 64, 32, 4, 4, 1, 2],
  [32, 32, 64, 4, 4, 1, 0],
  [32, 32, 32, 4, 4, 2, 0],
  [32, 32, 32, 4, 4, 1, 0],
  [16, 32, 32, 4, 4, 1, 0],
  [32, 32, 32, 4, 4, 1, 2],
  [16, 64, 16, 4, 4, 2, 0],
  [16, 64, 16, 4, 4, 2, 2],
  [64, 16, 16, 4, 4, 1, 0],
  [64, 16, 16, 4, 4, 1, 8],
  // A software driver is offered no deeper steps.
  [64, 64, 8, 8, 4, 1, 0],
  [32, 32, 8, 4, 4, 1, 0],
  [16, 64, 8, 4, 4, 1, 0],
);

export const convSimtShortlist: readonly Configuration[] = table(
  "tileM tileN tileK threadM threadN stages sharing fill",
  [128, 128, 16, 8, 8, 2, "stream", 2],
  [64, 128, 16, 8, 8, 2, "stream", 2],
  [64, 128, 16, 8, 8, 2, "split", 2],
  [64, 128, 16, 8, 8, 2, "split", 4],
  [64, 64, 8, 8, 4, 3, "stream", 4],
  [64, 64, 32, 8, 4, 2, "split", 1],
  [64, 32, 32, 4, 4, 3, "split", 1],
  [64, 32, 32, 4, 4, 2, "none", 1],
  [64, 32, 16, 4, 4, 3, "split", 2],
  [32, 64, 16, 4, 4, 2, "split", 4],
  [32, 64, 32, 4, 4, 3, "none", 1],
  [32, 32, 32, 4, 4, 3, "split", 2],
  [32, 32, 16, 4, 4, 3, "none", 1],
  [64, 16, 16, 4, 4, 3, "split", 4],
  [16, 64, 16, 4, 4, 2, "none", 1],
);

export const convMmaShortlist: readonly Configuration[] = table(
  "tileM tileN tileK warpM warpN stages sharing fill",
  [64, 128, 64, 32, 32, 3, "none", 1],
  [64, 128, 64, 32, 32, 3, "split", 1],
  [64, 128, 64, 32, 32, 3, "stream", 2],
  [32, 128, 64, 32, 32, 3, "none", 1],
  [32, 64, 64, 16, 16, 5, "split", 1],
  [64, 32, 64, 32, 16, 5, "split", 1],
  [64, 16, 64, 16, 16, 5, "split", 1],
  [32, 32, 64, 16, 16, 5, "none", 1],
  [32, 64, 32, 16, 16, 3, "none", 1],
).flatMap((tiling) => [
  tiling,
  // The same steps in bytes for TF32, and two stages for inputs that pass through registers.
  { ...tiling, tileK: Number(tiling.tileK) / 2 },
  { ...tiling, tileK: 32, stages: 2 },
]);

export const convWgmmaShortlist: readonly Configuration[] = table(
  "tileM tileN consumers alternate clusterM clusterN resident sharing",
  [256, 192, 2, false, 1, 2, 1, "none"],
  [128, 256, 2, false, 2, 1, 1, "split"],
  [192, 144, 3, false, 1, 2, 1, "none"],
  [128, 192, 2, false, 2, 1, 1, "none"],
  [128, 96, 2, false, 1, 2, 1, "none"],
  [128, 80, 2, false, 1, 2, 1, "none"],
  [64, 96, 1, false, 1, 1, 1, "none"],
  [64, 64, 1, false, 1, 2, 2, "none"],
  [64, 32, 1, false, 1, 1, 2, "split"],
  [64, 32, 1, false, 1, 1, 2, "none"],
  [64, 16, 1, false, 1, 1, 2, "split"],
);
