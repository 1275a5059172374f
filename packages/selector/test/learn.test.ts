import { always, and, equal, includes } from "@kernelpick/predicates";
import { fft, gemm } from "@kernelpick/problem-key";
import { formatSelector, learnSelector, parseSelector, select } from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import {
  card,
  randomProblem,
  runnable,
  seeded,
  simulatedMicros,
  simulatedTable,
} from "./simulated.js";

const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

describe("from a search's sparse timings", () => {
  const table = simulatedTable({ rowCount: 120 });
  const learnt = learnSelector([table]);
  const random = seeded(2);
  const unseen = Array.from({ length: 400 }, () => randomProblem(random));
  const efficiencyOn = (problem) => {
    const best = Math.min(
      ...runnable(table.kernels, problem).map((kernel) => simulatedMicros(kernel, problem)),
    );
    return best / simulatedMicros(select(learnt.selector, problem).kernel, problem);
  };

  test("a tuned problem gets its winner, but only on the device that it won on", () => {
    for (const { problem, winner } of table.rows) {
      expect(select(learnt.selector, problem)).toMatchObject({
        kernel: { name: winner },
        via: "exact",
      });
      expect(select(learnt.selector, problem, { device: { ...card, name: "Card 2" } }).via).toBe(
        "tree",
      );
    }
  });

  test("unseen shapes are served well, and about as well as is claimed", () => {
    const efficiency = geometricMean(unseen.map(efficiencyOn));
    expect(efficiency).toBeGreaterThan(0.93);
    expect(Math.abs(learnt.heldOutEfficiency - efficiency)).toBeLessThan(0.04);
  });

  test("doubt is greatest where the most is lost", () => {
    const sorted = unseen
      .map((problem) => [learnt.doubt(problem), efficiencyOn(problem)])
      .sort((a, b) => b[0] - a[0]);
    const loss = (part) => 1 - geometricMean(part.map(([, efficiency]) => efficiency));
    expect(loss(sorted.slice(0, 100))).toBeGreaterThan(1.5 * loss(sorted.slice(100)));
  });

  test("a type that was never tuned gets the last resort, and another back end nothing", () => {
    const problem = gemm({ m: 0, n: 5, k: 7, type: "f64" });
    expect(select(learnt.selector, problem)).toMatchObject({ kernel: { name: "plain" } });
    expect(select(learnt.selector, problem, { device: { name: "CPU", backend: "wasm" } }).via).toBe(
      "none",
    );
  });

  test("the file gives back the same selector", () => {
    expect(parseSelector(formatSelector(learnt.selector))).toEqual(learnt.selector);
  });

  test("limits hold, and the claim is still against the best of all kernels", () => {
    const small = learnSelector([table], { maxKernels: 4, maxLeaves: 3 });
    expect(
      small.selector.kernels.filter(({ name }) => name !== "plain").length,
    ).toBeLessThanOrEqual(4);
    expect(small.leaves).toBeLessThanOrEqual(3);
    expect(small.heldOutEfficiency).toBeLessThan(learnt.heldOutEfficiency - 0.05);
    const curve = small.portfolio.map(({ efficiency }) => efficiency);
    expect(curve).toEqual(curve.toSorted((a, b) => a - b));
    expect(curve.at(-1)).toBe(1);
  });
});

describe("from a few timings and rough estimates", () => {
  const small = (random) => randomProblem(random, 256);
  const timings = simulatedTable({ rowCount: 30, share: 0.03, draw: small });
  const all = timings.kernels;
  const tried = all.filter(({ name }) => timings.rows.some(({ micros }) => name in micros));
  // The estimates are blind to what wide loads gain.
  const estimateMicros = ({ parameters }, problem) =>
    simulatedMicros({ parameters: parameters && { ...parameters, vector: 1 } }, problem);
  const fastest = (kernels, problem, microsOf) =>
    runnable(kernels, problem).sort((a, b) => microsOf(a, problem) - microsOf(b, problem))[0];
  const untunedChoice = (problem) => fastest(all, problem, estimateMicros);
  const random = seeded(3);
  const [expected, unseen] = [2000, 300].map((length) =>
    Array.from({ length }, () => randomProblem(random)),
  );
  const table = { ...timings, kernels: [...tried, all.at(-1)], estimateMicros, expected };
  const efficiencyOf = (choose) =>
    geometricMean(
      unseen.map(
        (one) =>
          simulatedMicros(fastest(all, one, simulatedMicros), one) /
          simulatedMicros(choose(one), one),
      ),
    );
  const learntFrom = (given) => {
    const { selector } = learnSelector([given], { effort: 0.2 });
    return (one) => select(selector, one).kernel;
  };

  test("shapes far larger than any timed are served by the estimates", () => {
    const efficiency = efficiencyOf(learntFrom({ ...table, untunedChoice }));
    const unaided = efficiencyOf(learntFrom({ ...table, estimateMicros: undefined }));
    expect(efficiency).toBeGreaterThan(0.95 * efficiencyOf(untunedChoice));
    expect(efficiency).toBeGreaterThan(unaided);
  });

  test("a layout that is expected but was never timed gets untuned choices, not the last resort", () => {
    const rows = table.rows.filter(({ problem }) => problem.transA === "N");
    const kernels = table.kernels.filter(({ parameters }) => parameters?.transA !== "T");
    const choose = learntFrom({ ...table, rows, kernels, untunedChoice });
    expect(choose(gemm({ m: 900, n: 900, k: 900, transA: "T" })).variant).toBe("tiled");
  });
});

const problem = gemm({ m: 64, n: 64, k: 64 });
const other = gemm({ m: 100, n: 64, k: 64 });

function timed(device, micros, kernels = {}) {
  return {
    device: { ...card, ...device },
    op: "gemm",
    sizes: ["m", "n", "k"],
    kernels: Object.keys(micros).map((name) => ({ name, predicate: always, ...kernels[name] })),
    lastResorts: [],
    rows: [
      {
        problem,
        weight: 1,
        micros,
        winner: Object.keys(micros).sort((a, b) => micros[a] - micros[b])[0],
      },
    ],
  };
}

describe("with many devices", () => {
  const choice = ({ selector }, device) =>
    select(selector, other, { device: { ...card, ...device } }).kernel.name;

  test("an unknown one gets the kernel with the best worst case, which is reported", () => {
    const learnt = learnSelector([
      timed({ name: "one", vendor: "x" }, { A: 1, B: 1.25, C: 9 }),
      timed({ name: "two", vendor: "y" }, { A: 5000, B: 1000 / 0.75, C: 1000 }),
    ]);
    expect(
      [
        { name: "one", vendor: "x" },
        { name: "two", vendor: "y" },
        { name: "new", vendor: "z" },
      ].map((device) => choice(learnt, device)),
    ).toEqual(["A", "C", "B"]);
    expect(learnt.defaults).toMatchObject([
      { device: "two", efficiency: expect.closeTo(0.75) },
      { device: "one", efficiency: expect.closeTo(0.8) },
    ]);
  });

  test("the device comes first, then its architecture, its vendor and the default", () => {
    const learnt = learnSelector([
      timed({ name: "1" }, { device: 1, architecture: 1.1, vendor: 1.3, any: 1.6 }),
      timed({ name: "2" }, { device: 9, architecture: 1, vendor: 1.3, any: 1.6 }),
      timed({ name: "3", architecture: "a8" }, { device: 9, architecture: 9, vendor: 1, any: 1.6 }),
      timed({ name: "4", vendor: "rival" }, { device: 9, architecture: 9, vendor: 9, any: 1 }),
    ]);
    const devices = [{ name: "1" }, { name: "5" }, { architecture: "a7" }, { vendor: "third" }];
    expect(devices.map((device) => choice(learnt, device))).toEqual([
      "device",
      "architecture",
      "vendor",
      "any",
    ]);
  });

  test("the default prefers a kernel timed everywhere, unless a feature rules the other out", () => {
    const needy = { fast: { predicate: includes("device.features", "mma") } };
    const tables = (kernels) => [
      timed({ name: "1" }, { fast: 1, safe: 1.2 }, kernels),
      timed({ name: "2", features: [] }, { safe: 1 }),
    ];
    expect(choice(learnSelector(tables({})), {})).toBe("safe");
    expect(choice(learnSelector(tables(needy)), {})).toBe("fast");
    expect(choice(learnSelector(tables(needy)), { features: [] })).toBe("safe");
  });
});

test("a vendor's kernel is offered only where it won, and a failed kernel not first", () => {
  const { selector } = learnSelector([
    timed({}, { broken: Infinity, theirs: 1, ours: 2 }, { theirs: { vendor: true } }),
  ]);
  const names = (asked) => select(selector, asked, { top: 9 }).ranking.map(({ name }) => name);
  expect([names(problem), names(other)]).toEqual([["theirs", "ours"], ["ours"]]);
});

test("an operation whose kernels serve one problem each is otherwise left to the planner", () => {
  const table = timed({}, { plan: 1 });
  const rows = [{ ...table.rows[0], problem: fft({ n: 64 }) }];
  const { selector, heldOutEfficiency } = learnSelector([
    { ...table, op: "fft", sizes: ["n"], exactOnly: true, rows },
  ]);
  expect([64, 65].map((n) => select(selector, fft({ n })).via)).toEqual(["exact", "planner"]);
  expect(heldOutEfficiency).toBeNull();
});

test("when everything failed the last resort still answers", () => {
  const table = timed({}, { broken: Infinity, plain: Infinity });
  const { selector } = learnSelector([
    { ...table, lastResorts: ["plain"], rows: [{ ...table.rows[0], winner: undefined }] },
  ]);
  expect(select(selector, other)).toMatchObject({ kernel: { name: "plain" }, via: "fallback" });
});

test("last resorts of many layouts are reached without trying each", () => {
  const layouts = ["N", "T"].flatMap((transA) => ["N", "T"].map((transB) => ({ transA, transB })));
  const kernels = layouts.map(({ transA, transB }) => ({
    name: transA + transB,
    predicate: and(equal("transA", transA), equal("transB", transB)),
  }));
  const table = { ...timed({}, { NN: 1 }), kernels, lastResorts: kernels.map(({ name }) => name) };
  const { selector } = learnSelector([table]);
  for (const layout of layouts) {
    const { kernel, steps } = select(selector, gemm({ m: 1, n: 2, k: 3, ...layout }), {
      explain: true,
    });
    expect(kernel.name).toBe(layout.transA + layout.transB);
    expect(steps.filter(({ text }) => /is refused|Here [2-9] of/.test(text))).toEqual([]);
  }
});
