/**
 * Shares a product out among groups. Each group sums one tile of C over one split of k. When there
 * are several splits, they leave partial sums, which a second launch adds in a fixed order.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { KernelCode, Size } from "../../../kernel.js";
import { code, plus, times } from "../../../source-text.js";
import { fieldsNamed, type ShaderPart } from "../../../toolkit/wgsl/bindings.js";
import { builtins } from "../../../toolkit/wgsl/grid.js";
import type { Product } from "./product.js";
import { assembleShader, quadEntry, type Shader } from "./shader.js";

export interface Schedule {
  readonly tileM: number;
  readonly tileN: number;
  /** A split's depth is a multiple of this. */
  readonly tileK: number;
  /** k is split until each compute unit has this many groups. With 0 it never is. */
  readonly groupsPerUnit: number;
}

/** A variant's own part of a shader. */
export interface TileProgram {
  readonly threads: number;
  readonly pieces: readonly ShaderPart[];
  readonly subgroups?: boolean;
  /** Sums `tile` from `tile.start` to `tile.end`, and calls `deliver` for every four rows of it. */
  readonly body: string;
}

const mostSplits = 128;
const leastSplitDepth = 32;
/** Loads that the second launch keeps in flight. */
const splitsAtOnce = 8;

/** What {@link scheduledKernel} works out at run time, for estimates. */
export function shareOut(
  { tileM, tileN, tileK, groupsPerUnit }: Schedule,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
): { groups: number; splits: number; steps: number } {
  const tiles = Math.ceil(m / tileM) * Math.ceil(n / tileN) * batch;
  const wanted = (groupsPerUnit * device.computeUnits) / Math.max(1, tiles);
  const allowed = Math.max(1, Math.floor(Math.min(wanted, k / leastSplitDepth, mostSplits)));
  const steps = Math.max(1, Math.ceil(k / allowed / tileK));
  const splits = Math.max(1, Math.ceil(k / (steps * tileK)));
  return { groups: tiles * splits, splits, steps };
}

export function scheduledKernel(
  product: Product,
  schedule: Schedule,
  program: TileProgram,
): KernelCode {
  const { tileM, tileN, tileK, groupsPerUnit } = schedule;
  const splitting = product.canSplit;
  const { k: depth, batch } = product.uniforms.u32;
  const wanted = `${splitting ? groupsPerUnit : 0} * device.computeUnits / max(1, tiles)`;
  const room = "device.limits.bindingBytes / max(1, splitBytes)";
  const derived = {
    ...product.derived,
    tilesM: `ceil(m / ${tileM})`,
    tilesN: `ceil(n / ${tileN})`,
    tiles: `tilesM * tilesN * ${batch}`,
    splitBytes: `16 * ceil(m / 4) * n * ${batch}`,
    allowed: `max(1, floor(min(${wanted}, k / ${leastSplitDepth}, ${mostSplits}, ${room})))`,
    splitDepth: `max(1, ceil(k / allowed / ${tileK})) * ${tileK}`,
    splits: `max(1, ceil(${depth} / splitDepth))`,
  };
  const sizes = fieldsNamed("tilesM tilesN splits splitDepth");
  const pieces = [...program.pieces, delivery(splitting)];
  const shader = assembleShader(product, pieces, { sizes, subgroups: program.subgroups });
  const reduction = splitting ? reductionEntry(shader, batch) : undefined;
  const source = code`
    ${shader.declarations}

    ${locate(schedule)}

    @compute @workgroup_size(${program.threads})
    fn multiply(
      ${builtins}
    ) {
      let tile = locate(groupIndex(group, groups));
      if (tile.matrix >= problem.batch) { return; }
      matrix = tile.matrix;

      ${program.body}
    }

    ${reduction?.source}`;
  const launches = [shader.launch("multiply", "tiles * splits")];
  if (!reduction) return { source, derived, launches };
  return {
    source,
    derived,
    scratch: [{ name: "partials", bytes: "splits * splitBytes if splits > 1 else 16" }],
    launches: [
      ...launches,
      { ...shader.launch("addSplits", reduction.groups), when: "splits > 1" },
    ],
  };
}

function locate({ tileM, tileN }: Schedule): string {
  return code`
    struct Tile { row: u32, column: u32, matrix: u32, split: u32, start: u32, end: u32 }

    // Neighbouring groups cross C's shorter side, so that they share the longer factor in the cache.
    fn locate(index: u32) -> Tile {
      let tiles = problem.tilesM * problem.tilesN;
      let side = min(problem.tilesM, problem.tilesN);
      let walk = vec2u(index % side, index % tiles / side);
      let corner = select(walk.yx, walk, side == problem.tilesM) * vec2u(${tileM}, ${tileN});
      let split = index / tiles % problem.splits;
      let start = split * problem.splitDepth;
      let end = min(problem.k, start + problem.splitDepth);
      return Tile(corner.x, corner.y, index / tiles / problem.splits, split, start, end);
    }`;
}

function delivery(splitting: boolean): ShaderPart {
  const source = code`
    ${
      splitting &&
      code`
        fn partialIndex(split: u32, row: u32, column: u32) -> u32 {
          return ((split * problem.batch + matrix) * problem.n + column) * ((problem.m + 3) / 4) + row / 4;
        }`
    }

    fn deliver(split: u32, row: u32, column: u32, sums: vec4f) {
      if (row >= problem.m || column >= problem.n) { return; }
      ${splitting && "if (problem.splits > 1) { partials[partialIndex(split, row, column)] = sums; return; }"}
      finish(row, column, sums);
    }`;
  const partials = {
    name: "partials",
    element: "vec4f",
    writable: true,
    argument: { buffer: "partials" },
  };
  return { bindings: splitting ? [partials] : [], source };
}

function reductionEntry({ bindings }: Shader, batch: Size): { source: string; groups: string } {
  const load = (offset: number): string =>
    `let part${offset} = partials[partialIndex(min(${plus("split", offset)}, last), row, column)];`;
  const add = (offset: number): string =>
    `if (${plus("split", offset)} <= last) { sums += part${offset}; }`;
  const body = code`
    // Both launches take the same bindings, so this one must mention those it has no use for.
    ${bindings.flatMap(({ name, writable }) => (writable ? [] : `_ = &${name};`)).join(" ")}
    let last = problem.splits - 1;
    for (var split = 0u; split <= last; split += ${splitsAtOnce}) {
      ${times(splitsAtOnce, load)}
      ${times(splitsAtOnce, add)}
    }`;
  return quadEntry("addSplits", 64, body, batch);
}
