/** The frame of both kernels: which rows and keys a block takes, and how its splits are merged. */
import type { KernelCode } from "../../../kernel.js";
import { code, type Piece, times } from "../../../source-text.js";
import { tensors } from "../operands.js";
import {
  maskPlacement,
  placementKinds,
  scoreFactors,
  scoreFloors,
  visibility,
} from "../signature.js";
import { type Splitting, splitSizes } from "../splits.js";
import type { Dialect, Entry, Program, Routine, SimtSignature } from "./dialect.js";
import { commonRoutines, float, quadsIn } from "./routines.js";

/** A block's threads form teams. The lanes of a team share rows, and hold different columns. */
export type Teams = {
  readonly threads: number;
  readonly lanes: number;
  /** Whether a team exchanges values by shuffles, rather than through shared memory. */
  readonly subgroups: boolean;
};

/** What follows from a kernel's parameters. */
export interface Plan extends Splitting {
  readonly sharedQuads: number;
  readonly registers: number;
  /** The threads that share the merging of one quad's splits. */
  readonly mergeLanes: number;
}

/** The quads in the shared memory that every WebGPU device has. */
export const portableQuads = 1024;
const mergeThreads = 128;

export const startingMaximum = float(scoreFloors.start);

/** Declares a row's `position` and `maskRow`, with a suffix. */
export function declareRow({ mask }: SimtSignature, suffix: string | number, row: string): string {
  return code`
    let position${suffix} = firstPosition + (${row}) / problem.group;
    ${mask !== "none" && `let maskRow${suffix} = maskStart(sequence, kvHead, ${row});`}`;
}

/** The score of a row that {@link declareRow} declared. */
export function scoreOf(
  { mask }: SimtSignature,
  suffix: string | number,
  product: string,
  key: string,
): string {
  return `score(${product}, ${key}, endKey, position${suffix}${mask === "none" ? "" : `, maskRow${suffix}`})`;
}

/** Combines each of some `vec4f` variables across a team, and leaves the result in every lane. */
export function acrossLanes(
  { threads, lanes, subgroups }: Teams,
  names: readonly string[],
  combine: (first: string, second: string) => string,
): Piece {
  if (subgroups) {
    return times(Math.log2(lanes), (round) =>
      names.map(
        (name) => `${name} = ${combine(name, `subgroupShuffleXor(${name}, ${2 ** round})`)};`,
      ),
    );
  }
  const atOnce = portableQuads / threads;
  return times(Math.ceil(names.length / atOnce), (round) => {
    const some = names.slice(round * atOnce, (round + 1) * atOnce);
    const slot = (index: number, lane: string): string =>
      `tile[${index * threads} + team * ${lanes} + ${lane}]`;
    return code`
      ${some.map((name, index) => `${slot(index, "lane")} = ${name};`)}
      workgroupBarrier();
      ${some.map((name, index) => `${name} = ${slot(index, "0")};`)}
      for (var other = 1; other < ${lanes}; other++) {
        ${some.map((name, index) => `${name} = ${combine(name, slot(index, "other"))};`)}
      }
      workgroupBarrier();`;
  });
}

/** The shared memory that {@link acrossLanes} takes for so many variables. */
export function exchangeQuads({ threads, subgroups }: Teams, count: number): number {
  return subgroups ? 0 : Math.min(portableQuads, count * threads);
}

/** Declares `most`, `total` and `sums` for some partial results, each with a maximum of its own. */
export function mergePartials(range: string, state: string, sums: string): string {
  return code`
    var most = ${startingMaximum};
    var total = 0.0f;
    var sums = vec4f(0.0f);
    for (${range}) {
      let state = ${state};
      let raised = max(most, state.x);
      let kept = exp2(most - raised);
      let added = exp2(state.x - raised);
      sums = sums * kept + ${sums} * added;
      total = total * kept + state.y * added;
      most = raised;
    }`;
}

function locate(
  { lengths }: SimtSignature,
  { lanes }: Teams,
  { tileRows, tileKeys }: Plan,
): string {
  const start = (name: string): string =>
    `let ${name}Start = problem.${name}Offset + sequence * problem.${name}BatchStride + kvHead * problem.${name}HeadStride;`;
  return code`
    // The last rows come first, since under a causal mask they take longest.
    let split = block % problem.splits;
    let kvHead = block / problem.splits % problem.kvHeads;
    let sequence = block / problem.splits / problem.kvHeads % problem.batch;
    let firstRow = (problem.rowTiles - 1 - block / problem.splits / problem.kvHeads / problem.batch) * ${tileRows};
    if (firstRow < 0) { return; }
    let team = thread / ${lanes};
    let lane = thread % ${lanes};
    ${start("k")}
    ${start("v")}

    let keys = ${lengths ? "max(0, min(lengths[sequence], problem.keys))" : "problem.keys"};
    let firstPosition = keys - problem.queries;
    let lastRow = min(firstRow + ${tileRows}, problem.rows) - 1;
    let firstSeen = max(0, firstPosition + firstRow / problem.group - problem.behind);
    let endSeen = max(firstSeen, min(keys, firstPosition + lastRow / problem.group + problem.ahead + 1));
    let share = ((endSeen - firstSeen + ${tileKeys - 1}) / ${tileKeys} + problem.splits - 1) / problem.splits * ${tileKeys};
    let firstKey = firstSeen + split * share;
    let endKey = min(endSeen, firstKey + share);`;
}

/** A split's row is its sums, and then a quad with its maximum and its total. */
function finish(valueQuads: number): Routine {
  return {
    name: "finish",
    takes: {
      ...({ sequence: "i32", kvHead: "i32", split: "i32", row: "i32", quad: "i32" } as const),
      ...({ sums: "vec4f", most: "f32", total: "f32" } as const),
    },
    body: code`
      if (row >= problem.rows || quad >= ${valueQuads}) { return; }
      if (problem.splits == 1) {
        writeO(sequence, kvHead, row, quad, sums, total);
        return;
      }
      let slot = (((sequence * problem.kvHeads + kvHead) * problem.rows + row) * problem.splits + split) * ${valueQuads + 1};
      partials[slot + quad] = sums;
      if (quad == 0) { partials[slot + ${valueQuads}] = vec4f(most, total, 0.0f, 0.0f); }`,
  };
}

function mergeEntry(valueQuads: number, { mergeLanes }: Plan): Entry {
  const width = mergeThreads / mergeLanes;
  const own = `(line * problem.splits + split) * ${valueQuads + 1}`;
  return {
    name: "merge",
    threads: mergeThreads,
    registers: 32,
    blocks: `ceil(batch * kvHeads * rows * ${valueQuads} / ${width})`,
    when: "splits > 1",
    body: code`
      let lines = problem.batch * problem.kvHeads * problem.rows;
      let item = block * ${width} + thread % ${width};
      let line = min(item / ${valueQuads}, lines - 1);
      let quad = item % ${valueQuads};
      {
        ${mergePartials(`var split = thread / ${width}; split < problem.splits; split += ${mergeLanes}`, `partials[${own} + ${valueQuads}]`, `partials[${own} + quad]`)}
        tile[thread] = sums;
        tile[${mergeThreads} + thread] = vec4f(most, total, 0.0f, 0.0f);
      }
      workgroupBarrier();
      if (thread >= ${width} || item >= lines * ${valueQuads}) { return; }
      ${mergePartials(`var other = thread; other < ${mergeThreads}; other += ${width}`, `tile[${mergeThreads} + other]`, "tile[other]")}
      let head = line / problem.rows;
      writeO(head / problem.kvHeads, head % problem.kvHeads, line % problem.rows, quad, sums, total);`,
  };
}

function scalarsOf(signature: SimtSignature): Program["scalars"] {
  const named = (...names: string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, name]));
  const placements = tensors.flatMap((tensor) => placementKinds.map((kind) => `${tensor}${kind}`));
  const stepped = ["kTokenStride", "vTokenStride"];
  const sizes = ["batch", "kvHeads", "group", "queries", "keys", "rows", "rowTiles", "splits"];
  return {
    i32: { ...named(...sizes, ...stepped), ...visibility },
    Offset: named(
      ...placements.filter((name) => !stepped.includes(name)),
      ...(signature.mask === "none" ? [] : maskPlacement),
    ),
    f32: scoreFactors(signature),
  };
}

export function sharedQuadsOf({ sharedQuads }: Plan): number {
  return Math.max(sharedQuads, 2 * mergeThreads);
}

/** `body` may use what `locate` declares, and ends by calling `finish` for each quad of each row. */
export function emitSimt(
  dialect: Dialect,
  parameters: SimtSignature & Teams,
  plan: Plan,
  { summary, body }: { summary: string; body: string },
): KernelCode {
  const valueQuads = quadsIn(parameters.valueSize);
  const attend: Entry = {
    name: "attend",
    threads: parameters.threads,
    registers: plan.registers,
    blocks: "tiles * splits",
    body: `${locate(parameters, parameters, plan)}\n\n${body}`,
  };
  const partialBytes = `batch * heads * queries * splits * ${16 * (valueQuads + 1)}`;
  return {
    ...dialect.assemble({
      summary,
      signature: parameters,
      subgroups: parameters.subgroups,
      scalars: scalarsOf(parameters),
      sharedQuads: sharedQuadsOf(plan),
      routines: [...commonRoutines(parameters), finish(valueQuads)],
      entries: plan.groupsPerUnit > 0 ? [attend, mergeEntry(valueQuads, plan)] : [attend],
    }),
    derived: splitSizes(plan),
    scratch: [{ name: "partials", bytes: `max(256, ${partialBytes}) if splits > 1 else 256` }],
  };
}
