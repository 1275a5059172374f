import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { renderProgress, renderReport, resultsOf } from "@kernelpick/report";
import { expect, test } from "vitest";
import { searchHistory } from "../src/charts/search-history.js";
import { problemOf, runOf, textOf, trialOf } from "./runs.js";

const key = "gemm:m=64,n=8,k=32";
const counts = new Map([[key, 1]]);

function history(trials: Trial[]) {
  const { speeds, best } = searchHistory(trials, counts);
  return { speeds: speeds.map(({ y }) => y), end: best.at(-1)?.y };
}

function raceOf(first: number, second: number) {
  return [trialOf(key, 32, first, "final"), trialOf(key, 64, second, "final")];
}

test("a race on a slower machine does not speed the search up", () => {
  const trials = [trialOf(key, 32, 10), trialOf(key, 64, 10), ...raceOf(24, 24)];
  expect(history(trials)).toEqual({ speeds: [1, 1], end: 1 });
});

test("a race overrules a lucky search", () => {
  const search = [trialOf(key, 32, 24), trialOf(key, 64, 10)];
  expect(history(search)).toEqual({ speeds: [1, 2.4], end: 2.4 });
  expect(history([...search, ...raceOf(10, 11)]).end).toBe(1);
  expect(history([...search, ...raceOf(10, 8)]).end).toBe(1.25);
});

test("a trial is compared with the kernel that was timed in turns with it", () => {
  const beside = (trial: Trial, tileM: number, micros: number) => ({
    ...trial,
    reference: { kernel: `gemm.tiled:tileM=${tileM}`, micros },
  });
  const trials = [
    trialOf(key, 32, 99),
    beside(trialOf(key, 64, 5), 32, 10),
    beside(trialOf(key, 128, 10), 64, 20),
  ];
  expect(history(trials)).toEqual({ speeds: [1, 2, 4], end: 4 });
});

test("the report's line ends at the result, also when the untuned kernel stayed", async () => {
  const trials = [trialOf(key, 32, 10), trialOf(key, 64, 5), ...raceOf(10, 9)];
  const run = runOf([problemOf(key, { micros: 10, defaultMicros: 10 })]);
  const html = await renderReport(resultsOf(run), { trials });
  const chart = html.slice(html.indexOf("Search progress")).split("</svg>")[0];
  const heights = chart.match(/ d="M([^"]*L[^"]*)"/)?.[1].match(/(?<=,)[\d.]+/g) ?? [];
  expect(new Set(heights).size).toBe(3);
  expect(heights.at(-1)).toBe(heights[0]);
  expect(textOf(chart)).toContain("ends at the result, 1.00×");
});

test("the live chart is empty until one of its problems is measured", async () => {
  expect(await renderProgress([trialOf("gemm:m=1,n=1,k=1", 32, 1)], counts)).toBe("");
  const chart = await renderProgress([trialOf(key, 32, 30), trialOf(key, 64, 10)], counts);
  expect(textOf(chart)).toContain("3×");
});
