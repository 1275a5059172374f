import { readFileSync } from "node:fs";
import {
  decodePlan,
  encodePlan,
  maximumLength,
  PlanError,
  planFft,
  rankPlans,
  sharedPoints,
} from "@kernelpick/fft-planner";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";

const product = (factors) => factors.reduce((total, factor) => total * factor, 1);

/** Checks how a plan's parts fit together, and returns its kernels. */
function kernelsOf(plan) {
  switch (plan.kind) {
    case "stockham":
      expect(product(plan.radices)).toBe(plan.length);
      expect(plan.workGroupSize % plan.transformsPerGroup).toBe(0);
      expect(plan.workGroupSize).toBeLessThanOrEqual(1024);
      return [plan];
    case "split":
      expect(product(plan.parts.map((part) => part.length))).toBe(plan.length);
      return plan.parts.flatMap(kernelsOf);
    case "bluestein":
      expect(plan.convolution.length).toBeGreaterThanOrEqual(2 * plan.length - 2);
      expect(plan.convolution.length).toBeLessThan(4 * plan.length);
      return kernelsOf(plan.convolution);
    case "real":
      expect(plan.complex.length).toBe(plan.length % 2 ? plan.length : plan.length / 2);
      return kernelsOf(plan.complex);
    default:
      expect(plan.row.length).toBe(plan.length);
      return [...kernelsOf(plan.row), ...kernelsOf(plan.column)];
  }
}

const smoothLengths = fc
  .array(fc.constantFrom(2, 2, 3, 5, 7, 11, 13, 17, 31), { maxLength: 27, size: "max" })
  .map((primes) => primes.reduce((n, prime) => (n * prime > maximumLength ? n : n * prime), 1));
const lengths = fc.oneof(
  fc.integer({ min: 1, max: 5000 }),
  fc.integer({ min: 1, max: maximumLength }),
  smoothLengths,
);
const transforms = fc.record({
  length: lengths,
  rows: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 5000 })),
  real: fc.boolean(),
});

describe.skipIf(lacksData)("beside rocFFT", () => {
  const observed = () =>
    JSON.parse(readFileSync(dataPath("../reference/fft-radices.json"), "utf8")).lengths;

  test("the plan is the same wherever rocFFT gives one", () => {
    const working = observed().filter(({ status }) => status === "ok");
    expect(working).toHaveLength(279);
    for (const { status: _, ...expected } of working) {
      expect(planFft(expected.length)).toEqual({ kind: "stockham", ...expected });
    }
  });

  test("a single kernel serves the lengths on which it hangs or aborts", () => {
    const failing = observed().filter(({ status }) => status !== "ok");
    expect(failing).toHaveLength(210);
    for (const { length } of failing) {
      const plan = planFft(length);
      expect(kernelsOf(plan)).toEqual([plan]);
      expect(plan.length).toBe(length);
      expect(Math.min(...plan.radices)).toBeGreaterThan(1);
      expect((length * plan.transformsPerGroup) % plan.workGroupSize).toBe(0);
    }
  });
});

describe("planFft", () => {
  test("plans every transform", () => {
    const edges = [1, 2, 13 ** 7, 11 ** 7, maximumLength - 1, maximumLength];
    fc.assert(
      fc.property(transforms, (transform) => {
        const plan = planFft(transform);
        expect(plan.length).toBe(transform.length);
        expect(plan.column?.length ?? 1).toBe(transform.rows);
        for (const kernel of kernelsOf(plan)) expect(kernel.length).toBeLessThanOrEqual(4096);
        expect(decodePlan(encodePlan(plan), transform)).toEqual(plan);
      }),
      { numRuns: 1000, examples: edges.map((length) => [{ length, rows: 1, real: false }]) },
    );
  });

  test.each([0, -8, 1.5, Number.NaN, Number.POSITIVE_INFINITY, maximumLength + 1])(
    "refuses %d along either axis",
    (length) => {
      expect(() => planFft(length)).toThrow(PlanError);
      expect(() => planFft({ length: 8, rows: length })).toThrow(`rows must be a whole number`);
    },
  );

  test("changing a plan does not change the next one", () => {
    planFft(64).radices.pop();
    expect(planFft(64).radices).toEqual([4, 4, 4]);
  });
});

describe("rankPlans", () => {
  const large = { threadsPerGroup: 1024, sharedBytesPerGroup: 232448, pointBytes: 8 };
  const gpus = fc.record({
    threadsPerGroup: fc.constantFrom(128, 256, 1024),
    sharedBytesPerGroup: fc.constantFrom(16384, 49152, 232448),
    pointBytes: fc.constantFrom(8, 16),
  });

  test("offers distinct plans within a GPU's limits, cheapest first", () => {
    fc.assert(
      fc.property(transforms, gpus, (transform, gpu) => {
        const ranked = rankPlans(transform, gpu);
        const costs = ranked.map(({ cost }) => cost);
        expect(costs[0]).toBeGreaterThan(0);
        expect(costs).toEqual(costs.toSorted((a, b) => a - b));
        expect(new Set(ranked.map(({ plan }) => encodePlan(plan))).size).toBe(ranked.length);
        for (const kernel of ranked.flatMap(({ plan }) => kernelsOf(plan))) {
          expect(kernel.workGroupSize).toBeLessThanOrEqual(gpu.threadsPerGroup);
          expect(sharedPoints(kernel) * gpu.pointBytes).toBeLessThanOrEqual(
            gpu.sharedBytesPerGroup,
          );
        }
      }),
      { numRuns: 40 },
    );
  });

  test("never splits on a CPU", () => {
    fc.assert(
      fc.property(lengths, (length) => {
        const ranked = rankPlans(length, { lanes: 4 });
        expect(ranked.length).toBeGreaterThan(0);
        for (const { plan } of ranked) expect(kernelsOf(plan)).toHaveLength(1);
      }),
      { numRuns: 40 },
    );
  });

  test("varies the radix order, the geometry, the split and the padding", () => {
    const variety = (length, trait) =>
      new Set(rankPlans(length, large).map(({ plan }) => String(trait(plan)))).size;
    expect(variety(360, (plan) => plan.radices)).toBeGreaterThan(6);
    expect(variety(360, (plan) => plan.transformsPerGroup)).toBeGreaterThan(3);
    expect(variety(360, (plan) => plan.workGroupSize / plan.transformsPerGroup)).toBeGreaterThan(3);
    expect(variety(100000, (plan) => plan.parts[0].length)).toBeGreaterThan(2);
    expect(variety(4099, (plan) => plan.convolution.length)).toBeGreaterThan(3);
  });

  test("keeps a convolution on chip where it fits", () => {
    const convolution = (gpu) => rankPlans(10007, gpu)[0].plan.convolution.kind;
    expect(convolution(large)).toBe("stockham");
    expect(convolution({ ...large, sharedBytesPerGroup: 49152 })).toBe("split");
  });
});

test.each([
  ["8x8w64", /not a kernel's plan/],
  ["64w64t1", /radices up to 32/],
  ["8x4w64t8", /covers 32 points, but must cover 64/],
  ["8x8_4", /one axis/],
])("decodePlan refuses %s", (text, message) => {
  expect(() => decodePlan(text, 64)).toThrow(message);
});
