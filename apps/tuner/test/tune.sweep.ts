import { execSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { testTuning } from "./tune-on-device.js";
import { trialsIn, tuneUntil } from "./tuning.js";

describeEachDevice(["cuda", "webgpu"], testTuning);

test("a folder keeps its earlier answers, and the headline says what it covers", async () => {
  const out = scratchFolder();
  const flags = ["--backend", "wasm", "--cache", "warm"];
  await kernelpickJson("tune", "fft:n=8,batch=4", "--budget", "10m", "--out", out, ...flags);
  const gemms = ["gemm:m=8,n=8,k=8", "gemm:m=24,n=8,k=8,type=c64"];
  const { measuredShare } = await tuneUntil(
    [...gemms, ...flags],
    out,
    (await trialsIn(out)).length + 3,
  );
  expect(measuredShare).toBeCloseTo(1 / 13);

  const asked = ["gemm:m=9,n=8,k=8", "fft:n=8,batch=4", "fft:n=8,batch=6", "fft:n=16,batch=4"];
  const { selections } = await kernelpickJson("select", join(out, "selector.json"), ...asked);
  expect(selections.map(({ via }) => via)).toEqual(["tree", "exact", "nearest", "planner"]);
});

describe("a kernel of the user's own", () => {
  test("may take a trusted configuration as its reference", async () => {
    const out = scratchFolder();
    const module = writeFaultyKernels(out, "wat", ["errs", "none"], 'reference: { fault: "none" }');
    const { problems, failures } = await kernelpickJson(
      "tune",
      module,
      "--out",
      out,
      "--cache",
      "warm",
    );
    expect(problems[0].kernel).toBe("twice.wat:fault=none");
    expect(failures).toMatchObject([{ cause: "wrong-result" }]);
  });

  test("ends with its best configurations, and a next command that can be pasted", async () => {
    const out = join(scratchFolder(), "it's here");
    const module = writeFaultyKernels(scratchFolder(), "wat", ["errs", "none"]);
    const words = ["--out", out, "--cache", "warm", "--vendor"];
    const { stdout, stderr } = await kernelpick("tune", module, ...words);
    expect(stdout).toMatch(/^twice:n=\d+ .* twice.wat:fault=none$/m);
    expect(stdout).toMatch(
      /best configurations for twice:.*\n.*\n.* 100% +twice.wat:fault=none\n$/,
    );
    expect(stderr).toContain("--vendor has no effect on wasm");
    const [, next] = stderr.match(/^ {2}kernelpick (select .*)$/m);
    const pasted = execSync(`"${process.execPath}" "${commandPath}" ${next}`, { encoding: "utf8" });
    expect(pasted).toContain("→ twice.wat:fault=none, via exact");
  });

  test("is tuned for other sizes when they are given, and says which it cannot take", async () => {
    const out = scratchFolder();
    const module = writeFaultyKernels(out, "wat", ["none"], 'constraints: ["n % 2 == 0"]');
    const tuning = await kernelpickJson(
      "tune",
      module,
      "twice:n=64|65",
      "--out",
      out,
      "--cache",
      "warm",
    );
    expect(tuning.problems).toMatchObject([{ key: "twice:n=64", status: "tuned" }]);
    expect(tuning.unsupported).toEqual([
      { key: "twice:n=65", reason: 'no configuration is left by "n % 2 == 0"' },
    ]);
  });
});
