import { Markup } from "./markup.js";
import { briefRows } from "./sections/problem-table.js";

export const style: Markup = new Markup(`
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --line: #e3e6eb; --ink: #171b22; --muted: #5d6675;
  --tuned: #2563eb; --untuned: #aab2bf; --loss: #c8372d; --wash: #eaf0fe; --caution: #fdf3d7;
  --series-1: #2563eb; --series-2: #ea7a12; --series-3: #0f9d76; --series-4: #d23f77;
  --series-5: #7c4ddb; --series-6: #3fb6e0; --series-7: #c9ae00; --series-8: #7d5238;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --line: #2b313c; --ink: #e7eaf0; --muted: #9aa3b2;
    --tuned: #6b9bff; --untuned: #5c6575; --loss: #ff8177; --wash: #202b44; --caution: #38300f;
    --series-1: #6b9bff; --series-3: #35c79d; --series-4: #f26c9f; --series-5: #a98af5;
    --series-6: #8fe0f5; --series-7: #e5d04a; --series-8: #b58465;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 70rem; margin: 0 auto; padding: clamp(1.25rem, 4vw, 2.5rem) clamp(.75rem, 3vw, 2rem);
  font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page);
  overflow-wrap: anywhere;
}
h1, h2, h3, p, dl, dd, ul, figure { margin: 0; padding: 0; }
ul { list-style: none; }
h1 { font-size: clamp(1.4rem, 4vw, 2rem); line-height: 1.2; margin: .15rem 0 .3rem; }
h2 { font-size: 1.15rem; margin: 2rem 0 .75rem; }
h3 { font-size: 1rem; }
p, dt, dd, small, footer, .legend { color: var(--muted); }
code, pre, td:first-child, td:last-child { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace; }
summary, label, th button, [title] { cursor: pointer; }
footer { margin-top: 2rem; font-size: 13px; }
.brand { color: var(--tuned); font-weight: 700; }
.notice { margin-top: 1rem; padding: .5rem .9rem; border-radius: 8px; color: var(--ink); background: var(--caution); }
.card { min-width: 0; padding: clamp(.75rem, 2vw, 1.1rem); border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card p, .legend, .tiles { font-size: 13px; }
.tiles, .grid, .stack { display: grid; gap: .75rem; }
.tiles { grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); margin-top: 1.25rem; }
.tiles b { display: block; font-size: clamp(1.5rem, 4vw, 2rem); line-height: 1.25; color: var(--ink); }
.tiles :first-child > dd > b { color: var(--tuned); }
.grid { grid-template-columns: repeat(auto-fill, minmax(min(100%, 23rem), 1fr)); }
.grid + .card { margin-top: .75rem; }
figure svg { display: block; width: 100%; max-width: 34rem; height: auto; margin-top: .75rem; }
.legend { display: flex; flex-wrap: wrap; gap: .15rem 1rem; margin-top: .5rem; }
.legend i { display: inline-block; width: .65em; height: .65em; margin-right: .4em; border-radius: 50%; }

.controls { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; justify-content: space-between; }
#filter { flex: 0 1 20rem; padding: .35rem .6rem; border: 1px solid var(--line); border-radius: 6px; font: inherit; color: inherit; background: none; }
#matches { flex: 1 0 auto; font-size: 13px; color: var(--muted); }
.scroll { max-height: 40rem; margin: .6rem 0; overflow: auto; white-space: nowrap; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .55rem; border-bottom: 1px solid var(--line); text-align: right; }
:is(th, td):is(:first-child, :last-child) { text-align: left; }
:is(th, td):first-child { padding-left: 0; }
th { position: sticky; top: 0; background: var(--card); }
th button { padding: 0; border: 0; font: inherit; text-align: inherit; color: var(--muted); background: none; }
th[aria-sort] button { color: var(--ink); }
th[aria-sort=ascending] button::after { content: " ↑"; }
th[aria-sort=descending] button::after { content: " ↓"; }
.controls:has(#all:not(:checked)) + * tr:nth-child(n + ${briefRows + 1} of :not([hidden])) { display: none; }
tbody :is(td:first-child, td:last-child) { min-width: 13rem; white-space: normal; }
.loss { color: var(--loss); }
mark, .kernel { padding: .1em .4em; border-radius: 4px; color: inherit; background: var(--wash); }
mark { background: var(--caution); }
@media (max-width: 40rem) {
  figure text { font-size: 13px; }
  .tiles > :last-child:nth-child(odd) { grid-column: 1 / -1; }
  /* Each problem takes three lines, so that no figure is out of sight. */
  table, thead, tbody { display: block; }
  thead { position: sticky; top: 0; background: var(--card); }
  tr:not([hidden]) { display: flex; flex-wrap: wrap; padding: .35rem 0; border-bottom: 1px solid var(--line); }
  th, td { flex: 1 1 1px; min-width: 0; padding: 0; border: 0; font-size: 11.5px; }
  th { position: static; font-size: 10.5px; font-weight: 400; white-space: normal; overflow-wrap: normal; }
  td:is(:first-child, :last-child) { flex-basis: 100%; font-size: 11.5px; }
  td:last-child { color: var(--muted); }
  th button { width: min-content; }
  th:is(:first-child, :last-child) { display: none; }
}

.tree { max-height: none; margin-bottom: 0; font-size: 14px; white-space: normal; }
.tree ul ul { margin-left: .25rem; padding-left: .9rem; border-left: 1px solid var(--line); }
.tree li { min-width: 12rem; margin-top: .3rem; }
@media (min-width: 60rem) { small { white-space: nowrap; } }
.tree li:not(:has(> details)) { padding-left: 1em; }
summary::marker { color: var(--muted); }
.examples details { margin-top: .5rem; }
pre { margin: .3rem 0; padding: .5rem; border-radius: 6px; white-space: pre-wrap; background: var(--page); }
.gaps li + li { margin-top: .5rem; padding-top: .5rem; border-top: 1px solid var(--line); }
`);
