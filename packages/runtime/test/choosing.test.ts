import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { fftFamily, gemmFamily, kernelName } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { fft, gemm } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { createSelector, learnSelector } from "@kernelpick/selector";
import { expect, test, vi } from "vitest";
import { decode, distance, encode, integers, multiply, transform } from "./references.js";
import { listed, offering } from "./selectors.js";

const device = await openWasmDevice();
const sizes = { m: 24, n: 24, k: 24 };
const [a, b] = [integers(576, 1), integers(576, 2)];
const call = { ...sizes, a: encode("f32", a), b: encode("f32", b) };
const defaults = gemmFamily.defaults(gemm(sizes), device.info);
const general = defaults.at(-1);
const changed = (changes: object) =>
  listed({ ...general, parameters: { ...general.parameters, ...changes } });
const tuned = changed({ blockK: 128 });

async function runWith(selector) {
  const { c, ...choice } = await createRuntime(device, { selector }).matmul(call);
  expect(decode("f32", c)).toEqual(multiply(sizes, a, b));
  return choice;
}

test("without a selector, a device that was never measured gets the untuned choice", async () => {
  const { kernel, via, problem, explain } = await runWith(undefined);
  expect({ kernel, via, problem }).toEqual({
    kernel: kernelName("gemm", defaults[0]),
    via: "default",
    problem: "gemm:m=24,n=24,k=24",
  });
  expect(explain()).toContain(`the untuned choice: ${kernel}`);
});

test("a selector's kernel runs, and the way to it is told", async () => {
  const { kernel, via, explain } = await runWith(offering(tuned));
  expect({ kernel, via }).toEqual({ kernel: tuned.name, via: "tree" });
  expect(explain()).toContain(`Choice 1 is ${tuned.name}.`);
});

test.for([
  ["a vendor's", { name: "gemm.vendor-cublas", predicate: always, vendor: true }, /vendor's/],
  ["a bare name", { name: "mine", predicate: always }, /does not generate/],
  ["a variant that is gone", listed({ variant: "watGone", parameters: {} }), /does not generate/],
  ["another language's", listed({ ...general, variant: "wgslTiled" }), /does not generate/],
  ["one that lacks a parameter", changed({ blockK: undefined }), /does not generate/],
  ["one with a value that is gone", changed({ blockM: 7 }), /does not generate/],
  ["one for another layout", changed({ transA: "T" }), /no longer applies/],
])("%s kernel is passed over", async ([, kernel, reason]) => {
  const next = await runWith(offering(kernel, tuned));
  expect(next.kernel).toBe(tuned.name);
  expect(next.explain()).toMatch(reason);
  expect(await runWith(offering(kernel))).toMatchObject({ via: "default" });
});

test("a learnt selector's last resort gives way to the untuned choice", async () => {
  const kernels = [listed(general)];
  const selector = createSelector({ kernels, library: { kind: "fallback", kernels: [0] } });
  const thin = { m: 4096, n: 1, k: 4096 };
  const { kernel } = await createRuntime(device, { selector }).warmUp("gemm", thin);
  expect(kernel).toBe(kernelName("gemm", gemmFamily.defaults(gemm(thin), device.info)[0]));
  expect(kernel).not.toBe(kernels[0].name);
});

test("an FFT takes its tuned plan, and the planner's for any other length", async () => {
  const problem = fft({ n: 48 });
  const [untuned] = fftFamily.defaults(problem, device.info);
  const variant = fftFamily.variants.find(({ name }) => name === untuned.variant);
  const plan = variant.space(problem, device.info).parameters.plan.at(-1);
  const parameters = { ...untuned.parameters, plan };
  const kernel = {
    ...listed({ ...untuned, parameters }, "fft"),
    predicate: variant.predicate(parameters),
  };
  const rows = [{ problem, weight: 1, micros: { [kernel.name]: 1 }, winner: kernel.name }];
  const { selector } = learnSelector([
    {
      device: device.info,
      op: "fft",
      sizes: ["n"],
      exactOnly: true,
      kernels: [kernel],
      lastResorts: [],
      rows,
    },
  ]);
  const runtime = createRuntime(device, { selector });
  const signal = integers(96);
  const exact = await runtime.fft({ n: 48, input: encode("f32", signal) });
  expect(exact).toMatchObject({ via: "exact", kernel: kernel.name });
  expect(distance(exact.output, transform(signal))).toBeLessThan(1e-4);
  expect(await runtime.fft({ n: 20, input: encode("f32", signal) })).toMatchObject({
    via: "planner",
  });
});

test("a kernel that is not trusted gives way, and is asked about once", async () => {
  const trusts = vi.fn(async ({ kernel }) => kernel.name !== tuned.name);
  const runtime = createRuntime(device, { selector: offering(tuned), trusts });
  const [a, b, c] = await Promise.all([1, 2, 3].map(() => device.allocate(4 * 576)));
  const { choices } = await runtime.record([24, 23].map((k) => ["gemm", { ...sizes, k, a, b, c }]));
  expect(choices.map(({ via }) => via)).toEqual(["default", "default"]);
  expect((await runtime.warmUp("gemm", sizes)).explain()).toContain("failed its check");
  expect(trusts).toHaveBeenCalledTimes(2);
});

test("a new selector applies to calls that were made before", async () => {
  const runtime = createRuntime(device);
  const [a, b, c] = await Promise.all([1, 2, 3].map(() => device.allocate(4 * 576)));
  for (const _ of [1, 2]) expect((await runtime.gemm({ ...sizes, a, b, c })).via).toBe("default");
  runtime.useSelector(offering(tuned));
  expect((await runtime.gemm({ ...sizes, a, b, c })).kernel).toBe(tuned.name);
});

test("a known call that must wait its turn is not planned again", async () => {
  const own = await openWasmDevice();
  const [a, b, c] = await Promise.all([1, 2, 3].map(() => own.allocate(4 * 576)));
  const [runtime, run] = [createRuntime(own), vi.spyOn(own, "run")];
  await Promise.all([1, 2, 3].map(() => runtime.gemm({ ...sizes, a, b, c })));
  expect(run.mock.calls[2][0]).toBe(run.mock.calls[1][0]);
});

test("warming up runs nothing, and leaves nothing to compile or allocate", async () => {
  const own = await openWasmDevice();
  const [a, b, c] = await Promise.all([1, 2, 3].map(() => own.allocate(4 * 576)));
  const [compile, allocate, run] = ["compile", "allocate", "run"].map((of) => vi.spyOn(own, of));
  const runtime = createRuntime(own, { selector: offering(tuned) });
  await Promise.all([runtime.warmUp("gemm", sizes), runtime.warmUp("gemm", { ...sizes, a, b, c })]);
  expect(run).not.toHaveBeenCalled();
  allocate.mockClear();
  await runtime.gemm({ ...sizes, a, b, c });
  await runtime.gemm({ ...sizes, m: 9, k: 7, a, b, c });
  expect(compile).toHaveBeenCalledTimes(1);
  expect(allocate).not.toHaveBeenCalled();
});

test("disposing frees all that the runtime allocated, once its calls are done", async () => {
  const own = await openWasmDevice();
  const allocate = vi.spyOn(own, "allocate");
  const runtime = createRuntime(own);
  const calls = [runtime.matmul({ ...call, m: 2 }), runtime.matmul(call)];
  runtime.dispose();
  expect(decode("f32", (await calls[1]).c)).toEqual(multiply(sizes, a, b));
  await expect(runtime.matmul(call)).rejects.toThrow("disposed");
  expect(allocate).toHaveBeenCalled();
  for (const { value: buffer } of allocate.mock.settledResults) {
    expect(() => own.view({ buffer, offset: 0, bytes: 0 })).toThrow("disposed");
  }
});
