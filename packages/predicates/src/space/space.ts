import type { Value } from "../expression/tree.js";

/** Parameters, and the constraints between them. */
export interface SpaceDefinition {
  /** The values that each parameter may take. */
  readonly parameters: Readonly<Record<string, readonly Value[]>>;
  /** Expressions that must all be true. */
  readonly constraints?: readonly string[];
  /** Further names for the constraints. A parameter hides a constant of the same name. */
  readonly constants?: object;
}

/** A value for each parameter of a space. */
export type Point = Readonly<Record<string, Value>>;

/** The configurations that meet a definition. They iterate with the last parameter fastest. */
export interface Space extends Iterable<Point> {
  /** The values of each parameter as they were defined, without repeats. */
  readonly parameters: Readonly<Record<string, readonly Value[]>>;
  /** How many configurations there are. */
  readonly size: number;
  /** True if the constraints were too entangled to count, so that `size` comes from a sample. */
  readonly estimated?: boolean;
  /** In an empty space, the first constraint that left nothing, or the parameter with no values. */
  readonly emptiedBy?: string;
  /** Whether this is one of the configurations, with no parameter missing and none added. */
  contains(configuration: Point): boolean;
  /**
   * A configuration, each as likely as any other.
   * @param random - Gives numbers from 0 up to but not including 1.
   * @throws {@link SpaceError} if the space is empty.
   */
  sample(random: () => number): Point;
}
