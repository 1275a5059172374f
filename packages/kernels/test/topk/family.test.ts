import { verifyKernel } from "@kernelpick/autotune";
import { bindKernel, refusalOf, resolveKernel, topkFamily } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { topk } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../../test/devices.js";

/** The least that WebGPU guarantees. */
const bareWebGpu = {
  language: "wgsl",
  features: [],
  computeUnits: 16,
  subgroupMin: 0,
  limits: {
    threadsPerGroup: 256,
    sharedBytesPerGroup: 16384,
    groupsX: 65535,
    bindingBytes: 2 ** 27,
    bindings: 8,
  },
};

const h100 = {
  language: "cuda",
  features: ["clusters"],
  computeUnits: 132,
  subgroupMin: 32,
  limits: {
    threadsPerGroup: 1024,
    sharedBytesPerGroup: 232448,
    groupsX: 2 ** 31 - 1,
    bindingBytes: 2 ** 36,
    bindings: 512,
  },
};

const size = (mostBits) =>
  fc.nat(10 * mostBits).map((tenths) => Math.round(2 ** (tenths / 10)) - 1);
const problems = fc
  .record({
    rows: size(24),
    n: size(26),
    k: size(26),
    inner: fc.oneof(fc.constant(1), size(12)),
    type: fc.constantFrom("f32", "f16", "bf16"),
  })
  .map((fields) => topk({ ...fields, k: Math.min(fields.k, fields.n) }));

test.each([bareWebGpu, h100])("whatever fits $language has kernels within its limits", (device) => {
  const { limits } = device;
  const law = (problem) => {
    fc.pre(topkFamily.refusal(problem, device) === undefined);
    const choices = topkFamily.defaults(problem, device);
    expect(choices.at(-1)?.variant).toBe(`${device.language}-pages`);
    for (const choice of choices) {
      const kernel = resolveKernel(topkFamily, choice);
      expect(holds(kernel.predicate, { ...problem, device })).toBe(true);
      const { scratch, dispatches } = bindKernel(kernel, problem, device);
      const names = ["input", "values", "indices", ...scratch.map(({ name }) => name)];
      expect(names.length).toBeLessThanOrEqual(limits.bindings);
      for (const { bytes } of scratch) expect(bytes).toBeLessThanOrEqual(limits.bindingBytes);
      const buffers = Object.fromEntries(names.map((name) => [name, { offset: 0, bytes: 0 }]));
      for (const { grid, arguments: given } of dispatches(undefined, buffers)) {
        expect(grid[0] <= limits.groupsX && grid[1] <= 65535).toBe(true);
        expect(given.every(({ value = 0 }) => value === value >>> 0)).toBe(true);
      }
    }
  };
  fc.assert(fc.property(problems, law), { numRuns: 100 });
});

const typical = [
  ["insertion", { rows: 32, n: 512, k: 4, inner: 1024 }],
  ["knockout", { rows: 16384, n: 256, k: 8 }],
  ["sieve", { n: 50257, k: 50, type: "f16" }],
  ["radix", { rows: 4, n: 2 ** 20, k: 20000 }],
];

test.each(typical)("%s is the untuned choice for %j", (algorithm, fields) => {
  expect(topkFamily.defaults(topk(fields), h100)[0].variant).toBe(`cuda-${algorithm}`);
});

test.each([bareWebGpu, h100])(
  "a $language selector's fallbacks spare it the last resort",
  (device) => {
    const fallbacks = topkFamily.specimens.map((specimen) =>
      resolveKernel(topkFamily, topkFamily.defaults(specimen, device)[0]),
    );
    const law = (problem) => {
      fc.pre(problem.rows * problem.n * problem.inner <= 2 ** 22);
      const kernel = fallbacks.find(({ predicate }) => holds(predicate, { ...problem, device }));
      expect(kernel?.variant).toMatch(problem.k <= 512 ? /sieve/ : /radix/);
    };
    fc.assert(fc.property(problems, law));
  },
);

test("refusals name the cause", () => {
  expect(() => topk({ n: 5, k: 6 })).toThrow(/k=6.*n=5/);
  expect(refusalOf(topk({ n: 5, k: 1, type: "i64" }))).toMatch(/i64; use f32, f16 or bf16/);
  expect(refusalOf(topk({ n: 2 ** 31, k: 1 }))).toMatch(/int32.*2147483648/);
  expect(topkFamily.refusal(topk({ n: 2 ** 26, k: 1 }), bareWebGpu)).toMatch(
    /268435456.*134217728/,
  );
});

describeCudaCompiler((compiler) => {
  const cases = [
    // This one needs the deepest stack of the compiler.
    ["insertion", { rows: 2 ** 16, n: 24, k: 16, inner: 64, type: "bf16" }],
    ...typical.slice(1),
    ["pages", { n: 9, k: 9 }],
  ];
  test.each(cases)("%s compiles", async (algorithm, fields) => {
    const choices = topkFamily.defaults(topk(fields), h100);
    const choice = choices.find(({ variant }) => variant.endsWith(algorithm));
    // An older card takes the other branch of what depends on the architecture.
    const architecture = algorithm === "knockout" || algorithm === "pages" ? "sm_75" : "sm_90";
    const cubin = await compiler.compile(resolveKernel(topkFamily, choice).source, architecture);
    expect(cubin.length).toBeGreaterThan(0);
  });
});

describeEachDevice(["wasm"], (device) => {
  const magnitude = "(i32.and (local.get $bits) (i32.const 2147483647))";
  test.each([
    ["ties", "(i32.const -1)", "(i32.const 0)"],
    ["NaNs", "(i32.const 2139095041)", "(local.get $magnitude)"],
    [
      "subnormals",
      magnitude,
      `(select ${magnitude} (i32.const 0) (i32.and (local.get $bits) (i32.const 0x7f800000)))`,
    ],
  ])("the checks catch a fault that only %s show", async (kind, right, wrong) => {
    const problem = topk({ n: 1000, k: 5 });
    const kernel = resolveKernel(topkFamily, topkFamily.defaults(problem, device.info)[0]);
    const faulty = { ...kernel, source: kernel.source.replaceAll(right, wrong) };
    const { fault } = await verifyKernel(device, { family: topkFamily, problem, kernel: faulty });
    expect(fault).toMatch(`on ${kind},`);
  });
});
