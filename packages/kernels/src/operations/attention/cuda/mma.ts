import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, inRange, type Predicate } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { registersPerUnit } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { argumentsOf, constants, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { loadMatrices, multiplyBlock } from "../../../toolkit/cuda/mma.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { partialParameters } from "../../../toolkit/cuda/split-k.js";
import { estimateBlocks } from "../estimate.js";
import { isDecoding, rowsOf } from "../signature.js";
import { type Splitting, splitSizes } from "../splits.js";
import { mergeRows, merging, partialPadding } from "./merging.js";
import { linePadding, mmaBody, stages, storeRows, warpProducts } from "./mma-source.js";
import { commonParameters, gathered, placedTensor } from "./parameters.js";
import {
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
  readonly stages: number;
};

type PromptTiling = Warps & {
  /** A warp's strips of 16 rows. */
  readonly strips: number;
};

type DecodingTiling = Warps & {
  /** The warps that take different keys. */
  readonly keyWarps: number;
  readonly groupsPerUnit: number;
};

type Parameters = MatrixSignature & Warps & Partial<PromptTiling & DecodingTiling>;

interface Plan extends Splitting {
  readonly merges: boolean;
  readonly threads: number;
  readonly registers: number;
  readonly sharedBytes: number;
  readonly partialBytes: number;
}

function planOf(parameters: Parameters): Plan {
  const { rowWarps, warpKeys, strips = 1, keyWarps = 1, groupsPerUnit = 0 } = parameters;
  const [head, value] = [paddedSize(parameters.headSize), paddedSize(parameters.valueSize)];
  const [tileRows, tileKeys] = [16 * strips * rowWarps, warpKeys * keyWarps];
  const merges = parameters.keyWarps !== undefined;
  const perKey = parameters.mask === "none" ? 0.5 : 1.25;
  const stageBytes = 2 * tileKeys * (head + value + 2 * linePadding);
  const partialBytes = 4 * tileRows * (value + partialPadding);
  return {
    ...{ tileRows, tileKeys, groupsPerUnit, merges, partialBytes },
    unsplitTiles: Math.ceil(256 / tileKeys),
    threads: 32 * rowWarps * keyWarps,
    registers: Math.max(128, 40 + strips * (head / 4 + value / 2 + warpKeys * perKey)),
    sharedBytes: Math.max(parameters.stages * stageBytes, merges ? keyWarps * partialBytes : 0),
  };
}

function emit(parameters: Parameters): KernelCode {
  const { rowWarps, warpKeys, strips = 1, keyWarps = 1, type, overlap } = parameters;
  const plan = planOf(parameters);
  const { merges, threads, tileRows, tileKeys } = plan;
  const given = [
    ...(["q", "k", "v"] as const).map(placedTensor),
    ...commonParameters(parameters),
    [...workParameters("1"), scalar("int", "rows")],
  ];
  const problem = gathered("Problem", given);
  const lines = merges ? [...given, partialParameters] : given;
  const resident = Math.max(
    1,
    Math.min(4, Math.floor(registersPerUnit / threads / plan.registers)),
  );
  const source = code`
    // Attention with mma: tiles of ${tileRows} rows by ${tileKeys} keys${merges && ", with the keys split among warps and blocks"}.
    ${prelude({ type, overlap })}

    ${constants(
      sizeConstants(parameters),
      { TILE_ROWS: tileRows, TILE_KEYS: tileKeys, STAGES: parameters.stages, THREADS: threads },
      { ROW_WARPS: rowWarps, STRIPS: strips, KEY_WARPS: keyWarps, WARP_KEYS: warpKeys },
    )}

    ${asyncCopies}

    ${multiplyBlock(type)}

    ${loadMatrices}

    ${problem.definition}

    ${workOrder(parameters)}

    ${softmaxStrip(parameters)}

    ${stages}

    ${warpProducts}

    ${merges && merging}

    ${entryPoint("attend", `THREADS, ${resident}`, lines, mmaBody(problem.value, merges ? mergeRows : storeRows))}`;
  return {
    source,
    derived: { ...splitSizes(plan), ...sectionSizes },
    scratch: merges
      ? [
          {
            name: "partials",
            bytes: `tiles * splits * ${plan.partialBytes} + 256 if splits > 1 else 256`,
          },
          { name: "arrivals", bytes: "4 * tiles + 256 if splits > 1 else 256", zeroed: true },
        ]
      : [],
    launches: [
      {
        entry: "attend",
        arguments: argumentsOf(lines),
        grid: ["tiles", "splits", 1],
        block: [threads, 1, 1],
        sharedBytes: plan.sharedBytes,
        overlapsPrevious: overlap,
      },
    ],
  };
}

function predicate(parameters: Parameters): Predicate {
  return and(
    matchesMatrixSignature(parameters, "mma"),
    inRange("device.limits.sharedBytesPerGroup", { min: planOf(parameters).sharedBytes }),
  );
}

function estimateMicros(
  parameters: Parameters,
  problem: AttentionProblem,
  device: DeviceInfo,
): number {
  // With one strip, each fragment that is loaded serves a single product.
  const productsPerCycle = parameters.strips === 2 ? 900 : 700;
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

/** Few queries and many keys, on sm_80 and later. */
export const mmaDecoding: DefinedVariant<AttentionProblem> = defineVariant<
  AttentionProblem,
  MatrixSignature,
  DecodingTiling
>({
  ...shared,
  name: "cuda-mma-decoding",
  tuned: ["rowWarps", "keyWarps", "warpKeys", "stages", "groupsPerUnit"],
  tunedSpace: (problem) =>
    problem.queries > 256
      ? undefined
      : {
          parameters: {
            rowWarps: sizesCovering(rowsOf(problem) / 16, [1, 2, 4]),
            keyWarps: [1, 2, 4, 8],
            warpKeys: [16, 32, 64],
            stages: [2, 3, 4, 5],
            groupsPerUnit: [0, 0.5, 1, 2, 3, 4, 8],
          },
          constraints: [
            "2 <= rowWarps * keyWarps <= 8",
            "32 <= keyWarps * warpKeys <= 256",
            fitsRegisters("1"),
          ],
        },
  guesses(problem, { limits }, { headSize, valueSize }) {
    if (!isDecoding(problem)) return [];
    const rows = rowsOf(problem);
    const rowWarps = rows <= 16 ? 1 : rows <= 32 ? 2 : 4;
    const keyWarps = Math.min(4 / rowWarps, headSize + valueSize <= 256 ? 4 : 2);
    const warpKeys = headSize + valueSize <= 128 || keyWarps === 1 ? 32 : 16;
    const stages = limits.sharedBytesPerGroup > 2 ** 17 ? 3 : 2;
    return [{ rowWarps, keyWarps, warpKeys, stages, groupsPerUnit: 1 }];
  },
});
