import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, type Predicate } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { sizesCovering } from "../../../spaces.js";
import { estimateBlocks } from "../estimate.js";
import {
  alignedTo,
  isAligned,
  isDecoding,
  matchesSignature,
  rowsOf,
  signatureOf,
} from "../signature.js";
import { fitsIndices } from "../splits.js";
import { decodingBody, planDecoding, type Streaming } from "./decoding.js";
import type { Dialect, SimtSignature } from "./dialect.js";
import { emitSimt, type Plan, sharedQuadsOf, type Teams } from "./program.js";
import { quadsIn } from "./routines.js";
import { planTiled, type Tiling, tiledBody } from "./tiled.js";

/** The least power of two that is at least `count`, within bounds. */
function covering(count: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, 2 ** Math.ceil(Math.log2(count))));
}

/** A software driver may take minutes to compile a kernel that is unrolled far. */
const modest = { threads: 64, subgroups: false, groupsPerUnit: 0 };

/** The decoding kernel, and then the tiled one, which serves every problem. */
export function simtVariants(dialect: Dialect): DefinedVariant<AttentionProblem>[] {
  const { language, prefix, subgroupChoices } = dialect;
  const specialise = (problem: AttentionProblem, device: DeviceInfo): SimtSignature =>
    Object.assign(
      signatureOf(problem),
      { aligned: isAligned(problem, 4) },
      dialect.specialise(device),
    );
  const predicate = (parameters: SimtSignature & Teams, plan: Plan): Predicate =>
    and(
      matchesSignature(parameters),
      parameters.aligned ? alignedTo(4) : always,
      fitsIndices,
      dialect.requires(parameters, {
        threads: parameters.threads,
        sharedBytes: 16 * sharedQuadsOf(plan),
        lanes: parameters.subgroups ? parameters.lanes : 0,
      }),
    );

  const decoding = defineVariant<AttentionProblem, SimtSignature, Streaming>({
    name: `${prefix}-decoding`,
    language,
    tuned: ["threads", "lanes", "subgroups", "tileRows", "teamKeys", "groupsPerUnit"],
    specialise,
    tunedSpace: (problem, device) =>
      problem.queries > 64
        ? undefined
        : {
            parameters: {
              threads: [64, 128, 256],
              lanes: sizesCovering(
                quadsIn(Math.max(problem.headSize, problem.valueSize)),
                [4, 8, 16, 32],
              ),
              subgroups: subgroupChoices(device),
              tileRows: sizesCovering(rowsOf(problem), [1, 2, 4, 8]),
              teamKeys: [4, 8],
              groupsPerUnit: [0, 1, 2, 4, 8],
            },
            constraints: [
              "(ceil(headSize / 4 / lanes) + ceil(valueSize / 4 / lanes)) * (tileRows + teamKeys) <= 40",
            ],
          },
    guesses(problem, device, { headSize, valueSize }) {
      if (!isDecoding(problem)) return [];
      const quads = quadsIn(Math.max(headSize, valueSize));
      if (device.software)
        return [{ ...modest, lanes: covering(quads, 4, 32), tileRows: 1, teamKeys: 4 }];
      const rows = rowsOf(problem);
      // Rows share a block only while enough blocks remain, since a split costs a second launch.
      const sharing = (4 * problem.batch * problem.kvHeads * rows) / device.computeUnits;
      const tileRows = covering(Math.min(rows, sharing), 1, 4);
      const isWide = tileRows === 1 && device.limits.threadsPerGroup >= 256;
      return [
        {
          threads: isWide ? 256 : 128,
          lanes: covering(quads / 2, 4, 32),
          subgroups: subgroupChoices(device)[0] ?? false,
          tileRows,
          teamKeys: isWide ? 8 : 4,
          groupsPerUnit: 2,
        },
      ];
    },
    predicate: (parameters) => predicate(parameters, planDecoding(parameters)),
    emit: (parameters) =>
      emitSimt(dialect, parameters, planDecoding(parameters), {
        summary: `Attention for decoding: teams of ${parameters.lanes} threads stream keys past ${parameters.tileRows} rows.`,
        body: decodingBody(parameters),
      }),
    estimateMicros(parameters, problem, device) {
      const productsPerCycle = 1600 / (32 + parameters.lanes * (parameters.subgroups ? 1 : 2));
      return estimateBlocks({ ...planDecoding(parameters), productsPerCycle }, problem, device);
    },
  });

  const tiled = defineVariant<AttentionProblem, SimtSignature, Tiling>({
    name: `${prefix}-tiled`,
    language,
    tuned: ["threads", "lanes", "subgroups", "teamRows", "laneKeys", "groupsPerUnit"],
    specialise,
    tunedSpace: (_, device) => ({
      parameters: {
        threads: [64, 128, 256],
        lanes: [8, 16, 32],
        subgroups: subgroupChoices(device),
        teamRows: [4, 8],
        laneKeys: [1, 2, 4, 8],
        groupsPerUnit: [0, 2, 4],
      },
      constraints: [
        "teamRows * (4 * ceil(valueSize / 4 / lanes) + laneKeys) <= 128",
        "16 <= lanes * laneKeys <= 128 and threads / lanes * teamRows <= 128",
      ],
    }),
    // One kernel for prompts of every length.
    guesses(_, device, { valueSize }) {
      if (device.software) return [{ ...modest, lanes: 16, teamRows: 4, laneKeys: 1 }];
      const teams = {
        threads: 128,
        lanes: valueSize <= 96 ? 8 : 16,
        subgroups: subgroupChoices(device)[0] ?? false,
      };
      return [{ ...teams, teamRows: 4, laneKeys: 4, groupsPerUnit: dialect.groupsPerUnit }];
    },
    predicate: (parameters) => predicate(parameters, planTiled(parameters)),
    emit(parameters) {
      const plan = planTiled(parameters);
      return emitSimt(dialect, parameters, plan, {
        summary: `Attention in tiles of ${plan.tileRows} rows by ${plan.tileKeys} keys.`,
        body: tiledBody(parameters),
      });
    },
    estimateMicros(parameters, problem, device) {
      const { teamRows, laneKeys } = parameters;
      // Each value that is read from shared memory serves a row or a column of a thread's products.
      const productsPerCycle = 128 / (1.2 + 2 / teamRows + 2 / laneKeys);
      return estimateBlocks({ ...planTiled(parameters), productsPerCycle }, problem, device);
    },
  });

  return [decoding, tiled];
}
