import { Markup } from "./markup.js";

/** Sorts and filters the table, and gives kernels and dots their full names. */
export const script: Markup = new Markup(`
const body = document.querySelector("#problems tbody");
const headings = [...document.querySelectorAll("#problems th")];
const rows = [...body.rows];

const filter = document.querySelector("#filter");
const defaults = JSON.parse(document.querySelector("#problems").dataset.defaults.toLowerCase());
const wordsOf = (text) => text.toLowerCase().replace(/\\s*=\\s*/g, "=").match(/[^\\s,;:]+/g) ?? [];
const pairOf = (word) => word.split(/=(.*)/, 2);
const settingsOf = (words) => words.filter((word) => word.includes("=")).map(pairOf);

// Read before a click puts a kernel's full name in place of its label.
const entries = rows.map((row) => {
  const [problem, kernel] = [row.firstElementChild, row.lastElementChild].map((cell) => wordsOf(cell.textContent));
  const unsaid = defaults.filter(([op]) => op === problem[0]).map(([, ...field]) => field);
  const fields = new Map([...unsaid, ...settingsOf(problem)]);
  return {
    row,
    names: [...problem, ...kernel].filter((word) => !word.includes("=")),
    values: [...settingsOf(problem).map(([, value]) => value), fields.get("type")],
    // A field of the problem hides a kernel's parameter of the same name.
    settings: new Map([...settingsOf(kernel), ...fields]),
  };
});

function matches({ names, values, settings }, word) {
  const [name, value] = pairOf(word);
  if (value !== undefined) return value === "" ? settings.has(name) : settings.get(name) === value;
  if (values.includes(word) || names.includes(word)) return true;
  return !/\\d/.test(word) && (settings.has(word) || names.some((own) => own.includes(word)));
}

function applyFilter() {
  const words = wordsOf(filter.value);
  for (const entry of entries) entry.row.hidden = !words.every((word) => matches(entry, word));
  const [shown, all] = [rows.filter((row) => !row.hidden), rows].map(({ length }) => length.toLocaleString("en"));
  document.querySelector("#matches").value = words.length > 0 ? "Matches: " + shown + " of " + all : "";
}
filter.addEventListener("input", applyFilter);
addEventListener("pageshow", applyFilter);

const collator = new Intl.Collator("en", { numeric: true });
headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
  const isText = column === 0 || column === headings.length - 1;
  const keyed = rows.map((row) => {
    const text = row.cells[column].textContent;
    const value = Number.parseFloat(text.replaceAll(",", ""));
    return { row, text, value: Number.isNaN(value) ? sign * Number.MAX_VALUE : value };
  });
  keyed.sort((a, b) => sign * (isText ? collator.compare(a.text, b.text) : a.value - b.value));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}));

for (const kernel of document.querySelectorAll("td [title], .kernel")) {
  kernel.addEventListener("click", () => kernel.replaceChildren(kernel.title), { once: true });
}

document.addEventListener("pointerover", ({ target }) => {
  if (!target.matches("path[aria-label]:empty")) return;
  const title = document.createElementNS(target.namespaceURI, "title");
  target.appendChild(title).textContent = target.getAttribute("aria-label");
});
`);
