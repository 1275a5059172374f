import { seededRandom } from "@kernelpick/kernels";
import { fft } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../../test/devices.js";
import { fftFamily } from "../../src/fft/index.js";
import { choiceFor, directTransform, prepareTransform, relativeError } from "./transform.js";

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
  [{ n: 60 }, "4x3x5w33t3"],
  [{ n: 45 }, "3x3w12t4-5w7t7"],
  [{ n: 96 }, "4w8t8-3x2w8t4-4w5t5"],
  [{ n: 37 }, "5x4x4w24t2"],
  [{ n: 74 }, "6w8t8-5x5w20t4"],
  [{ n: 6, rows: 13 }, "3x2w6t3_2w4t4-3w4t4-4w4t4"],
  [{ n: 5, rows: 7 }, "5w8t8_4x3w8t2"],
];

describeEachDevice(["cuda", "webgpu", "wasm"], (device) => {
  const { backend } = device.info;
  const types = backend === "webgpu" ? ["f32"] : ["f32", "f64"];
  const expectAccurate = async (fields, changes) => {
    const problem = fft(fields);
    const choice = choiceFor(problem, device.info, changes);
    const error = await expectCorrect(device, fftFamily, choice, problem);
    expect(error, JSON.stringify(choice)).toBeLessThanOrEqual(bound(problem));
  };

  test("any of the plans offered for a seeded sample of transforms is accurate", async () => {
    const smooth = fc
      .array(fc.constantFrom(2, 2, 3, 4, 5, 7, 11, 13, 17), { minLength: 1, maxLength: 5 })
      .map((factors) => factors.reduce((n, factor) => (n * factor > 20000 ? n : n * factor)));
    const sizes = fc.oneof(
      fc.record({ n: fc.oneof(smooth, fc.integer({ min: 1, max: 5000 })) }),
      fc.record({ n: smooth }),
      fc.record({ n: fc.integer({ min: 1, max: 80 }), rows: fc.integer({ min: 2, max: 80 }) }),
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
          const variant = fftFamily.variants.find(
            ({ language }) => language === device.info.language,
          );
          const { plan } = variant.space(fft(fields), device.info).parameters;
          return expectAccurate(fields, { plan: plan[pick % plan.length] });
        },
      ),
      { numRuns: backend === "wasm" ? 150 : 8, endOnFailure: true },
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
      for (const kind of kinds) {
        // A real signal of even length is packed into half as many points.
        const length = kind.kind && n % 2 === 0 ? 2 * n : n;
        await expectAccurate({ n: length, rows, batch: 5, ...kind }, { plan });
      }
    });

    test("more groups than one axis of a WebGPU grid holds", () =>
      expectAccurate({ n: 2, batch: 70001 }, { plan: "2w1t1" }));
  }

  test("a long prime length is accurate", () => expectAccurate({ n: 65537 }));

  test("an empty batch does nothing", () => expectAccurate({ n: 100, batch: 0 }));

  test("91 real frames of 100 samples give 51 bins each", async () => {
    const fields = { n: 100, batch: 91, kind: "r2c" };
    expect(fftFamily.operands(fft(fields))[1].length).toBe(91 * 51 * 2);
    await expectAccurate(fields);
  });

  test("c2r ignores the imaginary parts that a real signal cannot have", async () => {
    const inverse = await prepareTransform(device, fft({ n: 4, kind: "c2r" }));
    expect(relativeError(await inverse([10, 7, -2, 2, -2, 9]), [4, 8, 12, 16])).toBeLessThan(1e-6);
  });

  test.each([120, 262])("one plan of length %i obeys the laws, input after input", async (n) => {
    const transform = await prepareTransform(device, fft({ n }));
    const random = seededRandom(n);
    const [a, b] = [0, 1].map(() =>
      Array.from({ length: 2 * n }, () => Math.fround(random() - 0.5)),
    );
    const [spectrumA, spectrumB] = [await transform(a), await transform(b)];
    const expectClose = (actual, expected) =>
      expect(relativeError(actual, expected)).toBeLessThan(2e-6);
    expectClose(spectrumA, directTransform(a, n));

    const impulse = a.map((_, at) => Number(at === 0));
    expectClose(
      await transform(impulse),
      a.map((_, at) => 1 - (at % 2)),
    );

    const mixed = (x, y) => x.map((value, at) => 2 * value - 3 * y[at]);
    expectClose(await transform(mixed(a, b)), mixed(spectrumA, spectrumB));

    const delayed = [...a.slice(-2), ...a.slice(0, -2)];
    const turned = spectrumA.map((value, at) => {
      const angle = (2 * Math.PI * (at >> 1)) / n;
      return value * Math.cos(angle) + (at % 2 ? -1 : 1) * spectrumA[at ^ 1] * Math.sin(angle);
    });
    expectClose(await transform(delayed), turned);
  });
});
