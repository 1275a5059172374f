import { chooseFromForest, findLeaf, type Trace, verdict } from "@kernelpick/decision-tree/answer";
import { always, describePredicate, explain, holds, type Predicate } from "@kernelpick/predicates";
import { adapted } from "./adapt.js";
import { describeFeature, evaluateFeature, type Subject } from "./feature.js";
import type {
  Correction,
  FallbackLibrary,
  Feature,
  ForestLibrary,
  Library,
  MapLibrary,
  RowsLibrary,
  TableLibrary,
  TreeLibrary,
} from "./library.js";
import { matchers } from "./matchers.js";
import type { MatchedRow, SelectOptions, Step, Via } from "./selection.js";
import { SelectorError, type SelectorKernel } from "./selector.js";

/** Where a search stands: how it got to a library, and how deep that is. */
interface Route {
  readonly via: Via;
  readonly depth: number;
  readonly matched?: MatchedRow;
  readonly corrections?: readonly Correction[];
}

function deeper(route: Route, via = route.via): Route {
  return { ...route, via, depth: route.depth + 1 };
}

/** One walk through nested libraries, which collects kernels until it has enough. */
export class Search {
  readonly ranking = new Set<SelectorKernel>();
  readonly steps: Step[] | undefined;
  /** The route to the first kernel. */
  route: Route = { via: "none", depth: 0 };
  readonly #kernels: readonly SelectorKernel[];
  readonly #subject: Subject;
  readonly #options: SelectOptions;
  #wanted: number;

  constructor(kernels: readonly SelectorKernel[], subject: Subject, options: SelectOptions) {
    this.#kernels = kernels;
    this.#subject = subject;
    this.#options = options;
    this.#wanted = options.top ?? 1;
    this.steps = options.explain ? [] : undefined;
  }

  /** Returns whether the library has a usable kernel, be it one that is already ranked. */
  visit(library: Library, route: Route = { via: "rule", depth: 0 }): boolean {
    if (this.#wanted <= 0) return false;
    switch (library.kind) {
      case "single":
        return this.#offer(library.kernel, route);
      case "rows":
        return this.#visitRows(library, route);
      case "map":
        return this.#visitMap(library, route);
      case "table":
        return this.#visitTable(library, route);
      case "forest":
        return this.#visitForest(library, route);
      case "tree":
        return this.#visitTree(library, route);
      case "fallback":
        return this.#visitFallback(library, route);
      case "planner":
        if (this.ranking.size === 0) {
          this.#note(route, () => "The planner is next.");
          this.route = { via: "planner", depth: route.depth };
        }
        this.#wanted = 0;
        return true;
    }
  }

  #note({ depth }: Route, text: () => string): void {
    this.steps?.push({ depth, text: text() });
  }

  #refusal(predicate: Predicate): string {
    const outcome = explain(predicate, this.#subject.scope);
    return outcome.holds ? "the caller does not accept it" : `it ${outcome.reason}`;
  }

  #offer(position: number, route: Route): boolean {
    const kernel = this.#kernels[position];
    if (!kernel) throw new SelectorError(`there is no kernel ${position} in the selector`);
    return this.#offerKernel(kernel, route);
  }

  #offerKernel(kernel: SelectorKernel, route: Route): boolean {
    if (this.ranking.has(kernel)) return true;
    if (!holds(kernel.predicate, this.#subject.scope) || this.#options.accept?.(kernel) === false) {
      this.#note(route, () => `${kernel.name} is refused: ${this.#refusal(kernel.predicate)}.`);
      return false;
    }
    if (this.ranking.size === 0) this.route = route;
    this.ranking.add(kernel);
    this.#wanted -= 1;
    this.#note(route, () => `Choice ${this.ranking.size} is ${kernel.name}.`);
    return true;
  }

  #offerEach(positions: readonly number[], route: Route): boolean {
    let found = false;
    for (const position of positions) {
      if (this.#wanted <= 0) break;
      if (this.#offer(position, route)) found = true;
    }
    return found;
  }

  /** Looks ahead without ranking anything. Only refusals are worth explaining. */
  #isUsable(library: Library, route: Route): boolean {
    const probe = new Search(this.#kernels, this.#subject, { ...this.#options, top: 1 });
    const usable = probe.visit(library, route);
    if (!usable) for (const step of probe.steps ?? []) this.steps?.push(step);
    return usable;
  }

  #visitFallback({ kernels }: FallbackLibrary, route: Route): boolean {
    // Last resorts run to hundreds, one for each type and layout, whose refusals would bury the rest.
    const applies = (position: number): boolean =>
      holds(this.#kernels[position]?.predicate ?? always, this.#subject.scope);
    const shown = this.steps ? kernels.filter(applies) : kernels;
    this.#note(route, () => `Here ${shown.length} of ${kernels.length} kernels apply.`);
    return this.#offerEach(shown, deeper(route, "fallback"));
  }

  #visitRows({ rows }: RowsLibrary, route: Route): boolean {
    let found = false;
    for (const row of rows) {
      if (this.#wanted <= 0) break;
      const applies = holds(row.predicate, this.#subject.scope);
      this.#note(route, () => {
        const rule = row.label ? `The rule "${row.label}"` : "The next rule";
        if (!applies) return `${rule} is skipped: ${this.#refusal(row.predicate)}.`;
        return row.label || row.predicate.kind === always.kind
          ? `${rule} applies.`
          : `${rule} applies, since ${describePredicate(row.predicate)}.`;
      });
      if (applies && this.visit(row.library, deeper(route))) found = true;
    }
    return found;
  }

  #visitMap({ feature, entries }: MapLibrary, route: Route): boolean {
    const value = evaluateFeature(feature, this.#subject);
    const entry = entries.find((candidate) => candidate.value === value);
    const outcome = entry ? "" : ", which is not listed";
    this.#note(route, () => `Here ${describeFeature(feature)} is ${value}${outcome}.`);
    return entry !== undefined && this.visit(entry.library, deeper(route));
  }

  #visitTable({ features, match, rows, limit }: TableLibrary, route: Route): boolean {
    const matcher = typeof match === "string" ? matchers[match] : match;
    const key = features.map((feature) => evaluateFeature(feature, this.#subject));
    const isUsable = (position: number): boolean => {
      const row = rows[position];
      return row !== undefined && this.#isUsable(row.library, deeper(route));
    };
    let used = 0;
    for (const found of matcher.match({ rows, key, wanted: this.#wanted, isUsable })) {
      const row = rows[found.row];
      if (!row) throw new SelectorError(`the ${matcher.name} matcher gave no row of its table`);
      const isExact = row.key.every((value, at) => value === key[at]);
      this.#note(route, () =>
        isExact
          ? "The table has this problem."
          : `The entry for (${row.key.join(", ")}) is at ${matcher.name} distance ${Number(found.distance.toPrecision(6))}.`,
      );
      const matched = { key: row.key, distance: found.distance };
      const inside = { ...deeper(route, isExact ? "exact" : "nearest"), matched };
      if (this.visit(row.library, inside)) used += 1;
      if (this.#wanted <= 0 || used === limit) break;
    }
    if (used === 0) this.#note(route, () => `The table has no usable entry.`);
    return used > 0;
  }

  #tracer(features: readonly Feature[], route: Route): Trace | undefined {
    if (!this.steps) return undefined;
    return ({ feature, threshold }, value, isAtMost) =>
      this.#note(route, () => {
        const [shown, bound] = [value, threshold].map((number) => Number(number.toPrecision(8)));
        const name = describeFeature(features[feature] as Feature);
        return `Here ${name} is ${shown}, ${isAtMost ? "at most" : "above"} ${bound}.`;
      });
  }

  #visitForest({ features, trees, fallback }: ForestLibrary, route: Route): boolean {
    const key = features.map((feature) => Number(evaluateFeature(feature, this.#subject)));
    const inside = deeper(route, "tree");
    const forest = { trees: trees.map(({ splits, library }) => ({ splits, value: library })) };
    const winner = chooseFromForest(forest, key, {
      isUsable: (library) => this.#isUsable(library, route),
      decide: (splits, _key, position) => {
        this.#note(route, () => `Tree ${position} says ${verdict(splits, key) ? "yes" : "no"}.`);
        return verdict(splits, key, this.#tracer(features, inside));
      },
    });
    let found = winner !== undefined && this.visit(winner, inside);
    if (fallback && this.#wanted > 0) {
      this.#note(route, () => "The fallback is next.");
      if (this.visit(fallback, deeper(route, "fallback"))) found = true;
    }
    if (found) for (const { library } of trees) this.visit(library, inside);
    return found;
  }

  #visitTree({ features, splits, leaves, corrections }: TreeLibrary, route: Route): boolean {
    const value = (feature: number): number =>
      Number(evaluateFeature(features[feature] as Feature, this.#subject));
    const leaf = findLeaf(splits, value, this.#tracer(features, route));
    this.#note(route, () => "The tree ranks its kernels.");
    const ranked = leaves[leaf] ?? [];
    const region = corrections?.leaves[findLeaf(corrections.splits, value)];
    const inside = { ...deeper(route, "tree"), ...(region && { corrections: region }) };
    if (this.#offerEach(ranked, inside)) return true;
    // No kernel was made for this layout and epilogue, but the same configurations can be.
    let found = false;
    for (const position of ranked) {
      const kernel =
        this.#wanted > 0 && adapted(this.#kernels[position] as SelectorKernel, this.#subject.scope);
      if (kernel && this.#offerKernel(kernel, inside)) found = true;
    }
    return found;
  }
}
