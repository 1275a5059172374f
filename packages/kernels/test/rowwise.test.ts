import { verifyKernel } from "@kernelpick/autotune";
import { normFamily, resolveKernel, softmaxFamily } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../test/devices.js";
import { ampere, hopper, turing } from "./gemm-cuda-cases.js";
import { testRowFamily } from "./rowwise-on-device.js";

const families = [softmaxFamily, normFamily];

describe.each(families)("$name", (family) => {
  describeEachDevice(["wasm", "cuda"], (device) => testRowFamily(device, family));

  describeCudaCompiler((compiler) => {
    test.for([turing, ampere, hopper])("the kernels compile for $name", async (card) => {
      const problem = family.schema.change(family.specimens.at(-1), { rows: 4, n: 4096 });
      const choices = [problem, family.schema.change(problem, { n: 128_256 })].flatMap((each) =>
        family.defaults(each, card).slice(0, 1),
      );
      for (const choice of choices) {
        const { source, launches } = resolveKernel(family, choice);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    });
  });

  test("a row may fill its team's registers exactly", () => {
    const [untuned] = family.defaults(family.schema.make({ rows: 65_536, n: 1024 }), hopper);
    const { team, loads, vector } = untuned.parameters;
    expect(team * loads * vector).toBe(1024);
  });

  test("the last resort takes every size", () => {
    for (const specimen of family.specimens) {
      const { predicate } = resolveKernel(
        family,
        family.defaults(family.schema.change(specimen, { n: 4096 }), hopper).at(-1),
      );
      for (const n of [1, 7, 2 ** 24 + 1]) {
        expect(holds(predicate, { ...specimen, n, device: hopper })).toBe(true);
      }
    }
  });
});

describeEachDevice(["webgpu"], (device) => {
  /** What verification says of a kernel whose source has been spoilt. */
  async function faultOf(family, fields, spoil) {
    const problem = family.schema.make(fields);
    const kernel = resolveKernel(family, family.defaults(problem, device.info).at(-1));
    const spoilt = { ...kernel, ...spoil(kernel) };
    expect(spoilt).not.toEqual(kernel);
    return (await verifyKernel(device, { family, problem, kernel: spoilt })).fault;
  }

  test.for(families)("the checks of $name notice a last tile that is left out", async (family) => {
    const dropLast = ({ source }) => ({
      source: source.replaceAll(/(other\w* < problem\.tiles)/g, "$1 - 1"),
    });
    const fields = { n: 64 * 1024 + 1, type: "bf16" };
    expect(await faultOf(family, fields, dropLast)).toMatch(/wrong/);
  });

  test("the checks notice a missing epsilon", async () => {
    const omit = ({ source }) => ({ source: source.replace("problem.epsilon", "0.0") });
    expect(await faultOf(normFamily, { n: 64, type: "bf16" }, omit)).toMatch(/near epsilon/);
  });
});

test("a sum needs a residual", () => {
  expect(() => normFamily.schema.make({ n: 8, sum: true })).toThrow("needs residual=true");
});
