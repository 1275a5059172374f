import { always, and, equal } from "@kernelpick/predicates";
import { parseProblem } from "@kernelpick/problem-key";
import { renderReport, resultsOf } from "@kernelpick/report";
import { createSelector } from "@kernelpick/selector";
import fc from "fast-check";
import { expect, test } from "vitest";
import { kernelLabels } from "../src/kernel-labels.js";
import { problemOf, runOf, selectorOf, textOf, trialOf } from "./runs.js";

function kernelOf(parameters: Record<string, number>) {
  const name = `gemm.tiled:${Object.entries(parameters).join()}`;
  return { name, family: "gemm", variant: "tiled", parameters };
}

async function legendOf(winners: Record<string, number>[]) {
  const trials = winners.map((parameters, index) => ({
    ...trialOf(`gemm:m=${index + 1},n=8,k=8`, 0, 10),
    kernel: kernelOf(parameters),
  }));
  const problems = trials.map(({ problem, kernel }) => problemOf(problem, { kernel: kernel.name }));
  const html = await renderReport(resultsOf(runOf(problems)), { trials });
  const map = html.slice(html.indexOf("Which gemm kernel wins")).split("</figure>")[0];
  return [...map.matchAll(/<\/i>([^<]*)/g)].map(([, label]) => label);
}

test("different kernels never share a label", () => {
  const size = fc.constantFrom(1, 2);
  const parameters = fc.dictionary(fc.constantFrom("tileM", "tileN", "a", "b", "batch"), size);
  fc.assert(
    fc.property(fc.array(parameters), (all) => {
      const labels = kernelLabels([...all.map(kernelOf), { name: "mine" }, { name: "yours" }]);
      expect(new Set(labels.values()).size).toBe(labels.size);
    }),
  );
});

test("the map names what sets its winners apart", async () => {
  expect(
    await legendOf([
      { tileM: 64, tileN: 64, warps: 4, stages: 2 },
      { tileM: 64, tileN: 64, warps: 4, stages: 3 },
      { tileM: 128, tileN: 128, warps: 8, stages: 3 },
    ]),
  ).toEqual(["tiled tileM=64 stages=2", "tiled tileM=64 stages=3", "tiled tileM=128"]);
});

test("a colour that many winners share says so", async () => {
  const many = Array.from({ length: 12 }, (_, stages) => ({ tileM: 32 << (stages % 2), stages }));
  expect(await legendOf(many)).toEqual([
    "tiled tileM=32 (6 kernels)",
    "tiled tileM=64 (6 kernels)",
  ]);
});

test("long problem names are shown whole", async () => {
  const stem = "gemm:m=128256,n=4096,k=14336,type=bf16,transA=T,bias=true,activation=";
  const keys = [`${stem}relu`, `${stem}gelu`];
  const html = await renderReport(resultsOf(runOf(keys.map((key) => problemOf(key)))));
  const chart = html.slice(html.indexOf("Where the time goes")).split("</svg>")[0];
  for (const key of keys) expect(textOf(chart).replaceAll(" ", "")).toContain(key);
});

test.each([
  [11, "a tree", "11 problems", "tree m ≤ 100"],
  [1, "nothing", "1 problem", "2 general kernels"],
])("%i unreached problems take one line, if %s was learnt", async (length, kind, count, next) => {
  const label = "not reached, so left untuned";
  const keys = Array.from({ length }, (_, index) => `gemm:m=${index + 1},n=8,k=8`);
  const rows = keys.map((key) => {
    const { op: _, ...fields } = parseProblem(key);
    const demands = Object.entries(fields).map(([field, value]) => equal(field, value));
    const predicate = and(...demands, equal("device.backend", "cuda"));
    return { label, predicate, library: { kind: "fallback", kernels: [2] } as const };
  });
  const learnt = selectorOf(["a", "b", "c"]);
  const rest = kind === "a tree" ? learnt.library : { kind: "fallback", kernels: [0, 1] };
  const library = { kind: "rows", rows: [...rows, { predicate: always, library: rest }] };
  const selector = createSelector({
    ...learnt,
    library: { kind: "map", feature: "op", entries: [{ value: "gemm", library }] },
  });
  const run = runOf(keys.map((key) => problemOf(key, { status: "predicted" })));
  const text = textOf(await renderReport(resultsOf(run), { selector }));
  const list = keys.map((key) => `${key} → c`).join(" ");
  expect(text.split(label)).toHaveLength(2);
  expect(text).toContain(`${label}: ${count} ${list} ${next}`);
});

test("a tree of hundreds of leaves shows only the branches that a measured shape takes", async () => {
  const splits = Array.from({ length: 300 }, (_, at) => ({
    feature: 0,
    threshold: at + 1,
    atMost: ~at,
    above: at < 299 ? at + 1 : ~300,
  }));
  const leaves = Array.from({ length: 301 }, () => [0]);
  const library = { kind: "tree", features: ["m"], splits, leaves } as const;
  const selector = createSelector({ ...selectorOf(["a", "b", "c"]), library });
  const key = "gemm:m=3,n=8,k=8";
  const trials = [trialOf(key, 0, 10)];
  const text = textOf(await renderReport(resultsOf(runOf([problemOf(key)])), { selector, trials }));
  expect(text).toContain("m > 3 → 298 leaves no shape came here");
  expect(text).not.toContain("m ≤ 4");
});
