import type { Job } from "@kernelpick/autotune";
import type { Configuration } from "@kernelpick/kernels";
import { gemm, type Problem } from "@kernelpick/problem-key";
import { select } from "@kernelpick/selector";
import { describe, expect, test, vi } from "vitest";
import {
  lastResortGemm,
  simulate,
  simulatedRunner,
  sweep,
  sweepFamily,
  tokens,
  vendorKernel,
} from "./simulation.js";

type Model = (parameters: Configuration, problem: Problem) => number;

/** The toy family with estimates, which then guard its tree. */
function estimated(estimateMicros: Model, changes: object = {}) {
  const family = sweepFamily({ tiles: [1, 2, 8] });
  return [{ ...family, variants: [{ ...family.variants[0], estimateMicros }], ...changes }];
}

const runnerOf = (microsOf: Model, jobMilliseconds = 6) =>
  simulatedRunner({
    jobMilliseconds,
    behaviour: ({ problem }, { parameters }) => microsOf(parameters, problem),
  });

test("on a slow processor, learning leaves validation its time", async () => {
  const microsOf: Model = ({ tile }) => (tile === 8 ? 7 : 10);
  let phase = "";
  const families = estimated((parameters, problem) => {
    if (phase === "sampling") vi.advanceTimersByTime(4);
    return microsOf(parameters, problem);
  });
  const { heldOutRace, selector, seconds } = await simulate([101, 301, 1001, 3001, 9001], {
    budgetSeconds: 90,
    families,
    ranges: tokens(100, 10_000, sweep),
    runners: [runnerOf(microsOf, 60)],
    onPhase(next) {
      phase = next;
    },
  });
  expect(seconds).toBeLessThanOrEqual(90);
  expect(heldOutRace.shapes).toBeGreaterThan(10);
  expect(heldOutRace.gain).toBeCloseTo(10 / 7);
  expect(select(selector, sweep(1234)).kernel.parameters.tile).toBe(8);
});

test("more shapes are timed where tuning gains than where the untuned choice always wins", async () => {
  const microsOf: Model = ({ tile }, { n }) => (tile === 1 ? 10 : Number(n) > 1e5 ? 7 : 11);
  const runner = runnerOf(microsOf);
  let sampled: Job[] = [];
  await simulate([1001, 10_000_001], {
    families: estimated(microsOf, { work: () => ({ flops: 1, bytes: 8 }) }),
    runners: [runner],
    onPhase(phase) {
      if (phase === "validating") sampled = [...runner.jobs];
    },
  });
  const sizes = [...new Set(sampled.map(({ problem }) => Number(problem.n)))];
  expect(sizes.filter((n) => n > 1e5).length / sizes.length).toBeGreaterThan(0.65);
});

test("a size that is refused while tuning is afterwards served like its neighbours", async () => {
  const microsOf: Model = ({ tile }) => (tile === 8 ? 7 : 10);
  const { selector } = await simulate([12, 14], {
    families: estimated(microsOf),
    ranges: tokens(11, 15, sweep),
    runners: [runnerOf(microsOf)],
  });
  const { corrections, kernel } = select(selector, sweep(13));
  expect(corrections.map(([at]) => selector.kernels[at].parameters.tile)).toContain(8);
  expect(kernel.parameters.tile).toBe(8);
});

test("a family whose untuned choice sums in any order still gets a tree from its timings", async () => {
  const microsOf: Model = ({ tile }) => (tile === 8 ? 7 : 10);
  const [family] = estimated(microsOf);
  const variants = [{ ...family.variants[0], deterministic: false }];
  const { selector } = await simulate([4096], {
    families: [{ ...family, variants }],
    runners: [runnerOf(microsOf)],
  });
  expect(select(selector, sweep(5001))).toMatchObject({
    via: "tree",
    kernel: { parameters: { tile: 8 } },
  });
});

test("a distilled tree never answers with a kernel for the shape on which it failed", async () => {
  const microsOf: Model = ({ tile }) => (tile === 2 ? 5 : 10);
  const failed = new Set<number>();
  let phase = "";
  const runner = simulatedRunner({
    behaviour({ problem }, { parameters }) {
      const n = Number(problem.n);
      if (phase !== "sampling" || parameters.tile !== 2 || n % 5 > 0) {
        return microsOf(parameters, problem);
      }
      failed.add(n);
      return { status: "wrong-result", reason: "it is off" };
    },
  });
  const defaults = ({ n }: Problem) => [
    { variant: "plain", parameters: { tile: Number(n) % 5 > 0 ? 2 : 1, vector: 1 } },
    { variant: "plain", parameters: { tile: 1, vector: 1 } },
  ];
  const { selector } = await simulate([4001], {
    families: estimated(microsOf, { defaults }),
    runners: [runner],
    onPhase(next) {
      phase = next;
    },
  });
  const tileAt = (n: number) => select(selector, sweep(n)).kernel.parameters.tile;
  expect(failed.size).toBeGreaterThan(0);
  expect([...failed].map(tileAt)).not.toContain(2);
  expect(tileAt(4003)).toBe(2);
});

describe("a vendor's library that is slow on misaligned strides", async () => {
  const problemOf = (n: number, sizes = {}) => gemm({ m: 512, n, k: 512, ...sizes });
  const runner = simulatedRunner({
    jobMilliseconds: 10,
    behaviour: ({ problem: { lda, ldb } }, kernel) =>
      "peer" in kernel ? (Number(lda) % 8 || Number(ldb) % 8 ? 450 : 90) : 100,
  });
  runner.vendorKernels = async () => [vendorKernel];
  const { selector, heldOutRace } = await simulate([], {
    problems: [32, 128, 512].map((n) => ({ problem: problemOf(n) })),
    ranges: [{ sample: (random) => [problemOf(Math.ceil(4096 ** random()))] }],
    runners: [runner],
    families: [lastResortGemm],
    vendor: true,
    budgetSeconds: 6,
  });

  test("answers for any number of tokens", () => {
    expect(select(selector, problemOf(301)).kernel.vendor).toBe(true);
  });

  test.each([{ m: 515 }, { k: 510 }, { lda: 513 }])("is passed over for %j", (sizes) => {
    expect(select(selector, problemOf(300, sizes)).kernel.vendor).toBeUndefined();
  });

  test("beats the untuned choice in validation", () => {
    expect(heldOutRace.gain).toBeGreaterThan(1.05);
  });
});
