import { html, nothing, type TemplateResult } from "lit-html";
import { plural } from "./words.js";

/** A problem, with a remark under its name and a figure in each column. */
export interface Row {
  readonly key: string;
  readonly remark: string | undefined;
  readonly figures: readonly string[];
}

const mostListed = 200;

export function problemTable(columns: readonly string[], rows: readonly Row[]): TemplateResult {
  const cut = rows.length > mostListed ? `, the first ${mostListed} listed` : "";
  const lines = rows.slice(0, mostListed).map(
    ({ key, remark, figures }) => html`<tr>
      <td><code>${key}</code>${remark ? html`<br><small>${remark}</small>` : nothing}</td>
      ${figures.map((figure) => html`<td>${figure}</td>`)}
    </tr>`,
  );
  return html`<div class="scroll" tabindex="0"><table>
    <thead><tr><th>${plural(rows.length, "problem")}${cut}</th>${columns.map((name) => html`<th>${name}</th>`)}</tr></thead>
    <tbody>${lines}</tbody>
  </table></div>`;
}
