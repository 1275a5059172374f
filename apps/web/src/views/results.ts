import { type ProblemResult, qualifiersOf, type Results } from "@kernelpick/report";
import { html, nothing, type TemplateResult } from "lit-html";
import { ref } from "lit-html/directives/ref.js";
import type { Controller } from "../controller.js";
import type { Download } from "../engine/engine.js";
import { problemTable, type Row } from "./problem-table.js";
import { formatCount, formatGain, formatTime, plural } from "./words.js";

const downloads: readonly [Download, string][] = [
  ["selector.json", "Selector"],
  ["selector.ts", "TypeScript"],
  ["trials.jsonl", "Trials"],
  ["report.html", "Report"],
];

export function resultsView(page: Controller): TemplateResult | typeof nothing {
  const { results } = page.state;
  if (!results) return nothing;
  const buttons = downloads.map(
    ([name, label]) =>
      html`<button title=${name} @click=${() => page.download(name)}>↓ ${label}</button>`,
  );
  return html`<section id="results" ${ref(reveal)}>
    <h2>3. Results</h2>
    ${page.isTuned ? nothing : html`<p class="notice">These results are from before you changed the workload.</p>`}
    <dl class="tiles">${tiles(results)}</dl>
    ${notes(results).map((caveat) => html`<p class="notice">${caveat}</p>`)}
    ${problemTable(["Untuned", "Tuned", "Gain"], rowsOf(results))}
    <div class="row downloads">${buttons}</div>
    <small>To make one selector for many devices, give each one's trials to
      <code>kernelpick cache import</code>, then run <code>kernelpick learn</code>.</small>
  </section>`;
}

/** The results appear below the chart, which on most screens is out of sight. */
function reveal(section: Element | undefined): void {
  requestAnimationFrame(() => section?.scrollIntoView({ block: "nearest" }));
}

function tiles(results: Results): TemplateResult[] {
  const { totals, heldOutEfficiency, trials } = results;
  const { gain } = totals;
  const { coverage, method } = qualifiersOf(results);
  const tile = (name: string, value: string, detail: string): TemplateResult =>
    html`<div><dt>${name}</dt><dd><b>${value}</b>${detail}</dd></div>`;
  return [
    tile("Gain from tuning", formatGain(gain), coverage),
    heldOutEfficiency === null
      ? tile(
          "Trials verified",
          formatCount(trials.measured),
          `${formatCount(trials.reused)} reused`,
        )
      : tile(
          "On unseen shapes",
          `${(100 * heldOutEfficiency).toFixed(1)}%`,
          `of the best kernel's speed, ${method}`,
        ),
  ];
}

/** Those that take most of the workload's time come first. */
function rowsOf({ problems }: Results): Row[] {
  const weight = ({ count, micros }: ProblemResult): number => count * (micros ?? 0);
  return problems
    .toSorted((first, second) => weight(second) - weight(first))
    .map(({ key, status, kernel, micros, defaultMicros }) => ({
      key,
      remark: {
        tuned: `Winner: ${kernel}`,
        partial: `Best so far: ${kernel}`,
        predicted: "Not reached in this run",
        failed: "No kernel passed",
      }[status],
      figures: [
        formatTime(defaultMicros),
        formatTime(micros),
        formatGain(micros && defaultMicros ? defaultMicros / micros : null),
      ],
    }));
}

function notes(results: Results): string[] {
  const { unsupported, trials } = results;
  const { race, caveats } = qualifiersOf(results);
  return [
    ...(race ? [race] : []),
    ...caveats,
    unsupported.length > 0 &&
      `${plural(unsupported.length, "problem")} cannot run here: ${unsupported[0]?.reason}.`,
    trials.failed > 0 && `${plural(trials.failed, "trial")} failed. The report says why.`,
  ].filter((caveat) => caveat !== false);
}
