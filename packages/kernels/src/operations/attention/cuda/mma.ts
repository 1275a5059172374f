import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  and,
  includes,
  inRange,
  type Predicate,
  type SpaceDefinition,
} from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode, Launch } from "../../../kernel.js";
import { registersPerUnit } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { guessesWithin, sizesCovering, table } from "../../../spaces.js";
import { partProducts, parts } from "../../../toolkit/cuda/bf16-parts.js";
import {
  argumentsOf,
  constants,
  entryPoint,
  type ParameterLines,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { loadMatrices, multiplyBlock } from "../../../toolkit/cuda/mma.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { partialParameters } from "../../../toolkit/cuda/split-k.js";
import { estimateBlocks } from "../estimate.js";
import { isDecoding, rowsOf } from "../signature.js";
import { type Splitting, splitSizes } from "../splits.js";
import { partsProducts, splittingLoader } from "./bf16x6-source.js";
import { mergeBody, mergeRows, mergeSizes, merging, partialPadding } from "./merging.js";
import { mmaBody, shares, storeRows, warpProducts } from "./mma-source.js";
import { copyLoader, tmaLoader } from "./mma-stages.js";
import { commonParameters, gathered, isMappable, mapOf, placedTensor } from "./parameters.js";
import {
  factorType,
  type MatrixSignature,
  matchesMatrixSignature,
  paddedSize,
  sizeConstants,
  specialiseFor,
} from "./signature.js";
import { softmaxStrip } from "./softmax.js";
import { sectionSizes, workOrder, workParameters } from "./work.js";

type Warps = {
  /** The warps that take different rows. */
  readonly rowWarps: number;
  /** A warp's keys in each stage. */
  readonly warpKeys: number;
};

type PromptTiling = Warps & {
  readonly stages: number;
  /** A warp's strips of 16 rows. */
  readonly strips: number;
};

type DecodingTiling = Warps & {
  readonly stages: number;
  /** The warps that take different keys. */
  readonly keyWarps: number;
  readonly groupsPerUnit: number;
  /** Whether the TMA fills the stages, rather than the threads' own copies. */
  readonly tma: boolean;
};

type Parameters = MatrixSignature & Warps & Partial<PromptTiling & DecodingTiling>;

interface Plan extends Splitting {
  readonly merges: boolean;
  readonly stages: number;
  readonly threads: number;
  readonly registers: number;
  readonly sharedBytes: number;
  readonly partialBytes: number;
}

/** For aligning the stages, and for their barriers. */
const tmaBytes = 1024 + 64;

/** What a key and its value take in a stage, as whole panels. */
function keyBytesOf({ headSize, valueSize }: Pick<Parameters, "headSize" | "valueSize">): number {
  return 128 * (Math.ceil(headSize / 64) + Math.ceil(valueSize / 64));
}

function planOf(parameters: Parameters): Plan {
  const {
    rowWarps,
    warpKeys,
    stages = 2,
    strips = 1,
    keyWarps = 1,
    groupsPerUnit = 0,
  } = parameters;
  const [head, value] = [paddedSize(parameters.headSize), paddedSize(parameters.valueSize)];
  const [tileRows, tileKeys] = [16 * strips * rowWarps, warpKeys * keyWarps];
  const merges = parameters.keyWarps !== undefined;
  const perKey = parameters.mask === "none" ? 0.5 : 1.25;
  const threads = 32 * rowWarps * keyWarps;
  const isSplit = parameters.type === "f32";
  const ringBytes = (isSplit ? parts : stages) * tileKeys * keyBytesOf(parameters);
  // The fragments' and the queries' further parts, and the next tile on its way.
  const splitRegisters = isSplit ? 32 + head / 2 + (tileKeys * (head + value)) / threads : 0;
  const partialBytes = 4 * tileRows * (value + partialPadding);
  return {
    ...{ tileRows, tileKeys, groupsPerUnit, merges, stages, threads, partialBytes },
    unsplitTiles: Math.ceil(256 / tileKeys),
    registers: Math.max(
      128,
      40 + splitRegisters + strips * (head / 4 + value / 2 + warpKeys * perKey),
    ),
    sharedBytes:
      Math.max(ringBytes, merges ? keyWarps * partialBytes : 0) + (parameters.tma ? tmaBytes : 0),
  };
}

function emit(parameters: Parameters): KernelCode {
  const { rowWarps, warpKeys, strips = 1, keyWarps = 1, tma = false, type, overlap } = parameters;
  const plan = planOf(parameters);
  const { merges, threads, tileRows, tileKeys } = plan;
  const given = [
    placedTensor("q"),
    ...commonParameters(parameters),
    [...workParameters("1"), scalar("int", "rows"), scalar("int", "splits")],
  ];
  const problem = gathered("Problem", given);
  const cache = (["k", "v"] as const).map((name) =>
    tma ? [mapOf(name, tileKeys), scalar("int", `${name}Offset`)] : placedTensor(name),
  );
  const ofMerge = [...given, [...partialParameters, scalar("int", "mergesApart")]];
  const ofAttend = [...cache, ...(merges ? ofMerge : given)];
  const resident = Math.max(
    1,
    Math.min(4, Math.floor(registersPerUnit / threads / plan.registers)),
  );
  const source = code`
    // Attention with mma: tiles of ${tileRows} rows by ${tileKeys} keys${merges && ", with the keys split among warps and blocks"}.
    ${prelude({ type, overlap })}

    ${constants(
      sizeConstants(parameters),
      { TILE_ROWS: tileRows, TILE_KEYS: tileKeys, STAGES: plan.stages, THREADS: threads },
      { ROW_WARPS: rowWarps, STRIPS: strips, KEY_WARPS: keyWarps, WARP_KEYS: warpKeys },
    )}

    ${multiplyBlock(factorType(parameters))}

    ${loadMatrices}

    ${problem.definition}

    ${workOrder(parameters)}

    ${shares}

    ${softmaxStrip(parameters)}

    ${type === "f32" ? splittingLoader : tma ? tmaLoader(parameters.lengths) : copyLoader}

    ${type === "f32" ? partsProducts : warpProducts}

    ${merges && merging}

    ${entryPoint("attend", `THREADS, ${resident}`, ofAttend, mmaBody(problem.value, tma, merges ? mergeRows : storeRows))}

    ${merges && entryPoint("merge", "THREADS, 1", ofMerge, mergeBody(problem.value))}`;
  const launch = (entry: string, lines: ParameterLines, perTile: string): Launch => ({
    entry,
    arguments: argumentsOf(lines),
    grid: ["tiles", perTile, 1],
    block: [threads, 1, 1],
    overlapsPrevious: overlap,
  });
  const attend = { ...launch("attend", ofAttend, "splits"), sharedBytes: plan.sharedBytes };
  const derived = { ...splitSizes(plan), ...sectionSizes };
  if (!merges) return { source, derived, launches: [attend] };
  const ifSplit = (bytes: string): string => `256 + (${bytes} if splits > 1 else 0)`;
  return {
    source,
    derived: { ...derived, ...mergeSizes(tileRows, threads) },
    scratch: [
      { name: "partials", bytes: ifSplit(`tiles * splits * ${plan.partialBytes}`) },
      { name: "arrivals", bytes: ifSplit("4 * tiles"), zeroed: true },
    ],
    launches: [attend, { ...launch("merge", ofMerge, "mergeBlocks"), when: "mergesApart > 0" }],
  };
}

function predicate(parameters: Parameters): Predicate {
  return and(
    matchesMatrixSignature(parameters, "mma"),
    ...(parameters.tma ? [includes("device.features", "tma"), isMappable] : []),
    inRange("device.limits.sharedBytesPerGroup", { min: planOf(parameters).sharedBytes }),
  );
}

function estimateMicros(
  parameters: Parameters,
  problem: AttentionProblem,
  device: DeviceInfo,
): number {
  // With one strip, each fragment that is loaded serves a single product.
  const productsPerCycle = parameters.strips === 2 ? 900 : parameters.tma ? 800 : 700;
  return estimateBlocks({ ...planOf(parameters), productsPerCycle }, problem, device);
}

const shared = {
  language: "cuda",
  specialise: specialiseFor("mma"),
  predicate,
  emit,
  estimateMicros,
} as const;

/** A warp's registers must hold its queries, its sums and its scores. */
const fitsRegisters = (strips: string): string =>
  `${strips} * (headSize / 4 + valueSize / 2 + warpKeys / 2) <= 224`;

/** Prompts on sm_80 and later. */
export const mma: DefinedVariant<AttentionProblem> = defineVariant<
  AttentionProblem,
  MatrixSignature,
  PromptTiling
>({
  ...shared,
  name: "cuda-mma",
  tuned: ["rowWarps", "strips", "warpKeys", "stages"],
  tunedSpace: (problem) =>
    rowsOf(problem) <= 16
      ? undefined
      : {
          parameters: {
            rowWarps: [2, 4, 8],
            strips: [1, 2],
            warpKeys: [32, 64, 128],
            stages: [2, 3],
          },
          constraints: [fitsRegisters("strips")],
        },
  guesses(problem, { computeUnits }, { headSize, valueSize }) {
    if (isDecoding(problem)) return [];
    const isWide = headSize + valueSize > 256;
    const fillsDevice = problem.batch * problem.kvHeads * rowsOf(problem) >= 256 * computeUnits;
    const strips = fillsDevice && headSize + valueSize <= 160 ? 2 : 1;
    return [{ rowWarps: 4, strips, warpKeys: isWide ? 32 : 64, stages: 2 }];
  },
});

function splitSpace(problem: AttentionProblem): SpaceDefinition | undefined {
  if (rowsOf(problem) <= 16 || problem.headSize + problem.valueSize > 256) return undefined;
  const fetched = "warpKeys * (headSize + valueSize) / 32 / rowWarps";
  return {
    parameters: { rowWarps: [4, 8], warpKeys: [16, 32, 64] },
    constraints: [`3 * headSize / 4 + valueSize / 2 + warpKeys / 2 + ${fetched} <= 208`],
  };
}

const splitGuesses = guessesWithin<AttentionProblem, MatrixSignature, Warps>(
  splitSpace,
  table("rowWarps warpKeys", [8, 32], [4, 32]),
);

/** Prompts in f32 on sm_80 and later, as six products of bf16 parts. */
export const bf16x6: DefinedVariant<AttentionProblem> = defineVariant<
  AttentionProblem,
  MatrixSignature,
  Warps
>({
  ...shared,
  name: "cuda-bf16x6",
  tuned: ["rowWarps", "warpKeys"],
  specialise: specialiseFor("mma", ["f32"]),
  tunedSpace: splitSpace,
  // Where the tensor cores are only a few times as fast as the others, a search must decide.
  guesses: (problem, device, signature) =>
    device.features.includes("wgmma") && !isDecoding(problem)
      ? splitGuesses(problem, device, signature)
      : [],
  estimateMicros(parameters, problem, device) {
    const productsPerCycle = (parameters.rowWarps < 8 ? 680 : 735) / partProducts;
    return estimateBlocks({ ...planOf(parameters), productsPerCycle }, problem, device);
  },
});

function guessDecoding(problem: AttentionProblem, device: DeviceInfo): DecodingTiling[] {
  const rows = rowsOf(problem);
  const rowWarps = rows <= 16 ? 1 : 2;
  const tiles = problem.batch * problem.kvHeads * Math.ceil(rows / 16 / rowWarps);
  const hasOwnUnit = tiles <= device.computeUnits;
  const room = device.limits.sharedBytesPerGroup / 1024;
  // A block that has a unit to itself keeps more keys in flight, if there is room for them.
  const stageBytes = 1024 * (hasOwnUnit && room > 200 ? 64 : 32);
  const tileKeys = 2 ** Math.floor(Math.log2(stageBytes / keyBytesOf(problem)));
  const keyWarps = Math.min(4 / rowWarps, tileKeys / 16);
  const tiling = {
    ...{ rowWarps, keyWarps, warpKeys: Math.min(32, tileKeys / keyWarps) },
    ...{ stages: room > 128 ? 3 : 2, groupsPerUnit: hasOwnUnit ? 1 : 4 },
  };
  return loaders(device).map((tma) => ({ ...tiling, tma }));
}

const loaders = ({ features }: DeviceInfo): boolean[] =>
  features.includes("tma") ? [true, false] : [false];

/** Few queries and many keys, on sm_80 and later. */
export const mmaDecoding: DefinedVariant<AttentionProblem> = defineVariant<
  AttentionProblem,
  MatrixSignature,
  DecodingTiling
>({
  ...shared,
  name: "cuda-mma-decoding",
  tuned: ["rowWarps", "keyWarps", "warpKeys", "stages", "groupsPerUnit", "tma"],
  tunedSpace: (problem, device) =>
    problem.queries > 256
      ? undefined
      : {
          parameters: {
            rowWarps: sizesCovering(rowsOf(problem) / 16, [1, 2, 4]),
            keyWarps: [1, 2, 4, 8],
            warpKeys: [16, 32, 64],
            stages: [2, 3, 4, 5],
            groupsPerUnit: [0, 0.5, 1, 2, 3, 4, 8],
            tma: loaders(device),
          },
          constraints: [
            "2 <= rowWarps * keyWarps <= 8",
            "32 <= keyWarps * warpKeys <= 256",
            fitsRegisters("1"),
          ],
        },
  guesses: (problem, device) => (isDecoding(problem) ? guessDecoding(problem, device) : []),
});
