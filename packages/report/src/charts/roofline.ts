import type { SchemaRegistry } from "@kernelpick/problem-key";
import { formatAmount } from "../figures.js";
import type { Markup } from "../markup.js";
import type { ProblemResult, Run } from "../run.js";
import { type Axis, logAxis } from "./axes.js";
import { colours, draw, plot } from "./draw.js";
import { figure } from "./figure.js";
import { type Dot, dotLayer, labelLayer, lineLayer, type Point } from "./layers.js";

type Ceilings = NonNullable<Run["ceilings"]>;

const perSecond = 1e6;

export async function rooflineChart(
  { problems, ceilings }: Run,
  schemas: SchemaRegistry,
): Promise<Markup | undefined> {
  const timed = problems.filter(({ micros, flops, bytes }) => micros && flops > 0 && bytes > 0);
  if (timed.length === 0) return undefined;
  const dots = [
    ...timed.flatMap((problem) => dotOf(problem, problem.defaultMicros, "untuned")),
    ...timed.flatMap((problem) => dotOf(problem, problem.micros, "tuned")),
  ];
  const peaks = ceilings ? [...peaksOf(timed, ceilings, schemas)] : [];
  const bandwidth = perSecond * (ceilings?.bytesPerMicro ?? 0);
  const ridges = peaks.map(([, peak]) => ({ x: peak / bandwidth, y: peak }));
  // Room above the highest roof for its label.
  const shown = [...dots, ...ridges.map(({ x, y }) => ({ x: 2 * x, y: 1.6 * y }))];
  const axes = {
    x: logAxis(
      "flops per byte",
      shown.map(({ x }) => x),
      (tick) => formatAmount(tick),
    ),
    y: logAxis(
      "flops per second",
      shown.map(({ y }) => y),
      (tick) => formatAmount(tick),
    ),
  };
  const labels = peaks.map(([type, y]) => ({
    x: axes.x.domain[1],
    y,
    text: `${type}: ${formatRate(y)}`,
  }));
  const roofs = ridges.map((ridge) => roofOf(ridge, axes.x, axes.y));
  const chart = await draw(
    [
      ...(ceilings ? [lineLayer(roofs, axes), labelLayer(labels, axes)] : []),
      dotLayer(dots, axes, 36),
    ],
    { ...plot, height: 290 },
  );
  const caption = ceilings
    ? `The slope is memory's ${formatAmount(bandwidth, "B/s")}, and a level is a type's peak.`
    : "These trials do not record the device's peaks, so there is no roof.";
  return figure("Roofline", caption, chart, [
    [colours.untuned, "untuned"],
    [colours.tuned, "tuned"],
  ]);
}

function formatRate(flopsPerSecond: number): string {
  return formatAmount(flopsPerSecond, "FLOP/s");
}

function dotOf(problem: ProblemResult, micros: number | null, state: "untuned" | "tuned"): Dot[] {
  if (!micros) return [];
  const { key, flops, bytes } = problem;
  const y = (perSecond * flops) / micros;
  return [
    { x: flops / bytes, y, colour: colours[state], about: `${key}: ${formatRate(y)} ${state}` },
  ];
}

/** Only f32's peak is measured. Another type's shows in the floor of a problem bound by it. */
function peaksOf(
  problems: readonly ProblemResult[],
  ceilings: Ceilings,
  schemas: SchemaRegistry,
): Map<string, number> {
  const rates = new Map([["f32", ceilings.flopsPerMicro]]);
  const differs = (first: number, second: number): boolean => Math.abs(first / second - 1) > 0.01;
  for (const { key, flops, bytes, floorMicros: floor } of problems) {
    const otherBound = Math.max(bytes / ceilings.bytesPerMicro, ceilings.launchMicros);
    const isNew = floor && [...rates.values()].every((rate) => differs(rate, flops / floor));
    if (!isNew || !differs(floor, otherBound)) continue;
    const { type } = schemas.parseKey(key);
    if (typeof type === "string") rates.set(type, flops / floor);
  }
  return new Map([...rates].map(([type, rate]) => [type, perSecond * rate]));
}

/** The slope from where it enters the plot, and the level to where it leaves. */
function roofOf(ridge: Point, x: Axis, y: Axis): Point[] {
  const slope = ridge.y / ridge.x;
  const start = Math.min(ridge.x, Math.max(x.domain[0], y.domain[0] / slope));
  return [{ x: start, y: slope * start }, ridge, { x: x.domain[1], y: ridge.y }];
}
