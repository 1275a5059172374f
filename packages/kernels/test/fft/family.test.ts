import { verifyKernel } from "@kernelpick/autotune";
import { fftFamily, resolveKernel } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { fft } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../../test/devices.js";
import { choiceFor, directTransform, relativeError } from "./transform.js";

const gpu = (language, limits = {}) => ({
  language,
  features: [],
  cacheBytes: 50 * 2 ** 20,
  limits: { threadsPerGroup: 1024, sharedBytesPerGroup: 232448, bindingBytes: 2 ** 36, ...limits },
});

describe("the reference", () => {
  const widened = (reals) => reals.flatMap((value) => [value, 0]);
  const halved = (spectrum, n) => spectrum.filter((_, at) => (at >> 1) % n <= n / 2);
  const checked = (fields) => {
    const [{ inputs, outputs }] = fftFamily.checks(fft({ type: "f64", ...fields }), 3);
    return [[...inputs.input.values], [...outputs.output.values]];
  };

  test.each([
    [1, 1],
    [2, 1],
    [64, 1],
    [97, 1],
    [12, 5],
    [7, 8],
  ])("is the transform by definition, for %i points in %i rows", (n, rows) => {
    for (const [direction, sign] of Object.entries({ forward: -1, inverse: 1 })) {
      const [input, output] = checked({ n, rows, direction });
      expect(relativeError(output, directTransform(input, n, sign))).toBeLessThan(1e-14);
    }
    const [signal, spectrum] = checked({ n, rows, kind: "r2c" });
    const expected = halved(directTransform(widened(signal), n), n);
    expect(relativeError(spectrum, expected)).toBeLessThan(1e-14);

    const [bins, samples] = checked({ n, rows, kind: "c2r" });
    const again = halved(directTransform(widened(samples), n), n).map((each) => each / (n * rows));
    expect(relativeError(again, bins)).toBeLessThan(1e-14);
  });
});

describe("refusal", () => {
  test.each([
    [{ n: 64, type: "f16" }, undefined, /no kernel transforms f16/],
    [{ n: 2 ** 27 + 1 }, undefined, /at most 2\^27/],
    [{ n: 2 ** 20, batch: 2 ** 11 }, undefined, /under 2\^31 points/],
    [{ n: 64, type: "f64" }, gpu("wgsl"), /no f64/],
    [{ n: 65537, batch: 200 }, gpu("wgsl", { bindingBytes: 2 ** 27 }), /134217728 bytes/],
  ])("names the cause for %j", (fields, device, cause) => {
    expect(fftFamily.refusal(fft(fields), device)).toMatch(cause);
  });

  test("a kernel serves any batch of its own transform, on a device with room for it", () => {
    const device = gpu("cuda");
    const { predicate } = resolveKernel(fftFamily, choiceFor(fft({ n: 8192 }), device));
    const serves = (fields, on = device) => holds(predicate, { ...fft(fields), device: on });
    expect(serves({ n: 8192, batch: 777 })).toBe(true);
    expect(serves({ n: 4096 })).toBe(false);
    expect(serves({ n: 8192, direction: "inverse" })).toBe(false);
    expect(serves({ n: 8192 }, gpu("cuda", { sharedBytesPerGroup: 49152 }))).toBe(false);
  });
});

test.each([
  [{ n: 65536, batch: 512 }, ["cudaPipelined", "cuda"]],
  [{ n: 65536 }, ["cuda"]],
  [{ n: 4096, batch: 8192 }, ["cuda"]],
  [{ n: 2 ** 24, batch: 2 }, ["cuda"]],
])("only several stages over a long batch of short items are pipelined: %j", (fields, expected) => {
  const choices = fftFamily.defaults(fft(fields), gpu("cuda"));
  expect(choices.map(({ variant }) => variant)).toEqual(expected);
});

describeEachDevice(["wasm"], (device) => {
  test.each([
    ["2x8x4", /first radix must be at least 4/],
    ["8-8", /no split plan/],
  ])("the plan %s is refused", (plan, cause) => {
    const choice = choiceFor(fft({ n: 64 }), device.info, { plan });
    expect(() => resolveKernel(fftFamily, choice)).toThrow(cause);
  });

  test("verification rejects a kernel whose constant is off in the fifth digit", async () => {
    const problem = fft({ n: 512, batch: 3 });
    const right = resolveKernel(fftFamily, choiceFor(problem, device.info, { plan: "8x8x8" }));
    const kernel = { ...right, source: right.source.replaceAll(String(Math.SQRT1_2), "0.70712") };
    const { fault } = await verifyKernel(device, { family: fftFamily, problem, kernel });
    expect(fault).toMatch(/wrong/);
  });
});

describeCudaCompiler((compiler) => {
  test.each([
    { n: 1 },
    { n: 360, direction: "inverse" },
    { n: 254, kind: "r2c", type: "f64" },
    { n: 10, rows: 37, kind: "c2r" },
    { n: 2 ** 16, batch: 1000, kind: "r2c" },
  ])("compiles %j", async (fields) => {
    const { source } = resolveKernel(fftFamily, choiceFor(fft(fields), gpu("cuda")));
    expect((await compiler.compile(source, "sm_90")).length).toBeGreaterThan(0);
  });
});
