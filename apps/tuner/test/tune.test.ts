import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { trialsIn, tuneUntil } from "./tuning.js";

describeEachDevice(["cuda", "webgpu", "wasm"], ({ info: { backend, name, software } }) => {
  test("devices lists it", async () => {
    const { devices } = await kernelpickJson("devices");
    expect(devices).toContainEqual(expect.objectContaining({ backend, name, software }));
  });

  test("a table is tuned, its selector answers for other shapes, and bench verifies them", async () => {
    const out = scratchFolder();
    const [table, selector] = [join(out, "gemms.csv"), join(out, "selector.json")];
    writeFileSync(table, "m,n,k,type,count\n96,40,64,f32,3\n64,64,64,i8,1\n");
    const flags = ["--backend", backend, "--cache", "warm"];
    const tuning = await tuneUntil([table, ...flags], out, 3);
    expect(tuning.device.backend).toBe(backend);
    expect(tuning.trials.measured).toBeGreaterThan(1);
    expect(tuning.trials).toMatchObject({ reused: 0, failed: 0 });
    expect(tuning.problems).toMatchObject([{ key: "gemm:m=96,n=40,k=64", count: 3 }]);
    expect(tuning.problems[0].micros).toBeGreaterThan(0);
    expect(tuning.problems[0].micros).toBeLessThanOrEqual(tuning.problems[0].defaultMicros);
    expect(tuning.unsupported).toMatchObject([{ reason: expect.stringContaining("i8 into i8") }]);
    expect(readFileSync(join(out, "report.html"), "utf8")).toContain("gemm:m=96,n=40,k=64");

    const unseen = ["gemm:m=101,n=33,k=7", "gemm:m=5,n=9,k=130,transA=T,transB=T,beta=1,batch=3"];
    const { selections } = await kernelpickJson("select", selector, ...unseen);
    const { rows, tuningSeconds } = await kernelpickJson(
      "bench",
      ...unseen,
      "--selector",
      selector,
      ...flags,
    );
    expect(tuningSeconds).toBe(tuning.tuningSeconds);
    for (const [index, row] of rows.entries()) {
      expect(row.kernel).toBe(selections[index].kernel);
      expect(row.micros).toBeGreaterThan(0);
      expect(row.relativeError).toBeLessThan(1e-6);
    }

    const store = join(out, "store.db");
    const learnt = await kernelpickJson(
      "learn",
      "--store",
      store,
      "--out",
      join(out, "again.json"),
    );
    expect(learnt.kernels).toBeGreaterThan(0);
    const rerun = await kernelpickJson("tune", table, "--budget", "1ms", "--out", out, ...flags);
    expect(rerun.trials.reused).toBeGreaterThan(1);
    expect(rerun.problems[0].kernel).toBe(tuning.problems[0].kernel);
  });
});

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

  test.each([
    ['reference: { fault: "skips" }', 'left element 999 of "y" NaN or unwritten'],
    ["reference: () => ({})", 'it gave nothing for "y"'],
    ["tolerence: {}", 'twice.tune.mjs: the definition: unknown field "tolerence"'],
    ["}", "twice.tune.mjs: "],
  ])("with %s is bad input", async (change, message) => {
    const out = scratchFolder();
    const module = writeFaultyKernels(out, "wat", ["none", "skips"], change);
    const { code, stderr } = await kernelpick("tune", module, "--out", out);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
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
