import { elementwiseSchema } from "@kernelpick/problem-key";
import { test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../../test/devices.js";
import { functions } from "../../src/operations/elementwise/functions.js";
import { elementwiseKernels } from "../../src/operations/elementwise/kernels.js";
import { referenceElementwise } from "../../src/operations/elementwise/reference.js";
import { expectAllCorrect, isSweep, onInputs } from "./support.js";

const special = [Number.NaN, Infinity, -Infinity, 0, 1, -1, 2, -3, 0.5, -2.5, 1.5, 10];
const spread = Array.from({ length: 400 }, (_, at) => (at % 2 ? -1 : 1) * 1.055 ** (at - 320));
const large = [100, -100, 1000.5, -54321, 1e-30, 65519, 65520, 3e-8];
const floats = [...special, ...spread, ...large].map(Math.fround);
const wholes = [0, 1, -1, 2, -2, 3, 7, -8];

const binary = "add sub mul div mod fmod pow min max elu eq lt le gt ge and or xor".split(" ");
const unary = Object.keys(functions).filter((name) => ![...binary, "clip", "where"].includes(name));

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  /** Tries the formula on every pair of values. */
  function expectRight(formula: string, type: string, a: number[], b = [0], exactly = false) {
    const types = { aType: type, bType: type, yType: type };
    const sizes = { rank: 2, n0: a.length, n1: b.length, a0: 1, b1: 1 };
    const problem = elementwiseSchema.make({ formula, ...types, ...sizes });
    const reference = (subject: never, inputs: never) => {
      const outcome = referenceElementwise(subject, inputs);
      return exactly ? { ...outcome, tolerance: undefined } : outcome;
    };
    const family = onInputs(elementwiseKernels as never, reference as never, { a, b });
    if (isSweep) return expectAllCorrect(device, family, problem);
    return expectCorrect(
      device,
      family,
      family.defaults(problem, device.info)[0] as never,
      problem,
    );
  }

  test.each(unary)("%s is accurate, and right for NaN and infinities", (name) =>
    expectRight(`${name}(a)`, "f32", floats),
  );

  test.each(binary)("%s is right for every pair of special floats", (name) =>
    expectRight(`${name}(a;b)`, "f32", special, special),
  );

  test.each(["div", "mod", "fmod", "pow"])("%s of integers never traps", (name) =>
    expectRight(`${name}(a;b)`, "i32", wholes, wholes),
  );

  test("the least integer over -1 does not trap", () =>
    expectRight("div(a;b)", "i32", [-(2 ** 31), 0, 1, 2], [-1]));

  test.each(["f16(a)", "bf16(a)", "pow(a;2)"])("%s rounds to the nearest", (formula) =>
    expectRight(formula, "f32", [...floats, 2049, 2051, 257, 259], [0], true),
  );

  test("a formula of literals alone may overflow", () =>
    expectRight("where(isNan(sqrt(-1));div(1.5;0);a)", "f32", special));

  if (device.info.language !== "wgsl") {
    test("64-bit integers keep their high bits", () =>
      expectRight("add(mul(a;b);4294967296)", "i64", [2 ** 40, -(2 ** 33), 5, 0], [3, -1024]));
  }
});
