import { type ChildProcess, execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { selectorForAll } from "../src/tune/tune-pools.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { patiently, startTuning, trialsIn, tuneUntil } from "./tuning.js";

const wasm = ["--backend", "wasm"];
const gemms = ["gemm:m=48|64,n=40,k=32", ...wasm];

function workerOf({ pid }: ChildProcess) {
  return Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim());
}

function isRunning(pid: number) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describeEachDevice(["cuda", "webgpu", "wasm"], ({ info: { backend, language, software } }) => {
  test("bad kernels are recorded with their reasons and not tried again, and the good one wins", async () => {
    const expected = {
      errs: ["wrong-result", /1000 elements of "y" are wrong/],
      skips: ["wrong-result", /element 999 is NaN or unwritten/],
      overruns: ["wrong-result", /it wrote outside "y"/],
      garbled: ["compile-failed", /nonsense|expected/],
      // WGSL cannot trap. A real GPU's watchdog would end its endless loop, and the desktop with it.
      ...(language !== "wgsl" && { traps: ["crashed", /unreachable|illegal memory/] }),
      ...((language !== "wgsl" || software) && { hangs: ["timed-out", /still running after/] }),
    };
    const out = scratchFolder();
    const module = writeFaultyKernels(out, language, [...Object.keys(expected), "none"]);
    const words = [
      "tune",
      module,
      "--backend",
      backend,
      "--budget",
      software ? "100s" : "40s",
      "--cache",
      "warm",
      "--out",
      out,
    ];
    const { problems, trials } = await kernelpickJson(...words);
    expect(problems).toMatchObject([
      { kernel: `twice.${language}:fault=none`, defaultMicros: null },
    ]);
    const own = (await trialsIn(out)).filter(({ problem }) => problem === "twice:n=1000");
    for (const [fault, [status, reason]] of Object.entries(expected)) {
      const outcomes = own.filter(({ kernel }) => kernel.parameters.fault === fault);
      expect(outcomes).toMatchObject([
        { outcome: { status, reason: expect.stringMatching(reason) } },
      ]);
    }
    expect(trials.failed).toBeGreaterThanOrEqual(Object.keys(expected).length);

    await kernelpickJson(...words);
    const again = (await trialsIn(out)).filter(({ problem }) => problem === "twice:n=1000");
    expect(again.slice(own.length).map(({ kernel }) => kernel.parameters.fault)).toEqual(["none"]);
  });
});

test("a run that timed nothing keeps its untuned selector, unless what it tried failed", () => {
  const selector = { kernels: [] };
  const after = (...statuses) => {
    const problems = statuses.map((status) => ({ status, micros: null }));
    return selectorForAll([{ tuning: { problems, selector }, trials: [] }], {});
  };
  expect(after("predicted", "predicted")).toBe(selector);
  expect(after("failed", "predicted")).toBeNull();
});

test("when no kernel passes, the job fails and writes no selector", async () => {
  const out = scratchFolder();
  const { code, stderr } = await kernelpick(
    "tune",
    writeFaultyKernels(out, "wat", ["errs"]),
    "--out",
    out,
  );
  expect([code, existsSync(join(out, "selector.json"))]).toEqual([1, false]);
  expect(stderr).toContain("no kernel passed verification");
});

test("when no kernel passes any more, the folder's earlier selector is kept, with a warning", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, "selector.json"), "{}");
  const { stderr } = await kernelpick(
    "tune",
    writeFaultyKernels(out, "wat", ["errs"]),
    "--out",
    out,
  );
  expect(stderr).toContain("selector.json is an earlier run's");
  expect(readFileSync(join(out, "selector.json"), "utf8")).toBe("{}");
});

test("Ctrl-C finishes the outputs with the best so far, marked partial", async () => {
  const out = scratchFolder();
  const { partial, problems } = await tuneUntil(gemms, out, 4);
  expect(partial).toBe(true);
  expect(problems.some(({ micros }: { micros: number }) => micros > 0)).toBe(true);
  expect(JSON.parse(readFileSync(join(out, "selector.json"), "utf8")).partial).toBe(true);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain("gemm:m=48,n=40,k=32");
});

test("after SIGKILL, a rerun has every finished trial", async () => {
  const out = scratchFolder();
  const { child, exit } = await startTuning(gemms, out, 6);
  child.kill("SIGKILL");
  await exit;
  const kept = (await trialsIn(out)).length;
  const rerun = await kernelpickJson("tune", ...gemms, "--budget", "1ms", "--out", out);
  expect(rerun.trials.reused).toBe(kept);
});

const hasProc = existsSync(`/proc/${process.pid}/task/${process.pid}/children`);

test.skipIf(!hasProc)("a worker that hangs does not outlive its parent", async () => {
  const out = scratchFolder();
  const { child } = await startTuning(
    [writeFaultyKernels(out, "wat", ["errs", "hangs"]), ...wasm],
    out,
    1,
  );
  const worker = workerOf(child);
  expect(isRunning(worker)).toBe(true);
  child.kill("SIGKILL");
  await vi.waitUntil(() => !isRunning(worker), patiently);
});

test.skipIf(!hasProc)("a run goes on when its worker is killed", async () => {
  const out = scratchFolder();
  const { child, output } = await startTuning(gemms, out, 3);
  process.kill(workerOf(child), "SIGKILL");
  const before = (await trialsIn(out)).length;
  await vi.waitUntil(async () => (await trialsIn(out)).length >= before + 3, patiently);
  child.kill("SIGINT");
  // The kernel that happened to be running is not blamed.
  expect(JSON.parse(await output).failures).toEqual([]);
});

test("a full disk gets a clear error, and leaves the earlier outputs and trials whole", async () => {
  const out = scratchFolder();
  const module = writeFaultyKernels(out, "wat", ["none"]);
  await kernelpickJson("tune", module, "--out", out, "--cache", "warm");
  const [selector, trials] = [readFileSync(join(out, "selector.json")), await trialsIn(out)];
  const limited = `trap '' XFSZ; ulimit -f 100; "$@" 2>&1; echo "exit $?"`;
  const words = [process.execPath, commandPath, "tune", ...gemms, "--out", out];
  const said = execFileSync("bash", ["-c", limited, "bash", ...words], { encoding: "utf8" });
  expect(said).toMatch(/kernelpick: .*store\.db.*\nexit 1\n$/);
  expect(readFileSync(join(out, "selector.json"))).toEqual(selector);
  expect((await trialsIn(out)).slice(0, trials.length)).toEqual(trials);
});
