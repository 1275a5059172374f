import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { formatCount, formatRatio } from "../figures.js";
import type { Markup } from "../markup.js";
import type { Results } from "../results.js";
import { linearAxis, ratioAxis } from "./axes.js";
import { colours, draw } from "./draw.js";
import { figure } from "./figure.js";
import { type Dot, dotLayer, lineLayer } from "./layers.js";
import { type SearchHistory, searchHistory } from "./search-history.js";

/** A slower trial is drawn at this speed, so that a few bad ones do not flatten the rest. */
const slowestShown = 0.25;

/**
 * The report's chart of a search, as SVG, for showing one while it runs: each trial's speed
 * relative to the first on its problem, and the best so far over all calls. `trials` come oldest
 * first, and `counts` has the calls of each problem to show. The text is empty until one of them
 * is measured. The colours are the CSS variables `--tuned`, `--untuned`, `--muted` and `--line`.
 *
 * @param trials - The trials so far, oldest first.
 * @param counts - The call count of each problem to show, by its key.
 * @example
 * ```js
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 * import { renderProgress } from "@kernelpick/report";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const trials = await store.find();
 * await store.close();
 * const svg = await renderProgress(trials, new Map([[trials[0].problem, 1]]));
 * console.log(svg.includes("<svg")); // → true
 * ```
 */
export async function renderProgress(
  trials: readonly Trial[],
  counts: ReadonlyMap<string, number>,
): Promise<string> {
  return (await drawSearch(searchHistory(trials, counts), null))?.text ?? "";
}

export async function progressChart(
  { problems, totals: { gain } }: Results,
  trials: readonly Trial[],
): Promise<Markup | undefined> {
  const counts = new Map(problems.map(({ key, count }) => [key, count]));
  const chart = await drawSearch(searchHistory(trials, counts), gain);
  const caption = [
    "Speed relative to the first kernel tried on each problem. The line falls where a race does not bear out the search",
    gain === null ? "." : `, and ends at the result, ${formatRatio(gain)}.`,
  ];
  return (
    chart &&
    figure("Search progress", caption, chart, [
      [colours.untuned, "one trial"],
      [colours.tuned, "best so far, over all calls"],
    ])
  );
}

/** The result has the last word, since a race's fastest kernel wins only if it is clearly ahead. */
async function drawSearch(
  { speeds, best }: SearchHistory,
  gain: number | null,
): Promise<Markup | undefined> {
  if (speeds.length === 0) return undefined;
  const dots: Dot[] = speeds.map(({ x, y }) => ({
    x,
    y: Math.max(y, slowestShown),
    colour: colours.untuned,
  }));
  const result = gain === null ? [] : [{ x: dots.length, y: gain, colour: colours.tuned }];
  const line = [...best, ...result];
  const axes = {
    x: linearAxis("trial", [0, Math.max(10, dots.length)], formatCount),
    y: ratioAxis(
      "speed",
      [...dots, ...line].map(({ y }) => y),
    ),
  };
  return draw([
    dotLayer(dots, axes, dots.length > 200 ? 12 : 24),
    lineLayer([line], axes, { colour: colours.tuned, width: 2.5 }),
    dotLayer(result, axes, 70),
  ]);
}
