import { expect, test } from "vitest";
import { kernelpick, scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { testTuning } from "./tune-on-device.js";

describeEachDevice(["wasm"], testTuning);

test.each([
  ['reference: { fault: "skips" }', 'left element 999 of "y" NaN or unwritten'],
  ["reference: () => ({})", 'it gave nothing for "y"'],
  ["tolerence: {}", 'twice.tune.mjs: the definition: unknown field "tolerence"'],
  ["}", "twice.tune.mjs: "],
])("a kernel with %s is bad input", async (change, message) => {
  const out = scratchFolder();
  const module = writeFaultyKernels(out, "wat", ["none", "skips"], change);
  const { code, stderr } = await kernelpick("tune", module, "--out", out);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  [["gemm:m=-1,n=2,k=2"], "-1"],
  [["missing.csv"], "missing.csv is neither a file nor a problem"],
  [["gemm:m=2,n=2,k=2", "--budget", "soon"], "Expected a duration"],
  [["gemm:m=2,n=2,k=2", "--budget", "0"], "Expected a duration"],
  [["gemm:m=2,n=2,k=2", "--backend", "metal"], "Allowed choices are"],
  [["gemm:m=2,n=2,k=2,type=i8"], "no kernel multiplies i8"],
])("tune %j is bad input", async (words, message) => {
  const { code, stdout, stderr } = await kernelpick("tune", ...words, "--out", scratchFolder());
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});
