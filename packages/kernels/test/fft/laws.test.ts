import { seededRandom } from "@kernelpick/kernels";
import { fft } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../../test/devices.js";
import { directTransform, prepareTransform, relativeError } from "./transform.js";

describeEachDevice(["cuda", "webgpu", "wasm"], (device) => {
  test("c2r ignores the imaginary parts that a real signal cannot have", async () => {
    const inverse = await prepareTransform(device, fft({ n: 4, kind: "c2r" }));
    expect(relativeError(await inverse([10, 7, -2, 2, -2, 9]), [4, 8, 12, 16])).toBeLessThan(1e-6);
  });

  test.each([
    [20, "5x4w5t1"],
    [262, "4x4x4x3x3w192t1"],
  ])("one plan of length %i obeys the laws, input after input", async (n, plan) => {
    const transform = await prepareTransform(device, fft({ n }), { plan });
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
