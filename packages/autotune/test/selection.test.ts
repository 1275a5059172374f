import { bench, correcting, type Job, type Runner, timingTables } from "@kernelpick/autotune";
import { memoryStore } from "@kernelpick/kernel-cache-nearest";
import { type Configuration, gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { evaluateExpression, holds } from "@kernelpick/predicates";
import { gemm, type Problem } from "@kernelpick/problem-key";
import {
  exportSelector,
  formatSelector,
  learnSelector,
  parseSelector,
  type Selector,
  select,
} from "@kernelpick/selector";
import { transform } from "esbuild";
import { describe, expect, test } from "vitest";
import { wavesOn } from "../src/learn/waves.js";
import { geometricMean } from "../src/learn/withdraw.js";
import {
  lastResortGemm,
  simulate,
  simulatedDevice,
  simulatedRunner,
  sweep,
  sweepFamily,
  sweepMicros,
  tokens,
  vendorKernel,
} from "./simulation.js";

const estimateOf = ({ problem }: Job, { variant, parameters }: Job["entrants"][number]) =>
  gemmFamily.variants
    .find(({ name }) => name === variant)
    ?.estimateMicros?.(parameters, problem, simulatedDevice) ?? 1e6;

describe("a tree that was tuned on one layout", async () => {
  const { selector: learnt } = await simulate([], {
    problems: [256, 1024].map((n) => ({ problem: gemm({ m: 512, n, k: 512 }) })),
    families: [gemmFamily],
    runners: [simulatedRunner({ behaviour: estimateOf, jobMilliseconds: 20 })],
    budgetSeconds: 5,
  });
  const selector = parseSelector(formatSelector(learnt));
  const sizes = { m: 512, n: 640, k: 512 };
  const { kernel: plain } = select(selector, gemm(sizes));

  test.each([
    { bias: true },
    { activation: "relu", bias: true },
    { transA: "T" },
    { transA: "T", transB: "T", activation: "gelu" },
    { m: 511, k: 509, transB: "T", bias: true },
  ])("answers for %j with a whole kernel", (changes) => {
    const problem = gemm({ ...sizes, ...changes });
    const { kernel, via } = select(selector, problem);
    const generated = resolveKernel(gemmFamily, kernel);
    expect(via).toBe("tree");
    expect([kernel.name, kernel.predicate]).toEqual([generated.name, generated.predicate]);
    expect(holds(generated.predicate, { ...problem, device: simulatedDevice })).toBe(true);
  });

  test("keeps its configuration when a bias is added", () => {
    const { kernel } = select(selector, gemm({ ...sizes, bias: true }));
    expect(kernel.parameters).toEqual({ ...plain.parameters, bias: true });
  });

  test("does not answer for another type", () => {
    expect(select(selector, gemm({ ...sizes, type: "f64" })).via).toBe("fallback");
  });

  test("compares tilings by their waves, and its export does the same", async () => {
    const source = exportSelector(selector, "ts");
    expect(source).toMatch(/\/ Math\.max\(.*, 0\.001\)/);
    const { code } = await transform(source, { loader: "ts" });
    const { selectGemm } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    for (let n = 0; n < 3000; n += 37) {
      const problem = gemm({ m: 100 + ((n * 7) % 1900), n, k: 512 });
      expect(selectGemm(problem)?.name).toBe(select(selector, problem).kernel.name);
    }
  });

  test("is level with the untuned choice on fresh shapes, without the estimates' help", () => {
    const gains = Array.from({ length: 300 }, (_, at) => {
      const sizeOf = (least: number, step: number) => least + 8 * ((at * step) % (least / 4 + 1));
      const problem = gemm({ m: sizeOf(320, 7), n: sizeOf(320, 11) + at, k: sizeOf(320, 29) });
      const [untuned] = gemmFamily.defaults(problem, simulatedDevice);
      const { kernel } = select(selector, problem);
      return estimateOf({ problem }, untuned) / estimateOf({ problem }, kernel);
    });
    expect(geometricMean(gains)).toBeGreaterThan(0.995);
  });

  test("is exported without the last resorts of other types and layouts", () => {
    const source = exportSelector(selector, "ts");
    const lastResortOf = (changes: object) =>
      select(selector, gemm({ ...sizes, ...changes }), { top: 1000 }).ranking.at(-1).name;
    expect(source).toContain(lastResortOf({}));
    expect(source).not.toContain(lastResortOf({ transA: "T" }));
    expect(source).not.toContain(lastResortOf({ type: "f64" }));
  });

  test("is exported with the kernels of that layout alone", () => {
    const generated: object[] = [];
    exportSelector(selector, "python", {
      withKernels(kernel) {
        generated.push(kernel.parameters);
        return resolveKernel(gemmFamily, kernel);
      },
    });
    expect(generated.length).toBeGreaterThan(0);
    for (const parameters of generated) {
      expect(parameters).toMatchObject({ transA: "N", transB: "N", bias: false });
    }
  });
});

test.each([
  ["none", [1, 1, 2, 2]],
  ["split", [1 / 2, 1, 1 + 1 / 8, 2]],
  ["stream", [3 / 8, 1, 9 / 8, 2]],
])("3, 8, 9 and 16 tiles that are shared by %s take %j waves of 8", (sharing, expected) => {
  const problem = gemm({ m: 512, n: 512, k: 512 });
  const [{ variant, parameters }] = gemmFamily.defaults(problem, simulatedDevice);
  const kernel = resolveKernel(gemmFamily, {
    variant,
    parameters: { ...parameters, sharing, fill: 1 },
  });
  const waves = wavesOn(kernel, simulatedDevice);
  const wavesOf = (batch: number) => evaluateExpression(waves, { m: 1, n: 1, batch });
  expect([3, 8, 9, 16].map(wavesOf)).toEqual(expected);
});

describe("on a GPU, estimates choose among a tree's kernels", () => {
  const family = sweepFamily({ tiles: [1, 8] });
  /** The larger tile meets a cliff at one size, which the estimates know of. */
  const microsOf = ({ tile }: Configuration, { n }: Problem) =>
    tile === 1 ? 10 : n === 4099 ? 15 : 7;
  async function tilesAt(sizes: number[], errorAt: (n: number) => number) {
    const estimateMicros = (parameters: Configuration, problem: Problem) =>
      microsOf(parameters, problem) * (parameters.tile === 1 ? 1 : errorAt(Number(problem.n)));
    const variants = [{ ...family.variants[0], estimateMicros }];
    const families = [{ ...family, variants }];
    const runner = simulatedRunner({
      behaviour: ({ problem }, { parameters }) => microsOf(parameters, problem),
    });
    const tuning = await simulate([4096], { families, runners: [runner], budgetSeconds: 8 });
    const selector = parseSelector(formatSelector(tuning.selector));
    const { rows } = await bench({ problems: sizes.map(sweep), selector, runner, families });
    return rows.map(({ kernel }) => Number(/tile=(\d+)/.exec(kernel)?.[1]));
  }

  test.each([1, 1.6, 0.6])("also when they are off by a factor of %d", async (error) => {
    expect(await tilesAt([4097, 4099], () => error)).toEqual([8, 1]);
  });

  test("and when they are off for some sizes only", async () => {
    expect(await tilesAt([1501, 4099, 9001], (n) => (n < 2500 ? 1.8 : 1))).toEqual([8, 1, 8]);
  });
});

describe("corrections from a store", () => {
  const family = sweepFamily({ tiles: [1, 2, 8] });
  const estimateMicros = ({ tile }: Configuration) => ({ 1: 10, 2: 9.9, 8: 11 })[Number(tile)];
  const families = [{ ...family, variants: [{ ...family.variants[0], estimateMicros }] }];
  const runnerOn = (name: string, best: number) =>
    simulatedRunner({
      device: { ...simulatedDevice, name },
      behaviour: (_job, { parameters: { tile } }) => (tile === best ? 7 : 10),
    });
  async function learn(runners: Runner[], maxKernels?: number) {
    const store = memoryStore();
    for (const runner of runners) {
      await simulate([4096], { families, store, runners: [runner], budgetSeconds: 1 });
    }
    const tables = timingTables(await store.find(), { families });
    const options = { families, maxKernels, effort: 0.05 };
    const refine = correcting(tables, options);
    return {
      plain: learnSelector(tables, options).selector,
      corrected: learnSelector(tables, { ...options, refine }).selector,
    };
  }
  const tileOn = async (runner: Runner, selector: Selector) => {
    const { rows } = await bench({ problems: [sweep(5001)], selector, runner, families });
    return Number(/tile=(\d+)/.exec(rows[0].kernel)?.[1]);
  };

  test("give each of two devices its own winner, whatever the estimates say", async () => {
    const runners = [runnerOn("first", 8), runnerOn("second", 1)];
    const { plain, corrected } = await learn(runners);
    expect(await tileOn(runners[0], plain)).not.toBe(8);
    expect([await tileOn(runners[0], corrected), await tileOn(runners[1], corrected)]).toEqual([
      8, 1,
    ]);
  });

  test("list no kernel that was never timed, although it is the untuned choice nearby", async () => {
    const store = memoryStore();
    await simulate([4096], { families, store, runners: [runnerOn("first", 8)], budgetSeconds: 1 });
    const defaults = ({ n }: Problem) => [
      { variant: "plain", parameters: { tile: Number(n) % 3 === 0 ? 2 : 1, vector: 1 } },
    ];
    const options = { families: [{ ...families[0], defaults }], effort: 0.05 };
    const trials = (await store.find()).filter(({ kernel }) => kernel.parameters.tile !== 2);
    const tables = timingTables(trials, options);
    const { selector } = learnSelector(tables, { ...options, refine: correcting(tables, options) });
    const { corrections } = select(selector, sweep(5001));
    const tiles = corrections.map(([position]) => selector.kernels[position].parameters.tile);
    expect(new Set(tiles)).toEqual(new Set([1, 8]));
  });

  test("add no kernel where their number is limited", async () => {
    const runner = runnerOn("first", 8);
    const { plain, corrected } = await learn([runner], 1);
    expect(corrected.kernels).toEqual(plain.kernels);
    expect(await tileOn(runner, corrected)).toBe(8);
  });
});

test("a run that reaches only wide problems still gives thin shapes a thin kernel", async () => {
  const device = { ...simulatedDevice, computeUnits: 1 };
  const jobMilliseconds = ({ problem }: Job) => (problem.n === 1 ? 1e5 : 40);
  const { selector, problems } = await simulate([], {
    problems: [512, 1].map((n) => ({ problem: gemm({ m: 2048, n, k: 2048 }) })),
    families: [gemmFamily],
    runners: [simulatedRunner({ behaviour: estimateOf, jobMilliseconds, device })],
    budgetSeconds: 1,
  });
  expect(problems.map(({ micros }) => micros !== null)).toEqual([true, false]);
  expect(select(selector, gemm({ m: 1536, n: 1, k: 2560 })).kernel.variant).toBe("cuda-thin");
});

test("a type that was never timed gets the untuned choice, not the last resort", async () => {
  const runner = simulatedRunner({ behaviour: estimateOf, jobMilliseconds: 20 });
  const options = { runners: [runner], families: [gemmFamily], budgetSeconds: 0.5 };
  const { selector } = await simulate([], {
    ...options,
    problems: [{ problem: gemm({ m: 64, n: 64, k: 64, type: "f64" }) }],
  });
  const problems = [gemm({ m: 2048, n: 4, k: 2048 })];
  const [row] = (await bench({ problems, selector, runner, against: "untuned" })).rows;
  expect(row).toMatchObject({ via: "fallback", micros: row.peerMicros });
});

test("with the vendor, a leaf answers its library unless ours is clearly faster", async () => {
  const problemOf = (n: number) => gemm({ m: 512, n, k: 512 });
  const runner = simulatedRunner({
    jobMilliseconds: 10,
    behaviour: ({ problem }, kernel) => {
      // It rounds too much for our checks on some shapes, which must not count against the tree.
      if ("peer" in kernel && Number(problem.n) % 7 === 0)
        return { status: "wrong-result", reason: "it rounds" };
      if ("peer" in kernel) return 100;
      return Number(problem.n) <= 32 ? 60 : 99.5;
    },
  });
  runner.vendorKernels = async () => [vendorKernel];
  const families = [lastResortGemm];
  const { selector, heldOutRace } = await simulate([], {
    problems: [2, 8, 32, 128, 512, 2048].map((n) => ({ problem: problemOf(n) })),
    ranges: tokens(1, 4096, problemOf),
    runners: [runner],
    families,
    vendor: true,
  });
  expect(select(selector, problemOf(11)).kernel.vendor).toBeUndefined();
  expect(select(selector, problemOf(3001))).toMatchObject({
    via: "tree",
    kernel: { vendor: true },
  });
  expect(heldOutRace.gain).toBeGreaterThan(0.98);
  expect(heldOutRace.peerGain).toBeGreaterThan(1);
  const { rows } = await bench({ problems: [problemOf(3001)], selector, runner, families });
  expect(rows[0].kernel).toBe(vendorKernel.name);
});

test("where one size varies, both sides of the point at which the winner changes are measured", async () => {
  const runner = simulatedRunner({
    behaviour: ({ problem }, { parameters: { tile } }) =>
      tile === (Number(problem.n) <= 384 ? 2 : 4) ? 5 : 10,
  });
  const ranges = tokens(3, 6001, sweep);
  const { selector } = await simulate([3, 31, 301, 3001], { runners: [runner], ranges });
  expect(runner.jobs.map(({ problem }) => problem.n)).toEqual(expect.arrayContaining([384, 385]));
  expect([376, 392].map((n) => select(selector, sweep(n)).kernel.parameters.tile)).toEqual([2, 4]);
});

test("a size that its family refuses is not measured, even beside such a point", async () => {
  const runner = simulatedRunner({
    behaviour: ({ problem }, { parameters: { tile } }) =>
      tile === (Number(problem.n) <= 384 ? 2 : 4) ? 5 : 10,
  });
  const families = [{ ...sweepFamily(), refusal: ({ n }) => (n === 385 ? "no" : undefined) }];
  const ranges = tokens(3, 6001, sweep);
  await simulate([3, 31, 301, 3001], { runners: [runner], ranges, families });
  const sizes = runner.jobs.map(({ problem }) => problem.n);
  expect([384, 385].map((n) => sizes.includes(n))).toEqual([true, false]);
});

test("a leaf that loses to the untuned choice on fresh shapes is withdrawn", async () => {
  let phase = "searching";
  const runner = simulatedRunner({
    behaviour: (_job, { parameters }) =>
      phase === "validating" && parameters.tile !== 1 ? 38 : sweepMicros(sweep(4096), parameters),
  });
  const { selector, heldOutRace } = await simulate([4096], {
    runners: [runner],
    families: [sweepFamily()],
    onPhase(next) {
      phase = next;
    },
  });
  expect(heldOutRace).toMatchObject({ peerGain: null, withdrawn: 1 });
  expect(heldOutRace.gain).toBeCloseTo(0.5);
  expect(select(selector, sweep(4096)).kernel.parameters.tile).toBe(8);
  expect(select(selector, sweep(4097))).toMatchObject({
    via: "tree",
    kernel: { parameters: { tile: 1 } },
  });
});
