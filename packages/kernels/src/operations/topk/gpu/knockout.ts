import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, inRange } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { stageMicros } from "../../../machine/stage.js";
import { code } from "../../../source-text.js";
import { countLines } from "../operands.js";
import type { Dialect, Layout, Module } from "./dialect.js";
import { bytesAlongLines } from "./estimate.js";
import { commonDerived, commonSizes, fits, launchOf, layoutOf, powerOfTwo } from "./launching.js";
import { inputTiles, lineAccess, tileSearch, widthOf } from "./tiles.js";

type Specialised = Layout & {
  /** The threads that share a line, all in one subgroup. */
  readonly lanes: number;
  /** Values per lane. */
  readonly items: number;
};

type Tuned = {
  /** Whether to try ranking a few likely entries before playing k rounds among all. */
  readonly shortcut: boolean;
};

type Parameters = Specialised & Tuned;

const mostItems = 32;
/** Ties spoil the shortcut, so it is only taken where k × items keeps the long way short too. */
const mostWithShortcut = 256;

const rounds = code`
  // Every round finds the best entry that is left, and knocks it out.
  fn playRounds(line: u32, entries: Tile) {
    var tile = entries;
    var won = 0u;
    for (var rank = 0u; rank < sizes.k; rank++) {
      var best = Entry(0u, 0u);
      for (var item = 0u; item < ITEMS; item++) {
        if (tile[item].key > best.key) { best = tile[item]; }
      }
      let key = subgroupMax(best.key);
      let tag = subgroupMax(select(0u, best.tag, best.key == key));
      for (var item = 0u; item < ITEMS; item++) {
        if (tile[item].tag == tag) { tile[item].key = 0u; }
      }
      if (thread % LANES == rank) { won = tag; }
    }
    if (thread % LANES < sizes.k) { writeResult(line, thread % LANES, won); }
  }`;

const shortcut = code`
  var<workgroup> finalists: array<Entry, THREADS>;

  // A key that the best entries of at least k lanes reach.
  fn findBar(tile: Tile) -> u32 {
    var best = 0u;
    for (var item = 0u; item < ITEMS; item++) { best = max(best, tile[item].key); }
    for (var rank = 1u; rank < sizes.k; rank++) {
      best = select(best, 0u, best == subgroupMax(best));
    }
    return max(1u, subgroupMax(best));
  }

  // Gives each entry that reaches the bar a lane, which counts its betters. Fails if too many do.
  fn rankFinalists(line: u32, tile: Tile) -> bool {
    var own = reaching(tile, 0u, Entry(findBar(tile), 0u));
    let count = subgroupAdd(countOneBits(own));
    let first = thread - thread % LANES;
    var slot = first + subgroupExclusiveAdd(countOneBits(own));
    for (; own != 0 && count <= LANES; slot++) {
      let item = 31 - countLeadingZeros(own);
      finalists[slot] = entryAt(tile, 0u, item);
      own ^= 1u << item;
    }
    subgroupBarrier();
    if (count > LANES) { return false; }
    let entry = finalists[thread];
    var rank = 0u;
    for (var other = 0u; other < count; other++) {
      rank += u32(beats(finalists[first + other], entry));
    }
    if (thread % LANES < count && rank < sizes.k) { writeResult(line, rank, entry.tag); }
    return true;
  }`;

function emit(parameters: Parameters, dialect: Dialect): KernelCode {
  const { subgroupsPerGroup } = dialect;
  const body = code`
    let line = ${subgroupsPerGroup > 1 ? `group * ${subgroupsPerGroup} + thread / LANES` : "group"};
    if (line >= sizes.lines) { return; }
    let tile = unpack(fetch(startOf(line, sizes.n), 0u, sizes.n), 0u, sizes.n);
    ${parameters.shortcut && "if (rankFinalists(line, tile)) { return; }"}
    playRounds(line, tile);`;
  const module: Module = {
    layout: parameters,
    threads: parameters.lanes * subgroupsPerGroup,
    usesSubgroups: true,
    sizes: commonSizes,
    scratch: {},
    parts: [
      `const LANES = ${parameters.lanes}u;`,
      lineAccess(parameters),
      inputTiles(parameters, parameters.items, "LANES"),
      rounds,
      ...(parameters.shortcut ? [tileSearch(parameters.items), shortcut] : []),
    ],
    entryPoints: [{ name: "knockOut", comment: "Each subgroup holds one line.", body }],
  };
  return {
    source: dialect.write(module),
    derived: commonDerived,
    launches: [launchOf(module, "knockOut", { groups: `ceil(lines / ${subgroupsPerGroup})` })],
  };
}

/** The shortcut needs clearly more lanes with values than k, or most entries reach its bar. */
function shortcutPays(parameters: Specialised, { n, k }: TopkProblem): boolean {
  const busyLanes = Math.min(parameters.lanes, n / widthOf(parameters));
  return k > 2 && 2 * k <= busyLanes && k * parameters.items <= mostWithShortcut;
}

function specialise(problem: TopkProblem, { subgroupMin }: DeviceInfo): Specialised | undefined {
  const layout = layoutOf(problem);
  const lanes = Math.max(4, subgroupMin);
  const items = powerOfTwo(problem.n / lanes, widthOf(layout), mostItems);
  const fitsLanes = lanes <= subgroupMin && problem.k <= lanes && problem.n <= lanes * items;
  return fitsLanes ? { lanes, items, ...layout } : undefined;
}

/** A subgroup per line, which it holds in registers. It suits many short lines and a small k. */
export function knockout(dialect: Dialect): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Specialised, Tuned>({
    name: `${dialect.language}-knockout`,
    language: dialect.language,
    tuned: ["shortcut"],
    specialise,
    tunedSpace: ({ k }, _, { items }) => ({
      parameters: { shortcut: k * items <= mostWithShortcut ? [false, true] : [false] },
    }),
    guesses: (problem, _, specialised) => [{ shortcut: shortcutPays(specialised, problem) }],
    predicate(parameters) {
      const { lanes, items } = parameters;
      const mostK = parameters.shortcut ? Math.min(lanes, mostWithShortcut / items) : lanes;
      return and(
        fits(parameters, lanes * dialect.subgroupsPerGroup, 0),
        inRange("device.subgroupMin", { min: lanes }),
        inRange("k", { max: mostK + 1 }),
        inRange("n", { max: lanes * items + 1 }),
      );
    },
    emit: (parameters) => emit(parameters, dialect),
    estimateMicros(parameters, problem, device) {
      const { lanes, items } = parameters;
      const longWay = problem.k * (5 * items + 12);
      const shortWay = 40 + 7 * items + 10 * problem.k;
      const afterTrying = shortWay + (shortcutPays(parameters, problem) ? 0 : longWay);
      const stage = {
        groups: Math.ceil(countLines(problem) / dialect.subgroupsPerGroup),
        threads: lanes * dialect.subgroupsPerGroup,
        bytes: bytesAlongLines(problem),
        instructions: 50 + 5 * items + (parameters.shortcut ? afterTrying : longWay),
        waits: 1,
      };
      return stageMicros(stage, device);
    },
  });
}
