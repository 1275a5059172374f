import { formatRatio, formatTime, plural, ratioOf } from "../figures.js";
import type { Markup } from "../markup.js";
import type { Results } from "../results.js";
import { isCompared, weightiestFirst } from "../run.js";
import { logAxis, ratioAxis } from "./axes.js";
import { type BarGroup, barChart } from "./bars.js";
import { colours, draw } from "./draw.js";
import { figure, type Legend } from "./figure.js";
import { dotLayer, lineLayer } from "./layers.js";

const mostProblems = 8;
const mostCases = 8;

const legend: Legend = [
  [colours.untuned, "untuned"],
  [colours.tuned, "tuned"],
];

function beforeAndAfter(title: string, before: number, after: number): BarGroup {
  const label = `${formatTime(after)}, ${formatRatio(ratioOf(before, after))}`;
  return {
    title,
    bars: [
      { value: before, label: formatTime(before), colour: colours.untuned },
      { value: after, label, colour: after > before ? colours.loss : colours.tuned },
    ],
  };
}

export async function workloadChart({ totals, cases }: Results): Promise<Markup | undefined> {
  if (totals.gain === null) return undefined;
  const scenarios = cases.length > 1 ? cases.filter(({ gain }) => gain).slice(0, mostCases) : [];
  const groups = [{ ...totals, name: "Total" }, ...scenarios].map(
    ({ name, defaultMicros, micros }) => beforeAndAfter(name, defaultMicros, micros),
  );
  const caption = `All calls of the ${plural(totals.measured, "problem")} timed before and after.`;
  return figure("The whole workload", caption, await barChart(groups, 16), legend);
}

export async function weightiestChart({ problems }: Results): Promise<Markup | undefined> {
  const compared = weightiestFirst(problems.filter(isCompared));
  if (compared.length < 2) return undefined;
  const groups = compared
    .slice(0, mostProblems)
    .map(({ key, count, defaultMicros, micros }) =>
      beforeAndAfter(key, count * defaultMicros, count * micros),
    );
  const caption = "The problems that take longest, over all their calls.";
  return figure("Where the time goes", caption, await barChart(groups), legend);
}

export async function gainChart({ problems }: Results): Promise<Markup | undefined> {
  const dots = problems.filter(isCompared).map(({ key, micros, defaultMicros }) => ({
    x: defaultMicros,
    y: defaultMicros / micros,
    colour: micros > defaultMicros ? colours.loss : colours.tuned,
    about: `${key}: ${formatTime(defaultMicros)} untuned, ${formatTime(micros)} tuned`,
  }));
  if (dots.length < 2) return undefined;
  const [times, gains] = [dots.map(({ x }) => x), dots.map(({ y }) => y)];
  const axes = {
    x: logAxis("untuned time of a call", times, formatTime),
    y: ratioAxis("gain", gains),
  };
  const level = axes.x.domain.map((x) => ({ x, y: 1 }));
  const chart = await draw([lineLayer([level], axes), dotLayer(dots, axes)]);
  const caption = "On the line, the untuned kernel was already the best.";
  return figure("Each problem", caption, chart);
}
