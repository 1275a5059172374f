import { type Split, yes } from "@kernelpick/decision-tree";
import { always, and, equal, type Predicate } from "@kernelpick/predicates";
import { commonDemands } from "../demands.js";
import type { Feature, ForestLibrary, TreeLibrary } from "../library.js";
import type { SelectorKernel } from "../selector.js";
import type { Lines } from "./dialect.js";
import { type Code, isWhole, type Printer } from "./printer.js";
import type { SectionWriter, WriteLibrary } from "./section-writer.js";
import { inert } from "./text.js";

/** Compilers are slow on a long function, and JavaScript engines do not optimise one at all. */
const mostSplitsPerFunction = 40;

/** The splits that start a function: the first, those with several parents, and those with many below. */
function functionRoots(splits: readonly Split[]): number[] {
  const parents = new Map([[0, 0]]);
  for (const [position, { atMost, above }] of splits.entries()) {
    if (!parents.has(position)) continue;
    for (const child of [atMost, above]) parents.set(child, (parents.get(child) ?? 0) + 1);
  }
  const sizes = new Map<number, number>();
  const roots: number[] = [];
  for (const [position, { atMost, above }] of [...splits.entries()].reverse()) {
    if (!parents.has(position)) continue;
    const size = 1 + (sizes.get(atMost) ?? 0) + (sizes.get(above) ?? 0);
    if (parents.get(position) !== 1 || 2 * size > mostSplitsPerFunction) roots.push(position);
    else sizes.set(position, size);
  }
  return roots;
}

/** Compares as a tree does, in float32, which holds small whole numbers as they are. */
function isAtMost(value: Code, threshold: number, printer: Printer): Code {
  const rounded = Math.fround(threshold);
  if (isWhole(value) && Math.abs(rounded) < 2 ** 24) {
    return printer.compare(value, "<=", printer.constant(Math.floor(rounded)));
  }
  const written = printer.constant(threshold);
  const bound = rounded === threshold ? written : printer.builtin("float32", written);
  return printer.compare(printer.builtin("float32", value), "<=", bound);
}

/** Writes nested comparisons, and gives a call that yields the number of a leaf. */
function writeSplits(
  splits: readonly Split[],
  features: readonly Feature[],
  remarkOn: (leaf: number) => string | undefined,
  writer: SectionWriter,
): string {
  const { dialect, printer } = writer;
  const calls = new Map<number, string>();

  function branch({ feature, threshold, atMost, above }: Split): Lines {
    const value = writer.feature(features[feature] as Feature);
    if (value.type === "boolean" && threshold >= 0 && Math.fround(threshold) < 1) {
      return [...dialect.when(value.text, child(above)), ...child(atMost)];
    }
    const test = isAtMost(value, threshold, printer);
    return [...dialect.when(test.text, child(atMost)), ...child(above)];
  }

  function child(position: number): Lines {
    if (position < 0) return dialect.give(String(~position), remarkOn(~position));
    const call = calls.get(position);
    return call ? dialect.give(call) : branch(splits[position] as Split);
  }

  for (const root of functionRoots(splits)) {
    calls.set(root, dialect.call(writer.define("leaf", branch(splits[root] as Split))));
  }
  return calls.get(0) ?? "0";
}

/** Kernels that ask the same of a problem's types and layout. */
interface Kind {
  readonly predicate: Predicate;
  readonly members: Set<number>;
}

/** Sorts kernels into kinds, so that a ranking need not be searched past those of other kinds. */
function kindsOf(leaves: TreeLibrary["leaves"], kernels: readonly SelectorKernel[]): Kind[] {
  const positions = [...new Set(leaves.flat())];
  // Values of different types, such as 1 and true, could both match one problem.
  const dividers = commonDemands(positions.map((at) => kernels[at] as SelectorKernel)).filter(
    ({ values }) =>
      new Set(values).size > 1 && values.every((value) => typeof value === typeof values[0]),
  );
  const kinds = new Map<string, Kind>();
  for (const [index, position] of positions.entries()) {
    const predicate = and(
      ...dividers.map(({ field, values }) => equal(field, values[index] ?? "")),
    );
    const key = JSON.stringify(predicate);
    const kind = kinds.get(key) ?? { predicate, members: new Set<number>() };
    kinds.set(key, kind);
    kind.members.add(position);
  }
  const all = [...kinds.values()];
  // A tree that has told the kinds apart itself need not ask again.
  const isSorted = leaves.every((leaf) =>
    all.some(({ members }) => leaf.every((at) => members.has(at))),
  );
  return isSorted ? [{ predicate: always, members: new Set(positions) }] : all;
}

export function writeTree(
  { features, splits, leaves }: TreeLibrary,
  writer: SectionWriter,
): string {
  const { dialect } = writer;
  if (leaves.every((ranking) => ranking.length === 0)) return dialect.none;
  const attempts = ({ predicate, members }: Kind): Lines =>
    writer.guarded(writer.condition(predicate), () => {
      const groups = leaves.map((leaf) => leaf.filter((at) => members.has(at)).map((at) => [at]));
      const rankings = writer.table("rankings", { columns: ["integer"], groups });
      const attempt = writer.attempt(writer.offer(dialect.cell(rankings, 0)));
      return dialect.eachRow(rankings, "leaf", attempt);
    });
  const firstChoice = (leaf: number): string =>
    inert(writer.kernels[leaves[leaf]?.[0] ?? -1]?.name ?? "");
  const body = [
    ...dialect.declare("leaf", "integer", writeSplits(splits, features, firstChoice, writer)),
    ...kindsOf(leaves, writer.kernels).flatMap(attempts),
  ];
  return dialect.call(writer.define("tree", writer.attempts(body)));
}

export function writeForest(
  { features, trees, fallback }: ForestLibrary,
  writer: SectionWriter,
  writeLibrary: WriteLibrary,
): string {
  const { dialect } = writer;
  const body = trees.flatMap(({ splits, library }) => {
    const verdict = writeSplits(splits, features, (leaf) => (leaf === ~yes ? "yes" : "no"), writer);
    return dialect.when(
      `${verdict} ${dialect.operators["=="]} ${~yes}`,
      writer.attempt(writeLibrary(library, writer)),
    );
  });
  return dialect.call(
    writer.define("forest", writer.attempts(body, fallback && writeLibrary(fallback, writer))),
  );
}
