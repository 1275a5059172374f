import { fftFamily } from "@kernelpick/kernels";
import { fft } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectCorrect } from "../../../../test/devices.js";
import { choiceFor } from "./transform.js";

const isSmooth = (n) => [2, 3, 5, 7, 11, 13].some((p) => n % p === 0 && isSmooth(n / p)) || n === 1;

function bound({ n, rows, type }) {
  if (type === "f64") return 5e-15;
  return isSmooth(n * rows) ? 1e-6 : 2e-6;
}

const kinds = [{}, { direction: "inverse" }, { kind: "r2c" }, { kind: "c2r" }];

/** Plans that take each path through the GPU emitter, with ragged groups and rounds. */
const gpuPlans = [
  [{ n: 1 }, "1w64t64"],
  [{ n: 2 }, "2w32t32"],
  [{ n: 24 }, "4x3x2w20t3"],
  [{ n: 27 }, "3x3w12t4-3w7t7"],
  [{ n: 16 }, "2w8t8-2x2w8t4-2w5t5"],
  [{ n: 10 }, "5x4w9t2"],
  [{ n: 9 }, "3w8t8-3x2w12t4"],
  [{ n: 2, rows: 5 }, "2w3t3_2w4t4-2w4t4-2w4t4"],
  [{ n: 3, rows: 4 }, "3w8t8_3x2w6t2"],
];

/** Holds each kind of transform and plan to its bound on the error. */
export function testFftAccuracy(device) {
  const { backend, software } = device.info;
  const types = backend === "webgpu" ? ["f32"] : ["f32", "f64"];
  const expectAccurate = async (fields, changes) => {
    const problem = fft(fields);
    const choice = choiceFor(problem, device.info, changes);
    const error = await expectCorrect(device, fftFamily, choice, problem);
    expect(error, JSON.stringify(choice)).toBeLessThanOrEqual(bound(problem));
  };

  test("any of the plans offered for a seeded sample of transforms is accurate", async () => {
    // A GPU imitated on the CPU takes seconds to compile a large kernel.
    const longest = software ? 100 : 20000;
    const extent = (min, max) => fc.integer({ min, max: Math.min(max, longest / 4) >> 0 });
    const smooth = fc
      .array(fc.constantFrom(2, 2, 3, 4, 5, 7, 11, 13, 17), { minLength: 1, maxLength: 5 })
      .map((factors) => factors.reduce((n, factor) => (n * factor > longest ? n : n * factor)));
    const sizes = fc.oneof(
      fc.record({ n: fc.oneof(smooth, extent(1, 5000)) }),
      fc.record({ n: smooth }),
      fc.record({ n: extent(1, 80), rows: extent(2, 80) }),
    );
    const others = fc.record({
      type: fc.constantFrom(...types),
      batch: fc.integer({ min: 1, max: 9 }),
    });
    await fc.assert(
      fc.asyncProperty(
        sizes,
        fc.constantFrom(...kinds),
        others,
        fc.nat(),
        (size, kind, rest, pick) => {
          const fields = { ...size, ...kind, ...rest };
          const variant = fftFamily.variants.findLast(
            ({ language }) => language === device.info.language,
          );
          const { plan } = variant.space(fft(fields), device.info).parameters;
          return expectAccurate(fields, { plan: plan[pick % plan.length] });
        },
      ),
      { numRuns: { wasm: 150, webgpu: software ? 4 : 30, cuda: 30 }[backend], endOnFailure: true },
    );
  });

  if (backend === "wasm") {
    test("every length to 40 is accurate in every kind", async () => {
      for (let n = 1; n <= 40; n++) {
        for (const kind of kinds)
          await expectAccurate({ n, batch: 2, type: types[n % 3 ? 0 : 1], ...kind });
      }
    });

    test("needs no relaxed SIMD", () => expectAccurate({ n: 1021, kind: "r2c" }, { fused: false }));
  } else {
    test.each(gpuPlans)("%j is accurate in every kind as %s", async ({ n, rows }, plan) => {
      // Where compiling is slow, r2c stands for the forward direction.
      for (const kind of kinds.slice(software ? 1 : 0)) {
        // A real signal of even length is packed into half as many points.
        const length = kind.kind && n % 2 === 0 ? 2 * n : n;
        await expectAccurate({ n: length, rows, batch: 5, ...kind }, { plan });
      }
    });

    test("more groups than one axis of a WebGPU grid holds", () =>
      expectAccurate({ n: 2, batch: 70001 }, { plan: "2w1t1" }));
  }

  if (backend === "cuda") {
    test.each(gpuPlans.filter(([, plan]) => /[-_]/.test(plan)))(
      "%j is accurate in a pipeline of %s",
      async ({ n, rows }, plan) => {
        for (const kind of kinds) {
          const problem = fft({ n: kind.kind && n % 2 === 0 ? 2 * n : n, rows, batch: 5, ...kind });
          // The least lag there is: one item, so that groups do have to wait for each other.
          const { parameters } = choiceFor(problem, device.info, { plan, lagMebibytes: 1e-9 });
          const error = await expectCorrect(
            device,
            fftFamily,
            { variant: "cudaPipelined", parameters },
            problem,
          );
          expect(error).toBeLessThanOrEqual(bound(problem));
        }
      },
    );
  }

  if (!software) test("a long prime length is accurate", () => expectAccurate({ n: 65537 }));

  test("an empty batch does nothing", () => expectAccurate({ n: 100, batch: 0 }));

  test("91 real frames of 100 samples give 51 bins each", async () => {
    const fields = { n: 100, batch: 91, kind: "r2c" };
    expect(fftFamily.operands(fft(fields))[1].length).toBe(91 * 51 * 2);
    await expectAccurate(fields);
  });
}
