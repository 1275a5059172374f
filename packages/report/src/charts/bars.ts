import type { Markup } from "../markup.js";
import { draw, type Layer, plot } from "./draw.js";

/** Bars under one title, such as a problem's times before and after. */
export interface BarGroup {
  readonly title: string;
  readonly bars: readonly { value: number; label: string; colour: string }[];
}

const titleHeight = 19;
const lineHeight = 15;
const groupGap = 9;
const labelRoom = 116;
/** A title is never cut, since problems may differ only at its end. It breaks after a field. */
const titleLine = /.{1,52}(?:[, ]|$)|.{1,52}/gsu;

/** Horizontal bars on one scale. Titles stand above them, where a long one has room on a phone. */
export function barChart(groups: readonly BarGroup[], thickness = 12): Promise<Markup> {
  const bars: object[] = [];
  const texts: object[] = [];
  let top = 0;
  for (const { title, bars: own } of groups) {
    for (const [text] of title.matchAll(titleLine)) {
      texts.push({ value: 0, middle: top + titleHeight / 2, text, gap: 0 });
      top += lineHeight;
    }
    top += titleHeight - lineHeight;
    for (const { value, label, colour } of own) {
      bars.push({ value, colour, top, bottom: top + thickness });
      texts.push({ value, middle: top + thickness / 2, text: label, gap: 6 });
      top += thickness + 2;
    }
    top += groupGap;
  }
  const x = { field: "value", type: "quantitative", axis: null, scale: { nice: false } } as const;
  const pixels = { type: "quantitative", scale: null, axis: null } as const;
  const layers: Layer[] = [
    {
      data: { values: bars },
      mark: { type: "rect", cornerRadius: 2 },
      encoding: {
        x,
        x2: { datum: 0 },
        y: { field: "top", ...pixels },
        y2: { field: "bottom" },
        fill: { field: "colour", scale: null },
      },
    },
    {
      data: { values: texts },
      mark: { type: "text", align: "left", baseline: "middle", dx: { expr: "datum.gap" } },
      encoding: { x, y: { field: "middle", ...pixels }, text: { field: "text" } },
    },
  ];
  const width = plot.width + plot.padding.left + plot.padding.right - labelRoom;
  return draw(layers, {
    width,
    height: top - groupGap + 2,
    padding: { left: 0, right: labelRoom, top: 0, bottom: 0 },
  });
}
