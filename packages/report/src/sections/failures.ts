import { barChart } from "../charts/bars.js";
import { colours } from "../charts/draw.js";
import { figure } from "../charts/figure.js";
import { plural } from "../figures.js";
import { type Markup, markup } from "../markup.js";
import type { Run } from "../run.js";

/** A compiler's log can run to megabytes, and says most at its start. */
const longestReason = 600;

export async function failures({ failures: causes }: Run): Promise<Markup> {
  if (causes.length === 0) return markup`<p class="card">No trial failed.</p>`;
  const sorted = causes.toSorted((first, second) => second.count - first.count);
  const chart = await barChart(
    sorted.map(({ cause, count }) => ({
      title: cause,
      bars: [{ value: count, label: plural(count, "trial"), colour: colours.loss }],
    })),
  );
  const examples = sorted.map(
    ({ cause, kernel, problem, reason }) =>
      markup`<details><summary>${cause}</summary><p><code>${kernel}</code> on <code>${problem}</code></p><pre>${reason.slice(0, longestReason)}</pre></details>`,
  );
  return markup`<div class="grid">${figure("By cause", "A kernel that fails never wins.", chart)}
<div class="card examples"><h3>The first of each kind</h3>${examples}</div></div>`;
}
