// Times each proposal of 200 on every table, in a fresh process. Run by search.mjs.
import { createStrategy } from "../packages/autotune/dist/search/index.js";
import { buildSpace } from "../packages/predicates/dist/index.js";
import { stopwatch } from "./search-stopwatch.mjs";
import { definitions, mean, microsOf, rounded, tables } from "./search-tables.mjs";

const limitMillis = 5;
const keyOf = (configuration) => Object.values(configuration).join();
const timesByKey = new Map(
  tables.map((table) => [
    table,
    new Map(table.recording.rows.map((row) => [keyOf(row.configuration), microsOf(row)])),
  ]),
);

/** With another table of the kernel as the prior, or none. */
function timeSearch(table, seed, warm) {
  const other = tables.find((each) => each.kernel === table.kernel && each !== table);
  const prior = (configuration) => timesByKey.get(other).get(keyOf(configuration));
  const space = buildSpace(definitions[table.kernel]);
  const strategy = createStrategy("default", space, { seed, ...(warm && { prior }) });
  return Array.from({ length: 200 }, () => {
    const stop = stopwatch();
    const [configuration] = strategy.ask(1);
    const { millis } = stop();
    strategy.tell(configuration, timesByKey.get(table).get(keyOf(configuration)));
    return millis;
  });
}

function summary(millis) {
  const sorted = millis.toSorted((a, b) => a - b);
  const quantile = (share) => rounded(sorted[Math.floor(share * (sorted.length - 1))]);
  return {
    proposals: millis.length,
    mean: rounded(mean(millis)),
    median: quantile(0.5),
    percentile99: quantile(0.99),
    most: quantile(1),
    overLimit: millis.filter((each) => each >= limitMillis).length,
  };
}

// The first search runs while its code is still being compiled, so it is reported by itself.
const firstSearch = summary(timeSearch(tables[0], 0, true));

/** A search repeats itself but garbage collections do not, so the least of three leaves them out. */
function measure(warm) {
  const repeats = [1, 2, 3].map(() => tables.flatMap((table) => timeSearch(table, 1, warm)));
  const least = repeats[0].map((_, index) => Math.min(...repeats.map((each) => each[index])));
  return { ...summary(repeats.flat()), leastOfThree: summary(least) };
}

console.log(JSON.stringify({ firstSearch, cold: measure(false), withPrior: measure(true) }));
