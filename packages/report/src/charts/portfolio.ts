import { formatShare, plural } from "../figures.js";
import type { Markup } from "../markup.js";
import type { Run } from "../run.js";
import { linearAxis } from "./axes.js";
import { colours, draw } from "./draw.js";
import { figure } from "./figure.js";
import { dotLayer, lineLayer } from "./layers.js";

const goodEnough = 0.99;

export async function portfolioChart({ portfolio }: Run): Promise<Markup | undefined> {
  const last = portfolio.at(-1);
  if (!last) return undefined;
  const dots = portfolio.map(({ kernels, efficiency }) => ({
    x: kernels,
    y: efficiency,
    colour: colours.tuned,
    about: `${plural(kernels, "kernel")}: ${formatShare(efficiency, 1)}`,
  }));
  const axes = {
    x: linearAxis("kernels kept", [1, Math.max(5, last.kernels)], String),
    y: linearAxis("efficiency", [0.9, 1, ...dots.map(({ y }) => y)], (tick) => formatShare(tick)),
  };
  const chart = await draw([
    lineLayer([dots], axes, { colour: colours.tuned, width: 2 }),
    dotLayer(dots, axes, 24),
  ]);
  const { kernels, efficiency } = portfolio.find((step) => step.efficiency >= goodEnough) ?? last;
  const choice = kernels === 1 ? "One kernel" : `A perfect choice among ${kernels} kernels`;
  const caption = `${choice} reaches ${formatShare(efficiency, 1)} of the best kernel's speed.`;
  return figure("How many kernels it takes", caption, chart);
}
