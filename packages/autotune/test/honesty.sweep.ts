import { type Job, timingTables } from "@kernelpick/autotune";
import { memoryStore } from "@kernelpick/kernel-cache-nearest";
import { type Configuration, defineKernel } from "@kernelpick/kernels";
import { learnSelector, select, selectAll } from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import {
  type Behaviour,
  simulate,
  simulatedRunner,
  sweep,
  sweepFamily,
  sweepMicros,
} from "./simulation.js";

const plain = (tile: number) => `sweep.plain:tile=${tile},vector=1`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const behaving = (behaviour: Behaviour) => ({ runners: [simulatedRunner({ behaviour })] as const });
const wrong = { status: "wrong-result", reason: "it is" } as const;

describe("on a noisy machine", () => {
  test("a clock that wanders fourfold changes neither the winners nor their gains", async () => {
    const speeds = new Map<string, number>();
    const drifting: Behaviour = ({ id, problem }, { parameters }) => {
      if (!speeds.has(id)) speeds.set(id, 2 ** (1 + Math.sin(speeds.size)));
      return (speeds.get(id) ?? 1) * sweepMicros(problem, parameters);
    };
    const { problems, noisy, heldOutEfficiency } = await simulate(
      [256, 4096, 65536],
      behaving(drifting),
    );
    expect(problems.map(({ kernel }) => kernel)).toEqual([plain(2), plain(8), plain(32)]);
    expect(problems[1].defaultMicros / problems[1].micros).toBeCloseTo(1.9);
    expect(heldOutEfficiency).toBeGreaterThan(0.9);
    expect(noisy).toBe(false);
  });

  test("a race that disagrees with the search is run again, and the run says so", async () => {
    const runner = simulatedRunner({
      behaviour: ({ stage }, { name }) => (stage === "search" && name === plain(4) ? 3 : 10),
    });
    const { problems, noisy } = await simulate([64], { runners: [runner] });
    expect(runner.jobs.filter(({ stage }) => stage === "final")).toHaveLength(2);
    expect(problems[0]).toMatchObject({ kernel: plain(1), micros: 10, defaultMicros: 10 });
    expect(noisy).toBe(true);
  });
});

describe("a later, shallower run", () => {
  const families = [sweepFamily({ tiles: upTo(60) })];
  const needle: Behaviour = (_job, { parameters: { tile } }) => (tile === 47 ? 1 : 30);

  test.each(["raced", "stopped before its race"])(
    "displaces no result that was %s",
    async (how) => {
      const [deep, shallow] = [memoryStore(), memoryStore()];
      await simulate([64], { ...behaving(needle), families, store: deep });
      const few = [sweepFamily({ tiles: [1, 2] })];
      await simulate([64], { ...behaving(needle), families: few, store: shallow });
      const kept = (await deep.find()).filter(({ stage }) => how === "raced" || stage === "search");
      await shallow.add(kept.map((trial) => ({ ...trial, at: trial.at.replace(/^\d+/, "2020") })));

      const tables = timingTables(await shallow.find(), { families });
      const { selector } = learnSelector(tables, { effort: 0.03 });
      expect(select(selector, sweep(64))).toMatchObject({
        via: "exact",
        kernel: { name: plain(47) },
      });
      const rerun = await simulate([64], { families, store: shallow, budgetSeconds: 0 });
      expect(rerun.problems[0].kernel).toBe(plain(47));
    },
  );
});

describe("a problem too slow for the budget", () => {
  // Its floor is 0.4 s, and a trial takes 3.
  const large = 5e7;
  const slowly = () => {
    const runner = simulatedRunner({
      behaviour: ({ problem }) => (problem.n === large ? 1e6 : 10),
      jobMilliseconds: ({ problem, entrants }: Job) =>
        problem.n === large ? 3000 / entrants.length : 6,
    });
    const ceilings = async () => ({ flopsPerMicro: 1e3, bytesPerMicro: 1e3, launchMicros: 1 });
    return Object.assign(runner, { ceilings });
  };

  test("is measured first if it dominates, and each rerun tries more of it", async () => {
    const [store, runner] = [memoryStore(), slowly()];
    const first = await simulate([64, large], { runners: [runner], store, budgetSeconds: 15 });
    expect(runner.jobs[0].problem.n).toBe(large);
    expect(first.problems).toMatchObject([{ status: "tuned" }, { status: "partial", micros: 1e6 }]);
    expect(first.seconds).toBeLessThan(15.1);
    const second = await simulate([64, large], { runners: [slowly()], store, budgetSeconds: 15 });
    expect(second.problems[1].tried).toBeGreaterThan(first.problems[1].tried);
  });

  test("names the budget that it needs, and that is enough", async () => {
    const short = await simulate([64, large], { runners: [slowly()], budgetSeconds: 3 });
    expect(short.problems.map(({ status }) => status)).toEqual(["tuned", "predicted"]);
    const budgetSeconds = short.problems[1].neededSeconds;
    const { problems } = await simulate([64, large], { runners: [slowly()], budgetSeconds });
    expect(problems.map(({ status }) => status)).toEqual(["tuned", "tuned"]);
  });
});

test("a rerun reaches problems that the first run had no time for", async () => {
  const [store, sizes] = [memoryStore(), upTo(200).map((index) => 32 * index)];
  const tunedIn = async () =>
    (await simulate(sizes, { store, budgetSeconds: 3 })).problems.filter(({ micros }) => micros)
      .length;
  const first = await tunedIn();
  expect(first).toBeLessThan(100);
  expect(await tunedIn()).toBeGreaterThan(1.5 * first);
});

test("a space in which nothing is left that applies is not partial", async () => {
  const families = [sweepFamily({ vectors: [1, 2, 4] })];
  const { partial, problems } = await simulate([63], { families });
  expect([partial, problems[0].tried]).toEqual([false, 8]);
});

test("the nearest stored winner is tried straight after the untuned choice, whatever its estimate", async () => {
  const [store, family] = [memoryStore(), sweepFamily({ tiles: upTo(40) })];
  await simulate([40000], { store, families: [family] });
  const estimateMicros = ({ tile }: Configuration) => Number(tile);
  const families = [
    { ...family, variants: family.variants.map((of) => ({ ...of, estimateMicros })) },
  ];
  const runner = simulatedRunner();
  // Even if it is the slowest to compile.
  runner.compile = ({ name }) =>
    new Promise((done) => setTimeout(done, name === plain(25) ? 200 : 1));
  await simulate([41000], { store, families, runners: [runner], budgetSeconds: 2 });
  expect(runner.jobs.slice(0, 2).map(({ entrants }) => entrants[0].name)).toEqual([
    plain(1),
    plain(25),
  ]);
});

describe("a kernel is not offered", () => {
  test("if it never passed, although it is the untuned choice", async () => {
    const { selector } = await simulate(
      [64],
      behaving((_job, { name }) => (name === plain(1) ? wrong : 10)),
    );
    expect(selector.kernels.map(({ name }) => name)).not.toContain(plain(1));
    expect(select(selector, sweep(999)).kernel).not.toBeNull();
  });

  test("if it never passed, even for a problem that was not reached", async () => {
    const { selector, problems } = await simulate([64, 8e8], {
      ...behaving(() => wrong),
      budgetSeconds: 0.15,
    });
    expect(problems.map(({ status }) => status)).toEqual(["failed", "predicted"]);
    expect(problems.map(({ kernel }) => kernel)).toEqual([null, null]);
    expect(selector.kernels).toEqual([]);
  });

  test("for a problem on which it failed", async () => {
    const { selector } = await simulate(
      [64, 65],
      behaving(({ problem }) => (problem.n === 65 ? wrong : 10)),
    );
    expect(select(selector, sweep(65)).kernel).toBeNull();
    expect(selectAll(selector, sweep(64))).not.toEqual([]);
  });
});

describe("after a user's kernel is edited", () => {
  const moduleWith = ({ factor = 2, absolute = 0, tiles = [1, 2, 4] }) => [
    defineKernel({
      name: "sweep",
      language: "cuda",
      source: "",
      parameters: { tile: tiles },
      default: { tile: 1 },
      sizes: ["n"],
      problems: [{ n: 1024 }],
      buffers: { x: { length: "n", access: "read-write" } },
      launch: { grid: [1], block: [1] },
      reference: ({ x }) => ({ x: x.map((value) => factor * value) }),
      tolerance: { absolute },
    }),
  ];
  async function rerunWith(edit: object) {
    const store = memoryStore();
    const failing: Behaviour = ({ problem }, { parameters }) =>
      parameters.tile === 2 ? wrong : sweepMicros(problem, parameters);
    await simulate([1024], {
      ...behaving(failing),
      store,
      families: moduleWith({}),
      budgetSeconds: 2,
    });
    return simulate([1024], { store, families: moduleWith(edit), budgetSeconds: 0 });
  }

  test("its verdicts hold if nothing changed", async () => {
    expect((await rerunWith({})).problems[0]).toMatchObject({
      kernel: "sweep.cuda:tile=4",
      tried: 3,
    });
  });

  test.each([{ factor: 3 }, { absolute: 0.1 }])(
    "passes and failures are stale with %j",
    async (edit) => {
      expect((await rerunWith(edit)).problems[0]).toMatchObject({ status: "predicted", tried: 0 });
    },
  );

  test("a value that was struck out no longer wins", async () => {
    const { problems, selector } = await rerunWith({ tiles: [1, 2] });
    expect(problems[0]).toMatchObject({ kernel: "sweep.cuda:tile=1", tried: 2 });
    expect(selector.kernels.map(({ name }) => name)).toEqual(["sweep.cuda:tile=1"]);
  });
});
