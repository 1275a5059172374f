import { groupBy } from "@kernelpick/kernel-cache-nearest";
import {
  openSchema,
  type Problem,
  type Schema,
  type SchemaRegistry,
} from "@kernelpick/problem-key";
import { formatCount, plural } from "../figures.js";
import { type Kernel, kernelLabels } from "../kernel-labels.js";
import type { Markup } from "../markup.js";
import type { Run } from "../run.js";
import { type Axis, logAxis } from "./axes.js";
import { colours, draw } from "./draw.js";
import { figure, type Legend } from "./figure.js";
import { type Dot, dotLayer } from "./layers.js";

interface Win {
  readonly key: string;
  readonly problem: Problem;
  readonly kernel: Kernel;
  readonly predicted: boolean;
}

const mostRings = 2;
/** How many parameters may set colours apart, in the order in which that is tried. */
const details = [Number.POSITIVE_INFINITY, 2, 1];
const palette = Array.from({ length: 8 }, (_, index) => `var(--series-${index + 1})`);

/** A map for each operation that has more than one shape. */
export async function kernelMaps(
  { problems }: Run,
  kernels: ReadonlyMap<string, Kernel>,
  schemas: SchemaRegistry,
): Promise<Markup[]> {
  const wins = problems.flatMap(({ key, kernel: name, status }): Win[] => {
    if (name === null) return [];
    const kernel = kernels.get(name) ?? { name };
    return [{ key, problem: schemas.parseKey(key), kernel, predicted: status === "predicted" }];
  });
  const operations = [...groupBy(wins, ({ problem }) => problem.op)];
  return (await Promise.all(operations.map(([op, own]) => kernelMap(schemas.get(op), own)))).flat();
}

async function kernelMap(schema: Schema, wins: readonly Win[]): Promise<Markup[]> {
  const [across, up] = mostTellingSizes(schema, wins);
  if (!across || wins.length < 2) return [];
  const labels = kernelLabels(wins.map(({ kernel }) => kernel));
  const { colourOf, legend } = colouring(wins);
  const sizeOf = (problem: Problem, field = ""): number => Math.max(1, Number(problem[field] ?? 1));
  const dots = wins
    .toSorted((first, second) => Number(second.predicted) - Number(first.predicted))
    .map(({ key, problem, kernel, predicted }) => ({
      x: sizeOf(problem, across),
      y: sizeOf(problem, up),
      colour: colourOf.get(kernel.name) as string,
      faint: predicted,
      about: `${key}: ${labels.get(kernel.name)}`,
    }));
  const axis = (title: string, side: "x" | "y"): Axis =>
    logAxis(
      title,
      dots.map((dot) => dot[side]),
      formatSize,
      2,
    );
  const axes = { x: axis(across, "x"), y: axis(up ?? "", "y") };
  const drawn = nested(dots);
  const caption = [
    "Each dot is a problem, coloured by its fastest kernel.",
    labels.size > palette.length &&
      ` The ${formatCount(labels.size)} winners outnumber the colours, so some share one.`,
    drawn.some(({ scale }) => scale !== 1) && " A ring is another problem of the same two sizes.",
    wins.some(({ predicted }) => predicted) && " Faint ones are predicted, not measured.",
  ];
  const chart = await draw([dotLayer(drawn, axes, 70)]);
  return [figure(`Which ${schema.op} kernel wins`, caption, chart, legend)];
}

function formatSize(size: number): string {
  if (size < 1) return "";
  return size >= 2 ** 20 ? `${formatCount(size / 2 ** 20)}Mi` : String(size);
}

/** The two sizes that set the most problems apart, in the order in which a problem lists them. */
function mostTellingSizes(schema: Schema, wins: readonly Win[]): string[] {
  const { fields } = schema.isOpen ? openSchema(schema.op, [], wins[0]?.problem) : schema;
  const sizes = Object.entries(fields).flatMap(([field, { role }]) =>
    role === "parallel" || role === "reduced" || role === "setting" ? field : [],
  );
  const varied = sizes.filter((field) => spotCount(wins, [field]) > 1);
  if (varied.length < 2) return [...new Set([...varied, ...sizes])].slice(0, 2);
  return varied
    .flatMap((across, at) => varied.slice(at + 1).map((up) => [across, up]))
    .map((pair) => ({ pair, spots: spotCount(wins, pair) }))
    .reduce((best, next) => (next.spots > best.spots ? next : best)).pair;
}

function spotCount(wins: readonly Win[], fields: readonly string[]): number {
  return new Set(wins.map(({ problem }) => fields.map((field) => problem[field]).join())).size;
}

/** Where kernels share a spot, the earlier ones are drawn larger, so that each shows as a ring. */
function nested(dots: readonly Dot[]): Dot[] {
  const spots = [...groupBy(dots, ({ x, y }) => `${x},${y}`).values()];
  return spots
    .flatMap((together) => {
      const inward = [...new Set(together.map(({ colour }) => colour).reverse())];
      const ringOf = ({ colour }: Dot): number => Math.min(inward.indexOf(colour), mostRings);
      return together.map((dot) => ({ ...dot, scale: (1 + 0.6 * ringOf(dot)) ** 2 }));
    })
    .sort(
      (first, second) => Number(second.faint) - Number(first.faint) || second.scale - first.scale,
    );
}

/** Gives each winner its own colour, or if that leaves many wins without one, each kind of winner. */
function colouring(wins: readonly Win[]): { colourOf: Map<string, string>; legend: Legend } {
  const kindsBy = (detail: number): [string, Win[]][] => {
    const labels = kernelLabels(
      wins.map(({ kernel }) => kernel),
      detail,
    );
    return [...groupBy(wins, ({ kernel }) => labels.get(kernel.name) ?? "")].sort(
      ([, first], [, second]) => second.length - first.length,
    );
  };
  const leftOver = (kinds: readonly [string, Win[]][]): Win[] =>
    kinds.slice(palette.length).flatMap(([, own]) => own);
  const kinds =
    details.map(kindsBy).find((some) => leftOver(some).length <= wins.length / 5) ?? kindsBy(0);
  const coloured = kinds
    .slice(0, palette.length)
    .map(([label, own], index) => ({ label, own, colour: palette[index] as string }))
    .sort((first, second) => first.label.localeCompare(second.label, "en", { numeric: true }));
  const others = { label: "others", own: leftOver(kinds), colour: colours.untuned };
  const entries = others.own.length > 0 ? [...coloured, others] : coloured;
  return {
    colourOf: new Map(
      entries.flatMap(({ own, colour }) => own.map(({ kernel }) => [kernel.name, colour])),
    ),
    legend: entries.map(({ label, own, colour }) => {
      const { size } = new Set(own.map(({ kernel }) => kernel.name));
      return [colour, size > 1 ? `${label} (${plural(size, "kernel")})` : label];
    }),
  };
}
