import { parse, View } from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { Markup } from "../markup.js";

export type Layer = Extract<TopLevelSpec, { layer: unknown }>["layer"][number];

/** The plot's size, and the room around it for axes and labels. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly padding: Readonly<Record<"left" | "right" | "top" | "bottom", number>>;
}

/** Narrow enough to be read on a phone. A wide page sets two side by side. */
export const plot: Frame = {
  width: 364,
  height: 220,
  padding: { left: 46, right: 20, top: 28, bottom: 42 },
};

/** The page's style sheet defines them, so that one drawing serves light and dark. */
export const colours = {
  ink: "var(--ink)",
  muted: "var(--muted)",
  line: "var(--line)",
  untuned: "var(--untuned)",
  tuned: "var(--tuned)",
  vendor: "var(--vendor)",
  loss: "var(--loss)",
} as const;

const config: Config = {
  font: "system-ui, sans-serif",
  view: { stroke: null },
  aria: false,
  axis: {
    domain: false,
    ticks: false,
    gridColor: colours.line,
    labelColor: colours.muted,
    labelFontSize: 11,
    labelPadding: 6,
    labelFlush: false,
    labelOverlap: false,
    titleColor: colours.muted,
    titleFontSize: 11,
    titleFontWeight: 500,
  },
  axisX: { titlePadding: 8 },
  axisY: { titleAngle: 0, titleAlign: "left", titleX: -plot.padding.left, titleY: -14 },
  text: { color: colours.ink, fontSize: 11 },
};

/** Draws layers as SVG. Users' text may go into their data, but never into an expression. */
export async function draw(layer: readonly Layer[], frame: Frame = plot): Promise<Markup> {
  const { spec } = compile({
    ...frame,
    autosize: "none",
    background: "transparent",
    layer: [...layer],
    config,
  });
  const view = new View(parse(spec), { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return new Markup(svg);
}
