import { type Split, TreeError, validateVerdictTree } from "@kernelpick/decision-tree";
import type { Tiling } from "@kernelpick/problem-key";
import type { Feature, ForestLibrary, Library } from "../library.js";
import type { Field } from "./read/field.js";

/** What tables and trees both call the sizes. */
export const sizeProperties = {
  FreeSizeA: "m",
  FreeSizeB: "n",
  BatchSize: "batch",
  BoundSize: "k",
} as const;

function tiling(value: Field): Tiling {
  return {
    perTileM: value.get("mt0").number(),
    perTileN: value.get("mt1").number(),
    perUnit: value.get("cus").number(),
  };
}

const features: Readonly<Record<string, (value: Field) => Feature>> = {
  ...Object.fromEntries(Object.entries(sizeProperties).map(([type, name]) => [type, () => name])),
  Tile0Granularity: (value) => ({ kind: "tileGranularity", field: "m", perTile: value.number() }),
  Tile1Granularity: (value) => ({ kind: "tileGranularity", field: "n", perTile: value.number() }),
  CUGranularity: (value) => ({ kind: "unitGranularity", ...tiling(value) }),
  WavesPerSIMD: (value) => ({
    kind: "wavesPerSimd",
    waveScale: value.get("ws").number(),
    ...tiling(value),
  }),
  ProblemScaleMeasure: () => ({ kind: "problemScale" }),
};

function readSplits(tree: Field, keyLength: number): Split[] {
  const splits = tree.list().map((node) => ({
    feature: node.get("featureIdx").integer(),
    threshold: Math.fround(node.get("threshold").number()),
    atMost: node.get("nextIdxLTE").integer(),
    above: node.get("nextIdxGT").integer(),
  }));
  try {
    validateVerdictTree(splits, keyLength);
    return splits;
  } catch (error) {
    if (error instanceof TreeError) tree.refuse(`invalid tree: ${error.message}`);
    throw error;
  }
}

/** The `features` and `trees` of a region or a library, which name what a tree offers differently. */
export function readForest(
  forest: Field,
  offerOf: (tree: Field) => Library,
  fallback: Library | undefined,
): ForestLibrary {
  const listed = forest.get("features").list();
  if (listed.length === 0) forest.get("features").refuse("a forest needs at least one feature");
  return {
    kind: "forest",
    features: listed.map((each) => each.get("type").choice("feature", features)(each.get("value"))),
    trees: forest
      .get("trees")
      .list()
      .map((tree) => ({
        splits: readSplits(tree.get("tree"), listed.length),
        library: offerOf(tree),
      })),
    ...(fallback && { fallback }),
  };
}
