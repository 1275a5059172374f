// Builds one space in a fresh process, and prints what that cost. Run by search.mjs.
import { readFileSync } from "node:fs";
import { createStrategy } from "../packages/autotune/dist/search/index.js";
import { buildSpace } from "../packages/predicates/dist/index.js";
import { stopwatch } from "./search-stopwatch.mjs";

const definition = JSON.parse(readFileSync(0, "utf8"));
const stop = stopwatch();
const space = buildSpace(definition);
const { millis, allThreadsMillis } = stop();

// A bowl with its bottom at 3 in every parameter, so that the search has something to follow.
const strategy = createStrategy("default", space, { seed: 0 });
for (let trial = 0; trial < 200; trial++) {
  const [configuration] = strategy.ask(1);
  strategy.tell(
    configuration,
    Object.values(configuration).reduce((sum, value) => sum + (value - 3) ** 2, 1),
  );
}

const peakMegabytes = process.resourceUsage().maxRSS / 1000;
console.log(
  JSON.stringify({
    size: space.size,
    estimated: space.estimated ?? false,
    buildCpuMillis: Math.round(millis),
    buildAllThreadsMillis: Math.round(allThreadsMillis),
    peakMegabytes: Math.round(peakMegabytes),
  }),
);
