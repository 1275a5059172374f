import { builtInFamilies } from "@kernelpick/kernels";
import { parseProblem } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { released } from "./fixture.js";

const devices = Object.values(released("devices.json"));
const products = released("keys.json").filter(({ problem }) => problem.op === "gemm");
const family = builtInFamilies.find(({ name }) => name === "gemm");

/** The release multiplied no 8-bit factors, and 4-bit weights on WebGPU alone. */
const servedOn = ({ type, blockSize }) =>
  devices.filter(({ backend }) => !type.endsWith("8") && (blockSize === 0 || backend === "webgpu"));

// A program may have saved such an object, or spelt it out, without the fields added since.
test.each(products)("the released object of $text is served as its key is", (sample) => {
  const answers = (problem) => ({
    choices: servedOn(problem).map(
      (device) => family.refusal(problem, device) ?? family.defaults(problem, device, 1)[0],
    ),
    operands: family.refusal(problem) ?? family.operands(problem),
    axes: family.parallelAxes(problem).map(({ extent }) => extent),
  });
  expect(answers(sample.problem)).toEqual(answers(parseProblem(sample.text)));
});

test("such an object has the checks of its key", () => {
  const { scales: _, weightLayout: __, ...problem } = parseProblem("gemm:m=9,n=5,k=7");
  expect(family.checks(problem, 1)).toEqual(family.checks(parseProblem("gemm:m=9,n=5,k=7"), 1));
});
