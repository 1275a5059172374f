import type { Configuration } from "@kernelpick/kernels";
import type { Space, Value } from "@kernelpick/predicates";

/** A parameter that offers a choice. Numbers are in order, so that near indices are near values. */
export interface Axis {
  readonly name: string;
  readonly values: readonly Value[];
  readonly isNumeric: boolean;
}

export type Key = number | string;

/** A configuration of the space, with its index along each axis. */
export interface Cell {
  readonly key: Key;
  readonly indices: readonly number[];
  readonly configuration: Configuration;
}

/** In how many parameters two cells differ. */
export function differences(first: Cell, second: Cell): number {
  return first.indices.filter((index, axis) => index !== second.indices[axis]).length;
}

/** Along a longer axis, only so many values count as neighbours. */
const widestReach = 32;

/** A space seen as a grid with holes, which is all that a strategy needs of it. */
export class Grid {
  readonly axes: readonly Axis[];
  private readonly template: Configuration;

  constructor(
    readonly space: Space,
    readonly random: () => number,
  ) {
    const parameters = Object.entries(space.parameters);
    this.template = Object.fromEntries(parameters.map(([name, [first = 0]]) => [name, first]));
    this.axes = parameters
      .filter(([, values]) => values.length > 1)
      .map(([name, values]) =>
        values.every((value) => typeof value === "number")
          ? { name, values: values.toSorted((a, b) => a - b), isNumeric: true }
          : { name, values, isNumeric: false },
      );
  }

  /** The cell of a configuration from anywhere, if the space has it. */
  locate(configuration: Configuration): Cell | undefined {
    return this.space.contains(configuration)
      ? this.cellOf({ ...this.template, ...configuration })
      : undefined;
  }

  /** The cell of a configuration that came from the space. */
  cellOf(configuration: Configuration): Cell {
    const indices = this.axes.map(({ name, values }) =>
      values.indexOf(configuration[name] as Value),
    );
    return { key: this.keyOf(indices), indices, configuration };
  }

  /** The cell at these indices, unless they are out of range or a constraint rules it out. */
  at(indices: readonly number[]): Cell | undefined {
    const configuration = { ...this.template };
    this.axes.forEach(({ name, values }, axis) => {
      configuration[name] = values[indices[axis] as number] as Value;
    });
    return this.space.contains(configuration)
      ? { key: this.keyOf(indices), indices, configuration }
      : undefined;
  }

  sample(): Cell {
    return this.cellOf(this.space.sample(this.random));
  }

  /** The cells that differ from this one in a single parameter. */
  neighbours({ indices }: Cell): readonly Cell[] {
    const found: Cell[] = [];
    this.axes.forEach(({ values }, axis) => {
      const own = indices[axis] as number;
      for (const index of this.reach(own, values.length)) {
        const cell = index !== own && this.at(indices.with(axis, index));
        if (cell) found.push(cell);
      }
    });
    return found;
  }

  /** The cell with some parameters drawn afresh, if that one is valid. */
  mutate(cell: Cell, changes: number): Cell | undefined {
    const indices = [...cell.indices];
    for (let change = 0; change < changes; change++) {
      const axis = this.below(indices.length);
      indices[axis] = this.below(this.axes[axis]?.values.length ?? 0);
    }
    return this.at(indices);
  }

  /** A random whole number from 0 up to the limit. */
  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.random() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  /** The indices as the digits of one number or, if that would not be exact, as text. */
  private keyOf(indices: readonly number[]): Key {
    let key = 0;
    for (let axis = 0; axis < indices.length; axis++) {
      key = key * (this.axes[axis] as Axis).values.length + (indices[axis] as number);
    }
    return key <= Number.MAX_SAFE_INTEGER ? key : indices.join();
  }

  private reach(own: number, length: number): number[] {
    if (length <= widestReach) return Array.from({ length }, (_, index) => index);
    const distant = Array.from({ length: widestReach - 4 }, () => this.below(length));
    return [own - 2, own - 1, own + 1, own + 2, ...distant];
  }
}
