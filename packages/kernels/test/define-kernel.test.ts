import { verifyKernel } from "@kernelpick/autotune";
import {
  defineKernel,
  type Family,
  type KernelDefinition,
  resolveKernel,
} from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { makeProblem } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import softmax from "../../../examples/softmax.tune.mjs";
import stencil from "../../../examples/stencil.tune.mjs";
import { describeCudaCompiler, describeEachDevice, expectCorrect } from "../../../test/devices.js";

/** Adds 120 ones into each cell, in place. */
const accumulate: KernelDefinition = {
  name: "accumulate",
  language: "wgsl",
  source: `
    @group(0) @binding(0) var<storage, read_write> cells: array<Cell>;
    @compute @workgroup_size(threads) fn accumulate(@builtin(global_invocation_id) id: vec3u) {
      for (var step = 0; step < 120 && id.x < arrayLength(&cells); step++) { cells[id.x] += 1; }
    }`,
  parameters: { threads: [8, 64], Cell: ["i32"] },
  constraints: ["n >= threads", "Cell != 'threads'"],
  default: { threads: 64, Cell: "i32" },
  sizes: ["n"],
  problems: [{ n: 100, count: 5 }],
  buffers: { cells: { type: "i32", length: "n", access: "read-write", fill: (index) => index } },
  launch: { grid: ["ceil(n / threads)"] },
  reference: ({ cells = [] }) => ({ cells: cells.map((value) => value + 120) }),
};

const choiceOf = ({ variants }: Family, parameters: Record<string, number | string>) => ({
  variant: variants[0]?.name ?? "",
  parameters,
});

test("constraints on the sizes become the kernel's predicate, with the parameters filled in", () => {
  const family = defineKernel(accumulate);
  const { predicate } = resolveKernel(family, choiceOf(family, accumulate.default as never));
  expect([63, 64].map((n) => holds(predicate, { n }))).toEqual([false, true]);
  expect(family.problems).toEqual([{ problem: { op: "accumulate", n: 100 }, count: 5 }]);
});

test.each<[object, string]>([
  [{ name: "gemm" }, 'name: "gemm" is built in'],
  [{ language: "glsl" }, "language: glsl is not one of wgsl, cuda, wat"],
  [
    { parameters: { threads: [], Cell: ["i32"] } },
    "parameters.threads: expected a list of one or more",
  ],
  [{ parameters: { "a\nb": [1] } }, "cannot be a name"],
  [{ constraints: ["thread > 1"] }, 'unknown name "thread" in "thread > 1"'],
  [{ constraints: ["threads > 1", "threads > 99"] }, 'no configuration is left by "threads > 99"'],
  [{ constraints: ["threads < 9"] }, 'default: it breaks the constraint "threads < 9"'],
  [{ default: { threads: 32, Cell: "i32" } }, "default.threads: 32 is not one of 8, 64"],
  [{ problems: [{ m: 1 }] }, 'problems[0]: unknown field "m"'],
  [{ buffers: { cells: { length: "n" } } }, "nothing can be checked"],
  [{ scalars: { n: "f64" } }, "scalars.n: f64 is not one of i32, u32, f32"],
  [{ launch: undefined }, "launch: expected an object"],
  [{ tolerance: 1e-5 }, "tolerance: expected an object"],
])("%j is refused", (change, message) => {
  expect(() => defineKernel({ ...accumulate, ...change })).toThrow(message);
});

describeEachDevice(["webgpu"], (device) => {
  test("a buffer that is updated in place is restored before each check", async () => {
    const once = defineKernel(accumulate);
    const family: Family = {
      ...once,
      checks: async (problem) => [
        ...(await once.checks(problem, 1)),
        ...(await once.checks(problem, 2)),
      ],
    };
    const problem = makeProblem("accumulate", { n: 100 });
    expect(
      await expectCorrect(device, family, choiceOf(family, { threads: 64, Cell: "i32" }), problem),
    ).toBe(0);
  });

  test("where the default does not apply, the first configuration that does stands in", () => {
    const [untuned] = defineKernel(accumulate).defaults(
      makeProblem("accumulate", { n: 9 }),
      device.info,
    );
    expect(untuned?.parameters.threads).toBe(8);
  });

  test("the softmax example is right on ragged sizes, and is seen to be wrong when altered", async () => {
    const problem = makeProblem("softmax", { rows: 7, columns: 45 });
    await expectCorrect(device, softmax, choiceOf(softmax, { lanes: 256, height: 1 }), problem);
    const choice = choiceOf(softmax, { lanes: 8, height: 4 });
    await expectCorrect(device, softmax, choice, problem);
    const kernel = resolveKernel(softmax, choice);
    const altered = { ...kernel, source: kernel.source.replace("half > 0", "half > 1") };
    expect(
      (await verifyKernel(device, { family: softmax, problem, kernel: altered })).fault,
    ).toMatch(/wrong/);
  });
});

const strips = choiceOf(stencil, { blockX: 32, blockY: 2, strip: 8 });

describeCudaCompiler((compiler) => {
  test("the stencil example compiles", async () => {
    const cubin = await compiler.compile(resolveKernel(stencil, strips).source, "sm_80");
    expect(cubin.length).toBeGreaterThan(0);
  });
});

describeEachDevice(["cuda"], (device) => {
  test("the stencil example agrees with its trusted configuration", async () => {
    await expectCorrect(device, stencil, strips, makeProblem("stencil", { width: 77, height: 45 }));
  });
});
