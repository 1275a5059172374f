// A space is kept as a decision diagram: a level for each parameter, and a path for each valid
// configuration. A constraint cuts a branch as soon as its last parameter is set. Branches merge
// when all that later constraints need of them is alike: under `a * b * c <= 1024`, (2, 8) and
// (4, 4) share one node for c. So the work follows the constraints, not the number of combinations.
import type { Value } from "../expression/tree.js";
import { type Clause, fingerprint, isMet, type Term } from "./constraint.js";

export interface Axis {
  readonly name: string;
  readonly values: readonly Value[];
}

export interface Node {
  /** The paths from here to the end. */
  readonly count: number;
  /** Where each of the level's values leads. */
  readonly next: readonly Node[];
}

interface Level extends Axis {
  /** The clauses that this parameter completes. */
  readonly due: Clause[];
  /** What the parameters before this one pass on to clauses that are not yet complete. */
  readonly carried: Term[];
  readonly nodes: Map<string, Node>;
}

const deadEnd: Node = { count: 0, next: [] };
const end: Node = { count: 1, next: [] };

/** These bound a diagram to some tens of megabytes and a second or so. */
const maxNodes = 200_000;
const maxBranches = 3_000_000;

/**
 * The root, or nothing if the diagram outgrows its limits.
 * @param scope - The constants and a value for each parameter, which this overwrites.
 */
export function buildDiagram(
  axes: readonly Axis[],
  clauses: readonly Clause[],
  scope: Record<string, unknown>,
): Node | undefined {
  const { levels, settled } = schedule(axes, clauses);
  let nodes = 0;
  let branches = 0;

  function build(depth: number): Node | undefined {
    const level = levels[depth];
    if (!level) return end;
    const key = fingerprint(level.carried, scope);
    const known = level.nodes.get(key);
    if (known) return known;
    branches += level.values.length;
    if (++nodes > maxNodes || branches > maxBranches) return undefined;
    const next = new Array<Node>(level.values.length);
    let count = 0;
    for (let index = 0; index < next.length; index++) {
      scope[level.name] = level.values[index];
      const child = level.due.every((clause) => isMet(clause, scope)) ? build(depth + 1) : deadEnd;
      if (!child) return undefined;
      next[index] = child;
      count += child.count;
    }
    const node = count > 0 ? { count, next } : deadEnd;
    level.nodes.set(key, node);
    return node;
  }

  return settled.every((clause) => isMet(clause, scope)) ? build(0) : deadEnd;
}

/** Gives each clause to the level that completes it. One that no choice can change is `settled`. */
function schedule(
  axes: readonly Axis[],
  clauses: readonly Clause[],
): { levels: Level[]; settled: Clause[] } {
  const levels = axes.map((axis): Level => ({ ...axis, due: [], carried: [], nodes: new Map() }));
  const depths = new Map(
    axes.map(({ name, values }, depth) => [name, values.length > 1 ? depth : -1]),
  );
  const depthOf = (term: Term): number =>
    term.names.reduce((last, name) => Math.max(last, depths.get(name) ?? -1), -1);

  /** Carries each part from where it is complete to where the term around it is. */
  function carryParts(term: Term, until: number): void {
    for (const part of term.parts) {
      const from = depthOf(part);
      if (from < 0) continue;
      for (const level of levels.slice(from + 1, until + 1)) level.carried.push(part);
      carryParts(part, from);
    }
  }

  const settled: Clause[] = [];
  for (const clause of clauses) {
    const depth = depthOf(clause.term);
    (levels[depth]?.due ?? settled).push(clause);
    carryParts(clause.term, depth);
  }
  return { levels, settled };
}
