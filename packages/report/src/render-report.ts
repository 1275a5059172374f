import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas, type Problem } from "@kernelpick/problem-key";
import { type Selector, selectorSchemas } from "@kernelpick/selector";
import { kernelMaps } from "./charts/kernel-map.js";
import { portfolioChart } from "./charts/portfolio.js";
import { progressChart } from "./charts/progress.js";
import { rooflineChart } from "./charts/roofline.js";
import { gainChart, weightiestChart, workloadChart } from "./charts/times.js";
import type { Kernel } from "./kernel-labels.js";
import { type Content, Markup, markup } from "./markup.js";
import type { Results } from "./results.js";
import { script } from "./script.js";
import { coverage } from "./sections/coverage.js";
import { failures } from "./sections/failures.js";
import { problemTable } from "./sections/problem-table.js";
import { selectorTree } from "./sections/selector-tree.js";
import { summary } from "./sections/summary.js";
import { style } from "./style.js";

/** What lies behind a run's figures. A chart whose evidence is missing is left out. */
export interface Evidence {
  /** The trials on the run's device, oldest first. */
  readonly trials?: readonly Trial[];
  /** The selector that was learnt. */
  readonly selector?: Selector | null;
}

const policy = new Markup(
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
);

/**
 * One HTML page that needs no other file and no network.
 *
 * @param results - What {@link resultsOf} gives.
 * @param evidence - The trials and the selector, which add the search's progress and the tree.
 * @example
 * ```js
 * import { writeFile } from "node:fs/promises";
 * import { recallTuning } from "@kernelpick/autotune";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 * import { renderReport, resultsOf } from "@kernelpick/report";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const [first, ...rest] = await store.find();
 * await store.close();
 * const results = resultsOf(recallTuning([first, ...rest]));
 * await writeFile("report.html", await renderReport(results, { trials: [first, ...rest] }));
 * ```
 */
export async function renderReport(
  results: Results,
  { trials = [], selector }: Evidence = {},
): Promise<string> {
  const { device, problems } = results;
  const schemas = selector ? selectorSchemas(selector) : builtInSchemas;
  const known: Kernel[] = [...trials.map(({ kernel }) => kernel), ...(selector?.kernels ?? [])];
  const kernels = new Map(known.map((kernel) => [kernel.name, kernel]));

  const measured = trials.map(({ problem }) => problem);
  const asked = problems.map(({ key }) => key);
  const parsed = (keys: readonly string[]): Map<string, Problem> =>
    new Map([...new Set(keys)].map((key) => [key, schemas.parseKey(key)]));
  const times = await beforeAndAfter(results);
  const winners = grid(
    await rooflineChart(results, schemas),
    ...(await kernelMaps(results, kernels, schemas)),
    await progressChart(results, trials),
    await portfolioChart(results),
  );
  const versions = [
    device.driver && `Driver: ${device.driver}.`,
    device.compiler && `Compiler: ${device.compiler}.`,
  ];

  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>kernelpick: ${device.name}</title>
<style>${style}</style>
<main>
${summary(results)}
${section("Before and after", times)}
${section("The kernels and their search", winners)}
${section("Every problem", problemTable(results, kernels, schemas))}
${section("The selector", selector && selectorTree(selector, parsed(measured), parsed(asked)))}
${section("Failures", await failures(results))}
${section("Not covered", coverage(results))}
</main>
<footer>${versions.filter(Boolean).join(" ")}</footer>
<script>${script}</script>
</html>
`.text;
}

/** The shorter of the two other charts goes under the workload's, which evens the columns out. */
async function beforeAndAfter(results: Results): Promise<Content> {
  const others = [await gainChart(results), await weightiestChart(results)];
  const [under, beside] = results.totals.measured > 4 ? others : others.reverse();
  const whole = await workloadChart(results);
  return grid(whole && markup`<div class="stack">${whole}${under}</div>`, beside);
}

function section(title: string, content: Content): Content {
  return content && markup`<section><h2>${title}</h2>\n${content}</section>`;
}

function grid(...cards: readonly Content[]): Content {
  return cards.some(Boolean) && markup`<div class="grid">${cards}</div>`;
}
