import { groupBy } from "@kernelpick/kernel-cache-nearest";
import {
  openSchema,
  type Problem,
  type Schema,
  type SchemaRegistry,
} from "@kernelpick/problem-key";
import { formatCount } from "../figures.js";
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
  const { labels, legend } = colouring(wins);
  const colourOf = new Map(legend.map(([colour, label]) => [label, colour]));
  const sizeOf = (problem: Problem, field = ""): number => Math.max(1, Number(problem[field] ?? 1));
  const dots = wins
    .toSorted((first, second) => Number(second.predicted) - Number(first.predicted))
    .map(({ key, problem, kernel, predicted }) => ({
      x: sizeOf(problem, across),
      y: sizeOf(problem, up),
      colour: colourOf.get(labels.get(kernel.name) ?? "") ?? colours.untuned,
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

/** Tells kernels apart by as many parameters as leave few of the wins without a colour. */
function colouring(wins: readonly Win[]): { labels: Map<string, string>; legend: Legend } {
  const kernels = new Set(wins.map(({ kernel }) => kernel));
  for (let detail = 2; ; detail--) {
    const labels = kernelLabels(kernels, detail);
    const groups = [...groupBy(wins, ({ kernel }) => labels.get(kernel.name) ?? "")].sort(
      ([, first], [, second]) => second.length - first.length,
    );
    const others = groups.slice(palette.length).flatMap(([, group]) => group).length;
    if (others > wins.length / 5 && detail > 0) continue;
    const named: Legend = groups
      .slice(0, palette.length)
      .map(([label], index) => [palette[index] as string, label] as const)
      .sort(([, first], [, second]) => first.localeCompare(second, "en", { numeric: true }));
    return { labels, legend: others > 0 ? [...named, [colours.untuned, "others"]] : named };
  }
}
