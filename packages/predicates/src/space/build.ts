import { quote, SpaceError } from "../errors.js";
import { isValue } from "../expression/tree.js";
import { type Clause, checkNames, clausesOf } from "./constraint.js";
import { type Axis, buildDiagram } from "./diagram.js";
import { DiagramSpace } from "./diagram-space.js";
import { ScreenedSpace } from "./screened-space.js";
import type { Space, SpaceDefinition } from "./space.js";

const maxParameters = 256;
const maxValues = 1_000_000;
const maxConstraints = 1000;

/**
 * Builds the space that a definition describes, without listing its combinations.
 *
 * @param definition - Each parameter's values, the constraints, and any constants that they use.
 * @throws {@link SpaceError} if a parameter is malformed or a constraint uses an unknown name.
 * @throws {@link ExpressionError} if a constraint is malformed.
 * @example
 * ```js
 * import { buildSpace } from "@kernelpick/predicates";
 *
 * const space = buildSpace({
 *   parameters: { x: [8, 16, 32, 64], y: [1, 2, 4, 8] },
 *   constraints: ["32 <= x * y <= 256"],
 * });
 * console.log(space.size, space.contains({ x: 64, y: 8 })); // → 12 false
 * ```
 */
export function buildSpace(definition: SpaceDefinition): Space {
  const { parameters, constraints = [], constants } = definition;
  // Other tuners call them so, and to pass them over would offer what they forbid.
  const stray = Object.keys(definition).find((key) =>
    /^(restrictions?|conditions?|constraint)$/i.test(key),
  );
  if (stray) throw new SpaceError(`a space has no ${quote(stray)}; call them constraints`);
  if (!Array.isArray(constraints)) throw new SpaceError("constraints must be a list");
  const axes = toAxes(parameters);
  if (constraints.length > maxConstraints)
    throw new SpaceError(`a space can have at most ${maxConstraints} constraints`);
  const bare = axes.find(({ values }) => values.length === 0);
  if (bare) return new DiagramSpace(axes, { count: 0, next: [] }, bare.name);

  const scope = {
    ...constants,
    ...Object.fromEntries(axes.map(({ name, values }) => [name, values[0]])),
  };
  let pruning = constraints.flatMap(clausesOf);
  for (const clause of pruning) checkNames(clause, scope);

  // With no clauses the diagram is one node a level, so this ends.
  const screening: Clause[] = [];
  let root = buildDiagram(axes, pruning, scope);
  while (!root) {
    const widest = widestOf(pruning, axes);
    screening.push(...widest);
    pruning = pruning.filter((clause) => !widest.has(clause));
    root = buildDiagram(axes, pruning, scope);
  }
  if (root.count === 0) return new DiagramSpace(axes, root, firstToEmpty(axes, pruning, scope));
  const space = new DiagramSpace(axes, root);
  return screening.length > 0 ? new ScreenedSpace(space, screening, scope) : space;
}

function toAxes(parameters: SpaceDefinition["parameters"]): Axis[] {
  const axes = Object.entries(parameters).map(([name, values]): Axis => {
    if (name === "__proto__") throw new SpaceError('a parameter cannot be named "__proto__"');
    if (!Array.isArray(values))
      throw new SpaceError(
        `the parameter ${quote(name)} is ${quote(values)}; expected a list of values`,
      );
    const index = values.findIndex((value) => !isValue(value) || Number.isNaN(value));
    if (index >= 0) {
      throw new SpaceError(
        `the parameter ${quote(name)} has the value ${quote(values[index])}; expected a number, text, true or false`,
      );
    }
    return { name, values: [...new Set(values)] };
  });
  if (
    axes.length > maxParameters ||
    axes.reduce((sum, { values }) => sum + values.length, 0) > maxValues
  ) {
    throw new SpaceError(
      `a space can have at most ${maxParameters} parameters, with ${maxValues} values in all`,
    );
  }
  if (axes.reduce((product, { values }) => product * values.length, 1) === Infinity) {
    throw new SpaceError("a space can have at most 1e308 combinations");
  }
  return axes;
}

/** The quarter of the clauses that range over the most combinations. */
function widestOf(clauses: readonly Clause[], axes: readonly Axis[]): Set<Clause> {
  const lengths = new Map(axes.map(({ name, values }) => [name, values.length]));
  const width = ({ term }: Clause): number =>
    term.names.reduce((product, name) => product * (lengths.get(name) ?? 1), 1);
  return new Set(
    clauses.toSorted((a, b) => width(b) - width(a)).slice(0, Math.ceil(clauses.length / 4)),
  );
}

/** Bisects for the shortest run of clauses, from the first, that leaves nothing. */
function firstToEmpty(
  axes: readonly Axis[],
  clauses: readonly Clause[],
  scope: Record<string, unknown>,
): string | undefined {
  let [roomy, empty] = [0, clauses.length];
  while (empty - roomy > 1) {
    const middle = (roomy + empty) >> 1;
    if (buildDiagram(axes, clauses.slice(0, middle), scope)?.count === 0) empty = middle;
    else roomy = middle;
  }
  return clauses[empty - 1]?.constraint;
}
