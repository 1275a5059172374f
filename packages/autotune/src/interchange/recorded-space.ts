import type { Configuration } from "@kernelpick/kernels";
import type { Space } from "@kernelpick/predicates";

/** The values of some parameters, as text that is equal when they are. */
export function keyOf(configuration: Configuration, names: readonly string[]): string {
  let key = "";
  for (const name of names) {
    const value = configuration[name];
    key += typeof value === "string" ? `${JSON.stringify(value)},` : `${value},`;
  }
  return key;
}

/** A space that is a list of configurations. It is given no times, so a search cannot see them. */
export class RecordedSpace implements Space {
  readonly parameters: Space["parameters"];
  readonly size: number;
  /** The parameters that have more than one value. */
  readonly varied: readonly string[];
  private readonly fixed: readonly string[];
  private readonly rows = new Map<string, number>();
  private readonly configurations: Configuration[] = [];

  /** @param byRow - Of two rows with one configuration, the first counts. */
  constructor(byRow: ReadonlyMap<number, Configuration>) {
    const all = [...byRow.values()];
    const names = Object.keys(all[0] ?? {});
    this.parameters = Object.fromEntries(
      names.map((name) => [name, [...new Set(all.flatMap((each) => each[name] ?? []))]]),
    );
    this.varied = names.filter((name) => this.parameters[name]?.length !== 1);
    this.fixed = names.filter((name) => !this.varied.includes(name));
    for (const [row, configuration] of byRow) {
      const key = keyOf(configuration, this.varied);
      if (this.rows.has(key)) continue;
      this.rows.set(key, row);
      this.configurations.push(configuration);
    }
    this.size = this.configurations.length;
  }

  rowOf(configuration: Configuration): number | undefined {
    return this.rows.get(keyOf(configuration, this.varied));
  }

  contains(configuration: Configuration): boolean {
    return (
      this.rowOf(configuration) !== undefined &&
      this.fixed.every((name) => configuration[name] === this.parameters[name]?.[0])
    );
  }

  sample(random: () => number): Configuration {
    return this.configurations[Math.floor(random() * this.size)] as Configuration;
  }

  [Symbol.iterator](): Iterator<Configuration> {
    return this.configurations.values();
  }
}
