import { and, inRange } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { stageMicros } from "../../../machine/stage.js";
import { code } from "../../../source-text.js";
import { countLines, topkWork } from "../operands.js";
import type { Dialect, Layout, Module } from "./dialect.js";
import { commonDerived, commonSizes, fits, launchOf, layoutOf, powerOfTwo } from "./launching.js";
import { inputTiles, lineAccess } from "./tiles.js";

type Specialised = Layout & {
  /** The greatest k. */
  readonly slots: number;
};

type Tuned = {
  readonly threads: number;
  /** Values that a thread loads at a time. */
  readonly items: number;
};

type Parameters = Specialised & Tuned;

const mostSlots = 16;
/** In a longer line random values are so seldom inserted that sorted ones would cost far more. */
const longestLine = 2048;

const body = code`
  let line = group * THREADS + thread;
  if (line >= sizes.lines) { return; }
  let start = startOf(line, sizes.n);
  var best: array<Entry, SLOTS>;
  for (var first = 0u; first < sizes.n; first += ITEMS) {
    let tile = unpack(fetch(start, first, sizes.n), first, sizes.n);
    for (var item = 0u; item < ITEMS; item++) {
      var entry = tile[item];
      if (entry.key <= best[SLOTS - 1].key) { continue; }
      for (var slot = 0u; slot < SLOTS; slot++) {
        let held = best[slot];
        if (tile[item].key > held.key) {
          best[slot] = entry;
          entry = held;
        }
      }
    }
  }
  for (var rank = 0u; rank < SLOTS; rank++) {
    if (rank < sizes.k) { writeResult(line, rank, best[rank].tag); }
  }`;

function emit(parameters: Parameters, dialect: Dialect): KernelCode {
  const { threads, items, slots } = parameters;
  const comment = "Each thread keeps the best of one line sorted in its registers.";
  const module: Module = {
    layout: parameters,
    threads,
    sizes: commonSizes,
    scratch: {},
    parts: [`const SLOTS = ${slots}u;`, lineAccess(parameters), inputTiles(parameters, items, "1")],
    entryPoints: [{ name: "insert", comment, body }],
  };
  return {
    source: dialect.write(module),
    derived: commonDerived,
    launches: [launchOf(module, "insert", { groups: `ceil(lines / ${threads})` })],
  };
}

/** A thread per line. It suits very short lines, and an axis that is not the last. */
export function insertion(dialect: Dialect): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Specialised, Tuned>({
    name: `${dialect.language}-insertion`,
    language: dialect.language,
    tuned: ["threads", "items"],
    specialise: (problem) =>
      problem.k > mostSlots || problem.n > longestLine
        ? undefined
        : { slots: powerOfTwo(problem.k, 1, mostSlots), ...layoutOf(problem) },
    tunedSpace: () => ({ parameters: { threads: [32, 128], items: [8, 16] } }),
    guesses: ({ n }) => [{ threads: 128, items: n > 8 ? 16 : 8 }],
    predicate: (parameters) =>
      and(
        fits(parameters, parameters.threads, 0),
        inRange("k", { max: parameters.slots + 1 }),
        inRange("n", { max: longestLine + 1 }),
      ),
    emit: (parameters) => emit(parameters, dialect),
    estimateMicros({ threads, items, slots }, problem, device) {
      const { n, k, inner } = problem;
      // A warp inserts whenever one of its lines must.
      const insertions = Math.min(n, 32 * slots * (1 + Math.log1p(n / (32 * slots))));
      const stage = {
        groups: Math.ceil(countLines(problem) / threads),
        threads,
        bytes: topkWork(problem).bytes * (inner < 8 && n > 16 ? 2 : 1),
        instructions: 60 + 10 * n + 5 * slots * insertions + 15 * k,
        waits: 1 + Math.ceil(n / items),
      };
      return stageMicros(stage, device);
    },
  });
}
