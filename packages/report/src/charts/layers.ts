import type { Axis } from "./axes.js";
import { colours, type Layer, plot } from "./draw.js";

export interface Axes {
  readonly x: Axis;
  readonly y: Axis;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Dot extends Point {
  readonly colour: string;
  /** What pointing at it shows. */
  readonly about?: string;
  /** Drawn fainter, since it is only background. */
  readonly faint?: boolean;
  /** Multiplies its area. */
  readonly scale?: number;
}

/** More dots than this would hide each other, and only make the file large. */
const mostDots = 500;

function position({ x, y }: Axes): Record<keyof Axes, Axis["encoding"] & { field: string }> {
  return { x: { field: "x", ...x.encoding }, y: { field: "y", ...y.encoding } };
}

/** Later dots are drawn over earlier ones. */
export function dotLayer(dots: readonly Dot[], axes: Axes, size = 44): Layer {
  const values = thinned(dots, axes).map(({ faint, about = "", scale = 1, ...dot }) => ({
    ...dot,
    about,
    area: scale * size,
    opacity: faint ? 0.3 : 0.85,
  }));
  const described = dots.some(({ about }) => about);
  return {
    data: { values },
    mark: { type: "circle", aria: described },
    encoding: {
      ...position(axes),
      fill: { field: "colour", scale: null },
      size: { field: "area", type: "quantitative", scale: null },
      opacity: { field: "opacity", type: "quantitative", scale: null },
      ...(described && { description: { field: "about" } }),
    },
  };
}

/** Keeps the topmost dot in each cell of a grid that is as fine as `mostDots` allows. */
function thinned(dots: readonly Dot[], { x, y }: Axes): readonly Dot[] {
  let kept = dots;
  for (let pixels = 3; kept.length > mostDots; pixels *= 1.3) {
    const cellOf = (dot: Dot): number =>
      Math.floor((x.place(dot.x) * plot.width) / pixels) +
      Math.floor((y.place(dot.y) * plot.height) / pixels) * plot.width;
    const topmost = new Set(new Map(kept.map((dot) => [cellOf(dot), dot])).values());
    kept = kept.filter((dot) => topmost.has(dot));
  }
  return kept;
}

/** One or more lines, each through its points from left to right. */
export function lineLayer(
  lines: readonly (readonly Point[])[],
  axes: Axes,
  { colour = colours.muted, width = 1.25 }: { colour?: string; width?: number } = {},
): Layer {
  return {
    data: { values: lines.flatMap((points, line) => points.map((point) => ({ ...point, line }))) },
    mark: { type: "line", color: colour, strokeWidth: width, strokeJoin: "round" },
    encoding: { ...position(axes), detail: { field: "line" } },
  };
}

/** Texts that end just above their points. */
export function labelLayer(labels: readonly (Point & { text: string })[], axes: Axes): Layer {
  return {
    data: { values: [...labels] },
    mark: { type: "text", align: "right", dy: -9, color: colours.muted },
    encoding: { ...position(axes), text: { field: "text" } },
  };
}
