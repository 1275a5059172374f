/**
 * Configurations of each variant that did well on an H100, from large to small. The untuned choice
 * is the one with the best estimate, since ranking whole spaces would be too slow.
 */
import type { Configuration } from "../../../kernel.js";
import { table } from "../../../spaces.js";

export const simtShortlist: readonly Configuration[] = table(
  "tileM tileN tileK threadM threadN stages sharing fill",
  [192, 128, 16, 12, 8, 3, "stream", 1],
  [128, 128, 16, 8, 8, 3, "stream", 2],
  [128, 128, 8, 8, 8, 2, "stream", 2],
  [128, 64, 16, 8, 8, 3, "stream", 2],
  [128, 64, 16, 8, 4, 3, "stream", 2],
  [128, 32, 16, 8, 4, 3, "stream", 2],
  [64, 64, 16, 8, 8, 2, "stream", 4],
  [64, 64, 16, 8, 8, 2, "none", 1],
  [64, 64, 16, 4, 4, 2, "split", 2],
  [128, 16, 16, 4, 4, 3, "split", 4],
  [128, 16, 16, 4, 4, 3, "split", 2],
  [16, 128, 16, 4, 4, 3, "split", 1],
  [64, 32, 32, 4, 4, 3, "split", 1],
  [64, 32, 16, 4, 4, 3, "split", 2],
  [32, 32, 32, 4, 4, 3, "split", 2],
  [32, 32, 16, 4, 4, 3, "split", 4],
);

export const mmaShortlist: readonly Configuration[] = table(
  "tileM tileN tileK warpM warpN stages sharing fill",
  [128, 128, 32, 64, 64, 3, "none", 1],
  [128, 64, 32, 64, 32, 3, "none", 1],
  [128, 64, 16, 64, 32, 3, "none", 1],
  [64, 64, 32, 32, 32, 3, "split", 1],
  [128, 16, 64, 32, 16, 5, "split", 1],
  [64, 16, 64, 16, 16, 5, "split", 1],
  [64, 16, 16, 16, 16, 5, "split", 1],
  [32, 32, 64, 16, 16, 5, "split", 1],
);

export const wgmmaShortlist: readonly Configuration[] = table(
  "tileM tileN consumers alternate clusterM clusterN resident sharing",
  [256, 192, 2, false, 1, 2, 1, "none"],
  [256, 160, 2, false, 1, 2, 1, "split"],
  [192, 192, 3, false, 1, 2, 1, "none"],
  [128, 256, 2, false, 2, 1, 1, "none"],
  [192, 144, 3, false, 1, 2, 1, "split"],
  [128, 192, 2, false, 2, 1, 1, "none"],
  [128, 192, 2, true, 1, 2, 1, "split"],
  [128, 176, 2, true, 2, 1, 1, "none"],
  [128, 160, 2, true, 2, 1, 1, "split"],
  [128, 160, 2, true, 1, 2, 1, "split"],
  [128, 128, 2, false, 2, 1, 1, "none"],
  [128, 128, 2, true, 1, 2, 1, "none"],
  [128, 96, 2, false, 1, 2, 1, "none"],
  [128, 96, 2, false, 2, 2, 1, "split"],
  [128, 80, 2, false, 1, 2, 1, "none"],
  [128, 64, 2, false, 1, 2, 1, "split"],
  [64, 96, 1, false, 2, 1, 2, "none"],
  [64, 64, 1, false, 1, 1, 2, "split"],
  [64, 48, 1, false, 1, 2, 2, "split"],
  [64, 32, 1, false, 2, 1, 2, "split"],
  [64, 16, 1, false, 1, 1, 2, "split"],
  [64, 16, 1, false, 1, 1, 2, "none"],
);

export const thinShortlist: readonly Configuration[] = table(
  "threads lanes loads sharing fill",
  [128, 2, 8, "none", 1],
  [128, 4, 8, "none", 1],
  [256, 4, 4, "none", 1],
  [256, 4, 8, "none", 1],
  [256, 8, 8, "none", 1],
  [512, 8, 8, "split", 1],
  [128, 16, 8, "split", 2],
  [256, 16, 8, "split", 1],
  [128, 32, 4, "split", 4],
  [128, 32, 8, "none", 1],
  [512, 32, 8, "split", 1],
  [128, 64, 2, "none", 1],
  [128, 64, 4, "none", 1],
  [256, 128, 2, "none", 1],
  [256, 128, 4, "split", 2],
  [256, 128, 8, "none", 1],
  [512, 128, 4, "none", 1],
  [256, 256, 2, "none", 1],
  [256, 256, 4, "none", 1],
  // Each also with a block that takes only part of the small size.
).flatMap((tiling) => [tiling, { ...tiling, width: 4 }, { ...tiling, width: 8 }]);
