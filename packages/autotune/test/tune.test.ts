import { isStale, rankKernels, timingTables } from "@kernelpick/autotune";
import { memoryStore, type Trial } from "@kernelpick/kernel-cache-nearest";
import {
  builtInFamilies,
  type Configuration,
  gemmFamily,
  resolveKernel,
} from "@kernelpick/kernels";
import { gemm, type Problem } from "@kernelpick/problem-key";
import { measuredIn, select } from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import {
  type Behaviour,
  simulate,
  simulatedDevice,
  simulatedRunner,
  sweep,
  sweepFamily,
  sweepMicros,
} from "./simulation.js";

const plain = (tile: number, vector = 1) => `sweep.plain:tile=${tile},vector=${vector}`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const behaving = (behaviour: Behaviour) => ({ runners: [simulatedRunner({ behaviour })] as const });
const searched = (runner: ReturnType<typeof simulatedRunner>, n: number) =>
  runner.jobs
    .filter(({ stage, problem }) => stage === "search" && problem.n === n)
    .flatMap(({ entrants, reference }) => entrants.slice(0, reference && -1))
    .map(({ name }) => name);

describe("winners", () => {
  test("each problem gets its fastest kernel, and the selector answers for others", async () => {
    const { problems, selector, heldOutEfficiency, heldOutShapes, partial } = await simulate([
      256, 4096, 65536,
    ]);
    expect(problems.map(({ kernel }) => kernel)).toEqual([plain(2), plain(8), plain(32)]);
    expect(problems[1]).toMatchObject({ status: "tuned", micros: 10, defaultMicros: 19 });
    expect(partial).toBe(false);
    expect(selector && select(selector, sweep(4096))).toMatchObject({ via: "exact" });
    expect(selector && select(selector, sweep(60001))).toMatchObject({
      via: "tree",
      kernel: { name: plain(32) },
    });
    expect(heldOutShapes).toBeGreaterThan(10);
    expect(heldOutEfficiency).toBeGreaterThan(0.9);
  });

  test("where the winner follows no pattern, the held-out efficiency says so", async () => {
    const erratic: Behaviour = ({ problem }, { parameters: { tile } }) =>
      15 + 10 * Math.sin(1e4 * Number(problem.n) ** 2 * Math.sqrt(Number(tile) + 1));
    const { heldOutEfficiency } = await simulate([1001, 3003, 9009, 27027], behaving(erratic));
    // A blind choice among all seven scores about 0.5, and among the few past winners over 0.6.
    expect(heldOutEfficiency).toBeLessThan(0.6);
  });

  test("a winner's time is a fresh one, not the luckiest of the search", async () => {
    const lucky: Behaviour = ({ stage }, { parameters: { tile } }) =>
      tile === 4 ? (stage === "search" ? 9.9 : 12) : tile === 8 ? 10 : 20;
    const store = memoryStore();
    const { problems } = await simulate([64], { ...behaving(lucky), store });
    expect(problems[0]).toMatchObject({ kernel: plain(8), micros: 10 });
    expect((await simulate([64], { store, budgetSeconds: 0 })).problems).toEqual(problems);
  });

  test("two equal kernels and a passing slowdown give no claimed gain", async () => {
    const unlucky: Behaviour = ({ stage }, { name }) => {
      if (name !== plain(1)) return stage === "search" ? 10 : [13, 13, 13, 13, 10, 10, 10, 10, 10];
      return stage === "search" ? 13 : [13, 13, 13, 13, 13, 10, 10, 10, 10];
    };
    const [problem] = (await simulate([64], behaving(unlucky))).problems;
    expect(problem).toMatchObject({ kernel: plain(1), micros: problem?.defaultMicros });
  });

  test("a kernel that is wrong only in the final race never wins", async () => {
    const racy: Behaviour = ({ stage, problem }, { name, parameters }) =>
      name === plain(8) && stage === "final"
        ? { status: "wrong-result", reason: "a race" }
        : sweepMicros(problem, parameters);
    const { problems, selector } = await simulate([4096], behaving(racy));
    expect(problems[0]?.kernel).not.toBe(plain(8));
    expect(selector && select(selector, sweep(4096)).kernel?.name).not.toBe(plain(8));
  });

  test("warm and cold timing each pick their own, in one store", async () => {
    const store = memoryStore();
    const split: Behaviour = ({ cache }, { parameters: { tile } }) =>
      tile === (cache === "warm" ? 2 : 4) ? 5 : 10;
    const warm = await simulate([64], { ...behaving(split), store, cache: "warm" });
    const cold = await simulate([64], { ...behaving(split), store });
    expect([warm.problems[0]?.kernel, cold.problems[0]?.kernel]).toEqual([plain(2), plain(4)]);
    expect(cold.trials.reused).toBe(0);
    expect(new Set((await store.find()).map(({ cache }) => cache))).toEqual(
      new Set(["warm", "cold"]),
    );
  });

  test("so does timing between foreign kernels, on a device that launches any", async () => {
    const store = memoryStore();
    const split: Behaviour = ({ between }, { parameters: { tile } }) =>
      tile === (between ? 2 : 4) ? 5 : 10;
    const alone = await simulate([64], { ...behaving(split), store });
    const between = await simulate([64], { ...behaving(split), store, between: true });
    expect([alone.problems[0]?.kernel, between.problems[0]?.kernel]).toEqual([plain(4), plain(2)]);
    expect(between).toMatchObject({ between: true, trials: { reused: 0 } });
    expect(await store.find({ between: true })).toHaveLength(between.trials.measured);

    const runners = [simulatedRunner({ device: { ...simulatedDevice, backend: "wasm" } })] as const;
    expect((await simulate([64], { runners, between: true })).between).toBe(false);
  });

  test("with a fixed summing order asked for, a stored faster kernel without one is passed over", async () => {
    const store = memoryStore();
    const atomicWins: Behaviour = (_job, { variant }) => (variant === "atomic" ? 1 : 10);
    const free = await simulate([64], { ...behaving(atomicWins), store });
    const fixed = await simulate([64], { ...behaving(atomicWins), store, deterministic: true });
    expect(free.problems[0]?.kernel).toContain("atomic");
    expect(fixed.selector?.kernels.map(({ variant }) => variant)).not.toContain("atomic");
  });

  test("a borrowed winner is tried only where it applies", async () => {
    const runner = simulatedRunner({
      behaviour: (_job, { parameters }) => 8 / Number(parameters.vector),
    });
    const families = [sweepFamily({ vectors: [1, 4] })];
    const { problems } = await simulate([1024, 1023], { runners: [runner], families });
    expect(problems.map(({ micros }) => micros)).toEqual([2, 8]);
    expect(searched(runner, 1023).join()).not.toContain("vector=4");
  });

  test("the best estimate in any variant is tried straight after the untuned choice", async () => {
    const runner = simulatedRunner();
    const family = sweepFamily({ tiles: upTo(500) });
    const estimateMicros = (parameters: Configuration, problem: Problem) =>
      sweepMicros(problem, parameters);
    const variants = family.variants.toReversed().map((of) => ({ ...of, estimateMicros }));
    const options = { runners: [runner], families: [{ ...family, variants }] } as const;
    await simulate([64 * 77 ** 2], { ...options, budgetSeconds: 1 });
    expect(searched(runner, 64 * 77 ** 2).slice(0, 2)).toEqual([plain(1), plain(77)]);
  });

  test("a kernel that crashes a whole heat is found out, and the others keep their trials", async () => {
    const crash = { status: "crashed", reason: "a trap" } as const;
    const runner = simulatedRunner({
      behaviour: ({ problem, entrants }, { parameters }) =>
        entrants.some(({ name }) => name === plain(4)) ? crash : sweepMicros(problem, parameters),
    });
    const store = memoryStore();
    const { problems } = await simulate([4096], { runners: [runner], store });
    expect(runner.jobs[1].entrants.length).toBeGreaterThan(2);
    expect(problems[0]).toMatchObject({ kernel: plain(8), tried: 8 });
    const failed = (await store.find()).filter(({ outcome }) => outcome.status !== "measured");
    expect(new Set(failed.map(({ kernel }) => kernel.name))).toEqual(new Set([plain(4)]));
  });

  test("problems that cannot run are listed with the reason, and the rest go on", async () => {
    const { problems, unsupported } = await simulate([13, 2 ** 32, 64]);
    expect(problems.map(({ status }) => status)).toEqual(["tuned"]);
    expect(unsupported.map(({ reason }) => reason)).toEqual([
      "13 is not supported",
      "it needs 16 GiB, and the device has room for 6.8 GiB",
    ]);
  });
});

describe("the budget", () => {
  const families = [sweepFamily({ tiles: upTo(500) })];

  test("500 candidates of 300 ms, given 2 s, stop in time with the best so far", async () => {
    const runners = [simulatedRunner({ jobMilliseconds: 300 })] as const;
    const tuning = await simulate([4096], { runners, families, budgetSeconds: 2 });
    expect(tuning.seconds).toBeLessThanOrEqual(2.05);
    expect(tuning.partial).toBe(true);
    expect(tuning.problems[0]?.micros).toBeLessThanOrEqual(19);
  });

  test("half is shared equally, and half by calls times time", async () => {
    const runner = simulatedRunner({ behaviour: () => 10 });
    const problems = [1e6, 1].map((count, index) => ({ problem: sweep(64 + index), count }));
    await simulate([], { problems, runners: [runner], families, budgetSeconds: 3 });
    expect(searched(runner, 64).length / searched(runner, 65).length).toBeCloseTo(3, 0);
  });

  test("the races of many quick problems leave the selector its share", async () => {
    const jobMilliseconds = ({ stage }) => (stage === "final" ? 14 : 1);
    const runners = [simulatedRunner({ jobMilliseconds, behaviour: () => 10 })] as const;
    const starts: Record<string, number> = {};
    await simulate(
      upTo(40).map((index) => 100 * index),
      {
        runners,
        families,
        budgetSeconds: 6,
        onPhase(phase) {
          starts[phase] = performance.now();
        },
      },
    );
    expect(starts.sampling - starts.searching).toBeLessThan(0.75 * 6000);
  });

  test("of too many problems, representatives are tuned and the rest predicted", async () => {
    const { problems, seconds } = await simulate(
      upTo(3000).map((index) => 32 * index),
      { budgetSeconds: 4 },
    );
    const tuned = problems.filter(({ status }) => status === "tuned").map(({ bytes }) => bytes / 8);
    const predicted = problems.filter(({ status }) => status === "predicted");
    expect(seconds).toBeLessThanOrEqual(4.05);
    expect(Math.min(...tuned)).toBeLessThan(300);
    expect(Math.max(...tuned)).toBeGreaterThan(48000);
    expect(predicted.length).toBeGreaterThan(2900);
    expect(predicted.every(({ kernel, micros }) => kernel && micros === null)).toBe(true);
  });

  test("a problem that is never reached keeps its untuned choice, where the tree's seems far slower", async () => {
    const family = sweepFamily();
    const estimateMicros = ({ tile }: Configuration, { n }: Problem) =>
      Number(n) > 3e8 && tile !== 1 ? 9 : 1;
    const guessing = {
      ...family,
      variants: family.variants.map((of) => ({ ...of, estimateMicros })),
    };
    const ceilings = async () => ({ flopsPerMicro: 1e3, bytesPerMicro: 1e3, launchMicros: 1 });
    const runners = [{ ...simulatedRunner(), ceilings }] as const;
    const { problems, selector } = await simulate([4096, 2e8, 4e8], {
      families: [guessing],
      runners,
    });
    expect(problems.map(({ status }) => status)).toEqual(["tuned", "predicted", "predicted"]);
    expect(problems.map(({ kernel }) => kernel === plain(1))).toEqual([false, false, true]);
    expect(selector && select(selector, sweep(4e8)).kernel?.name).toBe(plain(1));
  });

  test("an operation that is never reached still has its problems' kernels in a launcher", async () => {
    const large = gemm({ m: 4096, n: 4096, k: 4096 });
    const ceilings = async () => ({ flopsPerMicro: 1e3, bytesPerMicro: 1e3, launchMicros: 1 });
    const { problems, selector } = await simulate([], {
      problems: [{ problem: sweep(4096) }, { problem: large }],
      families: [sweepFamily(), gemmFamily],
      runners: [{ ...simulatedRunner(), ceilings }],
    });
    expect(problems.map(({ status }) => status)).toEqual(["tuned", "predicted"]);
    expect(select(selector, large).kernel?.name).toBe(problems[1].kernel);
    const launched = measuredIn(selector.library).map((at) => selector.kernels[at].name);
    expect(launched).toContain(problems[1].kernel);
  });

  test("with no time at all, the untuned choice is the answer", async () => {
    const { problems, selector, partial } = await simulate([64], { budgetSeconds: 0 });
    expect(problems[0]).toMatchObject({ status: "predicted", kernel: plain(1), micros: null });
    expect(selector && select(selector, sweep(7)).kernel?.name).toBe(plain(1));
    expect(partial).toBe(true);
  });

  test("a range is sampled, and the selector serves all of it", async () => {
    const ranges = [
      { sample: (random: () => number) => [sweep(Math.ceil(2 ** (6 + 12 * random())))] },
    ];
    const { selector } = await simulate([64, 1024, 16384, 262144], { ranges });
    const tile = selector && select(selector, sweep(777)).kernel?.parameters?.tile;
    expect(sweepMicros(sweep(777), { tile: tile ?? 1 })).toBeLessThan(13);
  });

  test("several runners share the work, even of one problem", async () => {
    const runners = [simulatedRunner(), simulatedRunner()] as const;
    await simulate([64], { runners, families, budgetSeconds: 2 });
    const tried = runners.flatMap((runner) => searched(runner, 64));
    expect(new Set(tried).size).toBe(tried.length);
    expect(runners[0].jobs.length / runners[1].jobs.length).toBeCloseTo(1, 0);
  });
});

describe("the store", () => {
  test("an interrupted run keeps its trials, and a rerun repeats none of them", async () => {
    const [store, interruption] = [memoryStore(), new AbortController()];
    const [first, second] = [simulatedRunner(), simulatedRunner()];
    const sizes = upTo(10).map((index) => 100 * index);
    const onTrial = () => first.jobs.length >= 7 && interruption.abort();
    const cut = await simulate(sizes, {
      runners: [first],
      store,
      signal: interruption.signal,
      onTrial,
    });
    expect(cut.partial).toBe(true);
    expect(cut.problems.map(({ status }) => status)).toContain("partial");
    expect((await store.stats()).trials).toBe(cut.trials.measured);

    const whole = await simulate(sizes, { runners: [second], store });
    expect(whole.trials.reused).toBe(cut.trials.measured);
    for (const n of sizes) expect([...searched(first, n), ...searched(second, n)]).toHaveLength(8);
  });

  test("a lasting failure is not tried again, and a passing one is", async () => {
    const store = memoryStore();
    const failing: Behaviour = (_job, { parameters: { tile } }) =>
      tile === 2
        ? { status: "crashed", reason: "a trap" }
        : tile === 4 || tile === 8
          ? { status: tile === 4 ? "device-lost" : "out-of-memory", reason: "bad luck" }
          : 10;
    const first = await simulate([64], { ...behaving(failing), store });
    expect(first.failures.map(({ cause }) => cause).sort()).toEqual([
      "crashed",
      "device-lost",
      "out-of-memory",
    ]);
    const runner = simulatedRunner();
    await simulate([64], { runners: [runner], store });
    expect(searched(runner, 64).sort()).toEqual([plain(4), plain(8)]);
  });

  test("editing one kernel makes only its trials stale", async () => {
    const [store, runner] = [memoryStore(), simulatedRunner()];
    await simulate([64], { store });
    const edited = sweepFamily({
      sourceOf: (of) => JSON.stringify(of) + (of.tile === 16 ? "!" : ""),
    });
    await simulate([64], { store, runners: [runner], families: [edited] });
    expect(searched(runner, 64)).toEqual([plain(16)]);
  });

  test("another driver's winner is a hint, and never an answer", async () => {
    const [store, families] = [memoryStore(), [sweepFamily({ tiles: upTo(40) })]];
    await simulate([40000], { store, families });
    const runner = simulatedRunner({ device: { ...simulatedDevice, driver: "2" } });
    const { trials } = await simulate([40000], { store, families, runners: [runner] });
    expect(trials.reused).toBe(0);
    expect(searched(runner, 40000).slice(0, 2)).toEqual([plain(1), plain(25)]);
    expect(timingTables(await store.find(), { families })).toHaveLength(2);
  });

  test("a user's kernel with a built-in operation's name is never stale", async () => {
    const store = memoryStore();
    const families = [{ ...sweepFamily(), name: "softmax" }, ...builtInFamilies];
    await simulate([], { problems: [{ problem: { op: "softmax", n: 64 } }], families, store });
    const trials = await store.find();
    expect(trials.map(({ problem }) => problem)).toContain("softmax:n=64");
    expect(trials.filter(isStale)).toEqual([]);
    expect(timingTables(trials, { families })).toHaveLength(1);
  });

  test("an older store's cuBLASLt times count for the tanh GELU, and not for the exact one", async () => {
    const store = memoryStore();
    const problems = ["gelu", "geluTanh"].map((activation) => ({
      problem: gemm({ m: 8, n: 8, k: 8, activation }),
    }));
    const options = { problems, families: [gemmFamily], budgetSeconds: 0.8 };
    await simulate([], { ...options, ...behaving(() => 10), store });
    const kernel = { family: "gemm", variant: "vendor-cublas", parameters: {}, name: "theirs" };
    const own = (await store.find()).filter(({ problem }) =>
      /^gemm:m=8,n=8,k=8,activation=\w+$/.test(problem),
    );
    const trials = own.map((trial) => ({ ...trial, kernel }));
    expect(new Set(trials.map(({ problem }) => problem)).size).toBe(2);
    expect([...rankKernels(trials, gemmFamily, trials[0].device).keys()]).toEqual([
      "gemm:m=8,n=8,k=8,activation=geluTanh",
    ]);
  });

  test("only a changed built-in kernel counts as stale", async () => {
    const store = memoryStore();
    const problem = gemm({ m: 8, n: 8, k: 8 });
    const options = { problems: [{ problem }], families: [gemmFamily], budgetSeconds: 0.2 };
    await simulate([], { ...options, ...behaving(() => 10), store });
    const [trial] = (await store.find()) as [Trial];
    expect(resolveKernel(gemmFamily, trial.kernel).name).toBe(trial.kernel.name);
    const edited = { ...trial, sourceHash: "0" };
    const renamed = (change: object) => ({ ...edited, kernel: { ...trial.kernel, ...change } });
    expect([trial, edited, renamed({ variant: "gone" })].map(isStale)).toEqual([false, true, true]);
    expect(
      [renamed({ family: "mine" }), renamed({ variant: "vendor-cublas" })].map(isStale),
    ).toEqual([false, false]);
  });
});
