import { html, nothing, type TemplateResult } from "lit-html";
import type { Controller } from "../controller.js";
import type { ModelTime } from "../engine/time-model.js";
import { formatCount } from "./words.js";

export function modelView(page: Controller): TemplateResult | typeof nothing {
  const { outline, activity, modelTimes = [] } = page.state;
  if (!outline?.hasModel) return nothing;
  return html`<section id="model">
    <h2>The whole model</h2>
    <button ?disabled=${activity !== "idle"} @click=${() => page.timeModels()}>
      ${activity === "timing" ? "Running…" : "Run the model"}
    </button>
    ${modelTimes.map(timeView)}
    <small>It runs on the chosen device with made-up inputs, and zeros for weights that lie outside its file.</small>
  </section>`;
}

function timeView({ label, untunedMicros, tunedMicros }: ModelTime): TemplateResult {
  const figure = (micros: number, kind: string): TemplateResult =>
    html`<strong>${formatCount(micros / 1000)} ms</strong> ${kind}`;
  const tuned = tunedMicros === undefined ? nothing : html`, ${figure(tunedMicros, "tuned")}`;
  return html`<p>${label}: ${figure(untunedMicros, "untuned")}${tuned}</p>`;
}
