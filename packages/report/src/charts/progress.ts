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
  return (await draw([dotLayer(dots, axes, dots.length > 200 ? 12 : 24), line])).text;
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
  const timed = trials.filter((trial) => {
    const micros = medianMicros(trial);
    return counts.get(trial.problem) && micros > 0 && Number.isFinite(micros);
  });
  const firsts = firstKernels(timed);
  const bests = new Map([...firsts].map(([problem, trial]) => [problem, medianMicros(trial)]));
  const untuned = [...bests].reduce(
    (sum, [key, micros]) => sum + (counts.get(key) ?? 0) * micros,
    0,
  );
  const speeds: Point[] = [];
  const best: Point[] = [{ x: 0, y: 1 }];
  let total = untuned;
  for (const trial of timed.filter(({ stage }) => stage === "search")) {
    const first = firsts.get(trial.problem) ?? trial;
    const micros = medianMicros(trial.kernel.name === first.kernel.name ? first : trial);
    const x = speeds.push({ x: speeds.length + 1, y: medianMicros(first) / micros });
    const saved = (bests.get(trial.problem) ?? 0) - micros;
    if (saved <= 0) continue;
    bests.set(trial.problem, micros);
    best.push({ x: x - 1, y: untuned / total });
    total -= (counts.get(trial.problem) ?? 0) * saved;
    best.push({ x, y: untuned / total });
  }
  return { speeds, best: [...best, { x: speeds.length, y: untuned / total }] };
}

/** The latest trial of each problem's first kernel, since a race corrects a disturbed first time. */
function firstKernels(trials: readonly Trial[]): Map<string, Trial> {
  const firsts = new Map<string, Trial>();
  for (const trial of trials) {
    const { kernel } = firsts.get(trial.problem) ?? trial;
    if (kernel.name === trial.kernel.name) firsts.set(trial.problem, trial);
  }
  return firsts;
}
