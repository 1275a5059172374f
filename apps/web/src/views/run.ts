import { html, nothing, type TemplateResult } from "lit-html";
import { unsafeHTML } from "lit-html/directives/unsafe-html.js";
import type { Controller, State } from "../controller.js";
import type { Progress, Settings } from "../engine/engine.js";
import { entered, plural } from "./words.js";

const budgets = new Map([
  [15, "15 seconds"],
  [60, "1 minute"],
  [180, "3 minutes"],
  [600, "10 minutes"],
]);

const phases: Record<Progress["phase"], string> = {
  starting: "Measuring the device",
  searching: "Searching",
  comparing: "Trying the winners on each other's problems",
  confirming: "Timing the finalists again",
  sampling: "Trying nearby shapes",
  validating: "Testing the selector on fresh shapes",
};

export function runView(page: Controller): TemplateResult {
  const { offers, settings, progress, runError } = page.state;
  const devices = offers.map(
    ({ backend, label }) =>
      html`<option value=${backend} .selected=${backend === settings.backend}>${label}</option>`,
  );
  const times = [...budgets].map(
    ([seconds, label]) =>
      html`<option value=${seconds} .selected=${seconds === settings.budgetSeconds}>${label}</option>`,
  );
  const isLocked = page.isRunning || offers.length === 0;
  return html`<section>
    <h2>2. Tune</h2>
    ${offers.length === 1 ? html`<p class="notice">This browser offers no WebGPU here, so kernels are tuned for WebAssembly.</p>` : nothing}
    <div class="row">
      <label><span>Device</span>
        <select ?disabled=${isLocked} @change=${(event: Event) => page.configure({ backend: entered(event) as Settings["backend"] })}>${devices}</select>
      </label>
      <label><span>Budget</span>
        <select ?disabled=${isLocked} @change=${(event: Event) => page.configure({ budgetSeconds: Number(entered(event)) })}>${times}</select>
      </label>
      ${mainButton(page)}
    </div>
    ${page.isRunning ? statusView(page.state) : html`<small id="obstacle">${obstacleOf(page.state) ?? "Ready to tune."}</small>`}
    ${runError ? html`<p class="error" role="alert">${runError}</p>` : nothing}
    ${progress?.chart ? chartView(progress.chart) : nothing}
    ${page.isRunning ? nothing : keptView(page)}
  </section>`;
}

/** Why a run cannot begin, or nothing if it can. */
function obstacleOf({ activity, outline, inputError }: State): string | undefined {
  if (activity === "reading") return "Reading the workload…";
  if (activity !== "idle") return "The device is busy.";
  if (inputError !== undefined) return "The workload needs your attention first.";
  if (!outline?.problems.length) return "Give a workload first.";
  if (outline.problems.some(({ refusal }) => !refusal)) return undefined;
  return "This device can run none of the problems. The list of problems says why.";
}

/** One button for all states, so that it keeps the keyboard's focus. */
function mainButton(page: Controller): TemplateResult {
  const { activity, keptTrials } = page.state;
  const label = page.isRunning ? "Stop" : keptTrials > 0 ? "Resume" : "Start";
  async function press({ detail: clicks }: MouseEvent): Promise<void> {
    // The second click of a double click would undo the first.
    if (clicks <= 1) await (page.isRunning ? page.stop() : page.tune());
  }
  return html`<button class="primary" ?disabled=${activity !== "tuning" && obstacleOf(page.state) !== undefined}
    @click=${press}>${label}</button>`;
}

function statusView({ progress, settings, activity }: State): TemplateResult {
  const { phase = "starting", seconds = 0, trials = 0 } = progress ?? {};
  const left = Math.max(0, Math.ceil(settings.budgetSeconds - seconds));
  const doing = activity === "stopping" ? "Finishing with the best so far" : phases[phase];
  return html`<progress aria-label="Time used" max=${settings.budgetSeconds} value=${seconds}></progress>
    <p id="status">${doing} · ${plural(trials, "trial")} · ${left} s left</p>`;
}

/** The chart holds figures alone, and none of the user's text. */
function chartView(svg: string): TemplateResult {
  return html`<figure>
    ${unsafeHTML(svg)}
    <figcaption>Each dot is a verified kernel, against the first one tried on its problem. The line is the best so far, over all calls.</figcaption>
  </figure>`;
}

function keptView(page: Controller): TemplateResult {
  const { keptTrials } = page.state;
  if (keptTrials === 0)
    return html`<small>Trials are kept in this browser as they end, so you can stop and resume.</small>`;
  return html`<small id="kept">
    This browser has kept ${plural(keptTrials, "trial")}.
    <button class="link" @click=${() => page.download("trials.jsonl")}>Download them</button> or
    <button class="link" @click=${() => page.startOver()}>start over</button>.
  </small>`;
}
