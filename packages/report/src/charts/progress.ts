import { medianMicros, type Trial } from "@kernelpick/kernel-cache-nearest";
import { formatCount } from "../figures.js";
import { Markup } from "../markup.js";
import { linearAxis, ratioAxis } from "./axes.js";
import { colours, draw } from "./draw.js";
import { figure } from "./figure.js";
import { dotLayer, lineLayer, type Point } from "./layers.js";

/** A slower trial is drawn at this speed, so that a few bad ones do not flatten the rest. */
const slowestShown = 0.25;

/**
 * The report's chart of a search, as SVG, for showing one while it runs: each trial's speed
 * relative to the first on its problem, and the best so far over all calls. `trials` come oldest
 * first, and `counts` has the calls of each problem to show. The text is empty until one of them
 * is measured. The colours are the CSS variables `--tuned`, `--untuned`, `--muted` and `--line`.
 */
export async function renderProgress(
  trials: readonly Trial[],
  counts: ReadonlyMap<string, number>,
): Promise<string> {
  const { speeds, best } = follow(trials, counts);
  if (speeds.length === 0) return "";
  const dots = speeds.map(({ x, y }) => ({
    x,
    y: Math.max(y, slowestShown),
    colour: colours.untuned,
  }));
  const axes = {
    x: linearAxis("trial", [0, Math.max(10, dots.length)], formatCount),
    y: ratioAxis(
      "speed",
      dots.map(({ y }) => y),
    ),
  };
  const line = lineLayer([best], axes, { colour: colours.tuned, width: 2.5 });
  return (await draw([dotLayer(dots, axes, 12), line])).text;
}

export async function progressChart(
  trials: readonly Trial[],
  counts: ReadonlyMap<string, number>,
): Promise<Markup | undefined> {
  const chart = await renderProgress(trials, counts);
  const caption =
    "Speed relative to the first kernel tried on each problem, by the search's own rough times.";
  if (chart === "") return undefined;
  return figure("Search progress", caption, new Markup(chart), [
    [colours.untuned, "one trial"],
    [colours.tuned, "best so far, over all calls"],
  ]);
}

function follow(
  trials: readonly Trial[],
  counts: ReadonlyMap<string, number>,
): { speeds: Point[]; best: Point[] } {
  const times = new Map<string, { first: number; best: number }>();
  const speeds: Point[] = [];
  const savings: Point[] = [{ x: 0, y: 0 }];
  let [untuned, saved] = [0, 0];
  for (const trial of trials) {
    const [count, micros] = [counts.get(trial.problem), medianMicros(trial)];
    if (!count || trial.stage !== "search" || !micros || !Number.isFinite(micros)) continue;
    if (!times.has(trial.problem)) untuned += count * micros;
    const { first, best } = times.get(trial.problem) ?? { first: micros, best: micros };
    times.set(trial.problem, { first, best: Math.min(best, micros) });
    const x = speeds.push({ x: speeds.length + 1, y: first / micros });
    if (micros >= best) continue;
    savings.push({ x: x - 1, y: saved });
    saved += count * (best - micros);
    savings.push({ x, y: saved });
  }
  savings.push({ x: speeds.length, y: saved });
  return { speeds, best: savings.map(({ x, y }) => ({ x, y: untuned / (untuned - y) })) };
}
