import { Markup } from "./markup.js";

/** Sorts and filters the table, and gives kernels and dots their full names. */
export const script: Markup = new Markup(`
const body = document.querySelector("#problems tbody");
const headings = [...document.querySelectorAll("#problems th")];
const rows = [...body.rows];

document.querySelector("#filter").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\\s+/);
  for (const row of rows) {
    const kernel = row.lastElementChild;
    const text = [row.cells[0].textContent, kernel.textContent, kernel.lastElementChild?.title].join().toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
});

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
