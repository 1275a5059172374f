/** Times each proposal of 200 on every table. */
import { createStrategy } from "@kernelpick/autotune";
import type { Configuration } from "@kernelpick/kernels";
import { buildSpace, type SpaceDefinition } from "@kernelpick/predicates";
import { mean, quantile, times } from "../../statistics.js";
import { stopwatch, threadMicrosOf } from "../../timing.js";
import { fourPlaces, microsOf, readSpaces, readTables, siblingsOf, type Table } from "./tables.js";

interface Summary {
  readonly proposals: number;
  readonly mean: number;
  readonly median: number;
  readonly percentile99: number;
  readonly most: number;
  readonly overLimit: number;
}

type Repeated = Summary & { readonly leastOfThree: Summary };
type Lookup = (configuration: Configuration) => number | undefined;

const limitMillis = 5;

function lookupIn({ recording }: Table): Lookup {
  const keyOf = (configuration: Configuration): string => Object.values(configuration).join();
  const micros = new Map(recording.rows.map((row) => [keyOf(row.configuration), microsOf(row)]));
  return (configuration) => micros.get(keyOf(configuration));
}

function timeSearch(
  definition: SpaceDefinition,
  seed: number,
  timeOf: Lookup,
  prior?: Lookup,
): number[] {
  const strategy = createStrategy("default", buildSpace(definition), { seed, prior });
  return times(200, () => {
    const elapsed = stopwatch();
    const [configuration = {}] = strategy.ask(1);
    const millis = threadMicrosOf(elapsed()) / 1000;
    strategy.tell(configuration, timeOf(configuration) ?? null);
    return millis;
  });
}

function summarise(millis: readonly number[]): Summary {
  return {
    proposals: millis.length,
    mean: fourPlaces(mean(millis)),
    median: fourPlaces(quantile(millis, 0.5)),
    percentile99: fourPlaces(quantile(millis, 0.99)),
    most: fourPlaces(quantile(millis, 1)),
    overLimit: millis.filter((each) => each >= limitMillis).length,
  };
}

export default function timeProposals(smoke?: boolean): {
  firstSearch: Summary;
  cold: Repeated;
  withPrior: Repeated;
} {
  const [spaces, tables] = [readSpaces(), readTables(smoke)];
  const lookups = new Map(tables.map((table) => [table, lookupIn(table)]));
  const search = (table: Table, seed: number, withPrior: boolean): number[] => {
    const [sibling] = withPrior ? siblingsOf(table, tables) : [];
    const space = spaces[table.kernel] as SpaceDefinition;
    return timeSearch(space, seed, lookups.get(table) as Lookup, sibling && lookups.get(sibling));
  };
  /** A search repeats itself but garbage collections do not, so the least of three leaves them out. */
  function repeated(withPrior: boolean): Repeated {
    const repeats = times(3, () => tables.flatMap((table) => search(table, 1, withPrior)));
    const least = repeats.reduce((sofar, next) =>
      sofar.map((millis, at) => Math.min(millis, next[at] ?? millis)),
    );
    return { ...summarise(repeats.flat()), leastOfThree: summarise(least) };
  }
  // The first search runs while its code is still being compiled, so it is reported by itself.
  const firstSearch = summarise(search(tables[0] as Table, 0, true));
  return { firstSearch, cold: repeated(false), withPrior: repeated(true) };
}
