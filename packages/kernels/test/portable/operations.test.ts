import { builtInFamilies, type Family, resolveKernel } from "@kernelpick/kernels";
import { builtInSchemas } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../../test/devices.js";
import { hopper, turing } from "../gemm-cuda-cases.js";
import { suites, testOperations } from "./on-device.js";
import { expectAllCorrect, isSweep } from "./support.js";

describeEachDevice(["wasm", "cuda"], testOperations);

describeCudaCompiler((compiler) => {
  test.each(suites)(
    "$family.name compiles",
    async ({ family, problems }) => {
      for (const [at, problem] of problems.slice(0, isSweep ? 24 : 2).entries()) {
        const card = at % 2 ? turing : hopper;
        const [choice] = family.defaults(problem, card);
        const { source, launches } = resolveKernel(family, choice as never);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    },
    120_000,
  );
});

describeEachDevice(["webgpu"], (device) => {
  /** With a grid so narrow that these small problems are folded onto its second axis. */
  const limits = { ...device.info.limits, groupsX: 3, threadsPerGroup: 128, bindings: 8 };
  const narrow = new Proxy(device, {
    get(target, name) {
      const member = name === "info" ? { ...target.info, limits } : Reflect.get(target, name);
      return typeof member === "function" ? member.bind(target) : member;
    },
  });

  test.each([
    "elementwise:formula=clip(clip(a;b;c);clip(d;e;f);g),n0=2052,a0=1,c0=1,e0=1,g0=1",
    "reduce:rows=7,n=4096,kind=argMax",
  ])("%s runs within the least limits", (text) => {
    const problem = builtInSchemas.parse(text);
    const family = builtInFamilies.find(({ name }) => name === problem.op) as Family;
    return expectAllCorrect(narrow, family, problem);
  });
});
