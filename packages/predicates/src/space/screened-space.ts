import { quote, SpaceError } from "../errors.js";
import { type Clause, isMet } from "./constraint.js";
import type { Point, Space } from "./space.js";

const maxDraws = 200_000;
const enoughHits = 2000;
const fewestHits = 20;

/**
 * A space with clauses too entangled for a diagram. These are checked on each configuration as it
 * is drawn from the space that the other clauses leave, so nothing is stored here either.
 */
export class ScreenedSpace implements Space {
  readonly parameters: Space["parameters"];
  readonly size: number;
  readonly estimated = true;

  constructor(
    private readonly wider: Space,
    private readonly clauses: readonly Clause[],
    private readonly scope: Record<string, unknown>,
  ) {
    this.parameters = wider.parameters;
    const random = fixedRandom();
    let draws = 0;
    let hits = 0;
    for (; draws < maxDraws && hits < enoughHits; draws++)
      if (this.passes(wider.sample(random))) hits++;
    if (hits < fewestHits) {
      const constraints = [...new Set(clauses.map(({ constraint }) => quote(constraint)))].join(
        " and ",
      );
      throw new SpaceError(
        `${constraints} ties too many parameters together to be pruned, and only ${hits} of ${draws} ` +
          "random configurations meet it; split it into smaller constraints, or offer fewer values",
      );
    }
    this.size = Math.ceil((wider.size * hits) / draws);
  }

  contains(configuration: Point): boolean {
    return this.wider.contains(configuration) && this.passes(configuration);
  }

  sample(random: () => number): Point {
    for (;;) {
      const configuration = this.wider.sample(random);
      if (this.passes(configuration)) return configuration;
    }
  }

  *[Symbol.iterator](): Iterator<Point> {
    for (const configuration of this.wider) if (this.passes(configuration)) yield configuration;
  }

  private passes(configuration: Point): boolean {
    Object.assign(this.scope, configuration);
    return this.clauses.every((clause) => isMet(clause, this.scope));
  }
}

/** Lehmer's generator from a fixed seed, so that one definition always has one size. */
function fixedRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}
