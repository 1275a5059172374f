import { html, nothing, type TemplateResult } from "lit-html";
import type { Controller, State } from "../controller.js";
import type { Outline } from "../engine/engine.js";
import { problemTable } from "./problem-table.js";
import { entered, formatCount, plural } from "./words.js";

const example = [
  "gemm:m=768,n=1,k=256,transA=T",
  "gemm:m=768,n=64,k=256,transA=T",
  "gemm:m=256,n=64,k=1024,transA=T",
].join("\n");

export function workloadView(page: Controller): TemplateResult {
  const { inputs } = page.state;
  const choose = async ({ target }: Event): Promise<void> => {
    const picker = target as HTMLInputElement;
    const files = [...(picker.files ?? [])];
    // Choosing the same file again, after editing it, must count as a change.
    picker.value = "";
    await page.addFiles(files);
  };
  const files = inputs.files.map(
    (file) => html`<li>
      <code>${file.name}</code>
      <button class="link" @click=${() => page.edit({ files: inputs.files.filter((other) => other !== file) })}>Remove</button>
    </li>`,
  );
  return html`<section>
    <h2>1. Workload</h2>
    <fieldset class="stack" ?disabled=${page.isRunning || page.state.offers.length === 0}>
      <label class="drop">
        <b>Drop files here, or choose them</b>
        <small>An ONNX model, a CSV, a library's log, or a kernel of your own (.mjs)</small>
        <input type="file" multiple @change=${choose}>
      </label>
      ${files.length > 0 ? html`<ul class="files stack">${files}</ul>` : nothing}
      ${fileNotices(page)}
      ${inputs.dims.size > 0 ? symbolsView(page) : nothing}
      <label>
        <span>Or type problems, one on each line</span>
        <textarea rows="3" spellcheck="false" autocapitalize="off" placeholder="gemm:m=512,n=1..64,k=256" .value=${inputs.problems}
          @input=${(event: Event) => page.edit({ problems: entered(event) })}></textarea>
      </label>
      ${optionsView(page)}
      ${
        inputs.files.length === 0 && inputs.problems === ""
          ? html`<p>Nothing to hand? <button class="link" @click=${() => page.edit({ problems: example })}>Use an example</button></p>`
          : nothing
      }
    </fieldset>
    ${readingView(page.state)}
  </section>`;
}

function fileNotices(page: Controller): TemplateResult {
  const { inputs, replaced, outdated, formError } = page.state;
  const names = (files: readonly File[]): string => files.map(({ name }) => name).join(", ");
  const changed = outdated.filter((file) => inputs.files.includes(file));
  const replacement = html`<p class="notice" role="status">This replaced the earlier ${names(replaced)}.
    <button class="link" @click=${() => page.keepReplaced()}>Keep both</button></p>`;
  const change = html`<p class="notice" role="status">Changed on disk: ${names(changed)}.
    The page uses a file as it was when you chose it, so choose it again to tune the new contents.</p>`;
  return html`${replaced.length > 0 ? replacement : nothing}${changed.length > 0 ? change : nothing}
    ${formError ? html`<p class="error" role="alert">${formError}</p>` : nothing}`;
}

function symbolsView(page: Controller): TemplateResult {
  const { dims } = page.state.inputs;
  const fields = [...dims].map(
    ([symbol, values]) => html`<label>
      <span>${symbol}</span>
      <input type="text" spellcheck="false" autocapitalize="off" .value=${values}
        @input=${(event: Event) => page.edit({ dims: new Map(dims).set(symbol, entered(event)) })}>
    </label>`,
  );
  return html`<div class="fields">${fields}</div>
    <small>Bind each symbol to sizes (<code>1,8</code>), a range (<code>1..512</code>) or a sum of others.</small>`;
}

function optionsView(page: Controller): TemplateResult {
  const { dims, cases, set } = page.state.inputs;
  const scenarios = html`<label>
    <span>Scenarios with their weights, one on each line</span>
    <textarea rows="2" spellcheck="false" placeholder="seq=1,past=1..2048@200" .value=${cases}
      @input=${(event: Event) => page.edit({ cases: entered(event) })}></textarea>
  </label>`;
  return html`<details>
    <summary>More options${cases || set ? " (in use)" : ""}</summary>
    <label>
      <span>Change fields of every problem</span>
      <input type="text" spellcheck="false" placeholder="type=f16" .value=${set}
        @input=${(event: Event) => page.edit({ set: entered(event) })}>
    </label>
    ${dims.size > 0 ? scenarios : nothing}
  </details>`;
}

function readingView({ outline, inputError, inputs }: State): TemplateResult | typeof nothing {
  if (inputError === undefined) return outline ? outlineView(outline) : nothing;
  // The reader's own advice names an option of the command.
  const isUnbound = inputs.dims.size > 0 && inputError.includes("must be bound");
  return isUnbound
    ? html`<p class="notice" role="status">Give every symbol a value to see the model's problems.</p>`
    : html`<p class="error" role="alert">${inputError}</p>`;
}

function outlineView({ problems, skipped, warnings }: Outline): TemplateResult {
  const refused = problems.filter(({ refusal }) => refusal);
  const rows = [...refused, ...problems.filter(({ refusal }) => !refusal)].map(
    ({ key, count, refusal }) => ({
      key,
      remark: refusal && `Left out: ${refusal}`,
      figures: [formatCount(count)],
    }),
  );
  return html`${warnings.slice(0, 3).map((warning) => html`<p class="notice">${warning}</p>`)}
    ${refused.length > 0 ? html`<p class="notice">The chosen device cannot run ${plural(refused.length, "problem")}.</p>` : nothing}
    ${rows.length > 0 ? problemTable(["Calls"], rows) : nothing}
    ${skipped > 0 ? html`<small>The report will list ${plural(skipped, "kind")} of work that no kernel covers.</small>` : nothing}`;
}
