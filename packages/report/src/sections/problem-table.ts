import type { SchemaRegistry } from "@kernelpick/problem-key";
import { formatCount, formatMicros, formatRatio, formatShare, ratioOf } from "../figures.js";
import { type Kernel, kernelLabels } from "../kernel-labels.js";
import { type Markup, markup } from "../markup.js";
import { type ProblemResult, type Run, weightiestFirst } from "../run.js";

type Column = readonly [heading: string, cell: (problem: ProblemResult) => string];

const ownColumns: readonly Column[] = [
  ["Calls", ({ count }) => formatCount(count)],
  ["Untuned µs", ({ defaultMicros }) => formatMicros(defaultMicros)],
  ["Tuned µs", ({ micros }) => formatMicros(micros)],
  ["Gain", ({ defaultMicros, micros }) => formatRatio(ratioOf(defaultMicros, micros))],
  ["Of floor", ({ floorMicros, micros }) => formatShare(ratioOf(floorMicros, micros))],
];

const peerColumns: readonly Column[] = [
  ["Vendor µs", ({ peerMicros }) => formatMicros(peerMicros)],
  ["Vs vendor", ({ peerMicros, micros }) => formatRatio(ratioOf(peerMicros, micros))],
];

/** Rows past these are laid out only when asked for, which keeps a long report quick to open. */
export const briefRows = 15;

/** Every problem, the weightiest first. */
export function problemTable(
  { problems }: Run,
  kernels: ReadonlyMap<string, Kernel>,
  schemas: SchemaRegistry,
): Markup {
  const hasPeer = problems.some(({ peerMicros }) => peerMicros !== null);
  const columns = hasPeer ? [...ownColumns, ...peerColumns] : ownColumns;
  const used = new Set(problems.flatMap(({ kernel }) => kernel ?? []));
  const labels = kernelLabels([...used].map((name) => kernels.get(name) ?? { name }));
  const headings = ["Problem", ...columns.map(([heading]) => heading), "Kernel"].map(
    (heading) => markup`<th><button>${heading}</button></th>`,
  );
  const rows = weightiestFirst(problems).map((problem) => {
    const { key, kernel, status } = problem;
    const cells = columns.map(([, cell]) => figureCell(cell(problem)));
    const name = kernel && markup`<span title="${kernel}">${labels.get(kernel)}</span>`;
    const tag = status !== "tuned" && markup`<mark>${status}</mark> `;
    return markup`<tr><td>${key}${cells}<td>${tag}${name}\n`;
  });
  const showAll = markup`<label><input type="checkbox" id="all"> Show all ${formatCount(rows.length)}</label>`;
  return markup`<div class="card" id="problems" data-defaults="${JSON.stringify(defaultsOf(problems, schemas))}">
<div class="controls"><input type="search" id="filter" placeholder="Filter, such as k=256 f16" aria-label="Filter the problems"><output id="matches"></output>${rows.length > briefRows && showAll}</div>
<div class="scroll" tabindex="0"><table><thead><tr>${headings}</thead><tbody>\n${rows}</tbody></table></div>
<p>The floor is the time that the device's measured arithmetic, memory and launches allow; as memory is measured by a copy, a kernel that only reads may beat it. Click a kernel for its full name, or a heading to sort.</p></div>\n`;
}

/**
 * What the filter must know of the fields that keys leave out: for each operation, the value of
 * each field, or an empty text if it varies among the problems that leave it out.
 */
function defaultsOf(
  problems: readonly ProblemResult[],
  schemas: SchemaRegistry,
): [op: string, field: string, value: string][] {
  const unsaid = new Map<string, [string, string, string]>();
  for (const { key } of problems) {
    const { op, ...fields } = schemas.parseKey(key);
    const said = new Set(key.match(/[^:,=]+(?==)/g));
    for (const [field, given] of Object.entries(fields)) {
      if (said.has(field)) continue;
      const [id, value] = [`${op}:${field}`, String(given)];
      const [, , earlier = value] = unsaid.get(id) ?? [];
      unsaid.set(id, [op, field, earlier === value ? value : ""]);
    }
  }
  return [...unsaid.values()];
}

function figureCell(text: string): Markup {
  const isLoss = /^0\.\d+×$/.test(text);
  return isLoss ? markup`<td class="loss">${text}` : markup`<td>${text}`;
}
