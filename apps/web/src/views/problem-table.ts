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
    ({ key, remark, figures }) => html`<tbody>
      <tr><td><code>${breakable(key)}</code></td>${figures.map((figure) => html`<td>${figure}</td>`)}</tr>
      ${remark ? html`<tr><td colspan=${1 + figures.length}><small>${breakable(remark)}</small></td></tr>` : nothing}
    </tbody>`,
  );
  return html`<div class="scroll" tabindex="0"><table>
    <thead><tr><th>${plural(rows.length, "problem")}${cut}</th>${columns.map((name) => html`<th>${name}</th>`)}</tr></thead>
    ${lines}
  </table></div>`;
}

/** Names of problems and kernels have no spaces, and read best when broken after a comma. */
function breakable(text: string): TemplateResult[] {
  return text.split(/(?<=[,:])/).map((part) => html`${part}<wbr>`);
}
