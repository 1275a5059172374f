import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatSelector } from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../../test/command.js";
import { released } from "../../../../test/compatibility/fixture.js";
import { recordedProblems } from "../../src/try/recorded-problems.js";
import { operatorsOf, verdictOn } from "../../src/try/results.js";
import { servedRows } from "../../src/try/served-rows.js";
import { selectorFor } from "../torch/selector.js";
import { tryIn } from "./trying.js";

const node = (script: string) => ["--", process.execPath, "-e", script, "--"];

test("the program gets its own options and input, and its exit status is passed on", () => {
  const script = "console.log(process.argv.slice(1), fs.readFileSync(0, 'utf8')); process.exit(7)";
  const words = [...node(script), "--json", "a b", "--version", "$HOME"];
  const { status, stdout, stderr } = tryIn(scratchFolder(), words, { input: "typed" });
  expect(stderr).toMatch(/^This runs your program up to 6 times.*ended with status 7\n$/s);
  expect(stdout).toBe("[ '--json', 'a b', '--version', '$HOME' ] typed\n");
  expect(status).toBe(7);
});

test("a program that a signal ends gives the status that a shell would", () => {
  expect(tryIn(scratchFolder(), node("process.kill(process.pid, 'SIGKILL')")).status).toBe(137);
});

test("a program without PyTorch runs once, and its output stays out of the JSON", () => {
  const words = ["--json", ...node("console.log('hello')")];
  const { status, stdout, stderr } = tryIn(scratchFolder(), words);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "no PyTorch", package: null });
  expect(stderr.match(/hello/g)).toHaveLength(1);
  expect(status).toBe(0);
});

test.each([
  [["--", "no-such-program"], "cannot run no-such-program: there is no such program"],
  [["--", fileURLToPath(import.meta.url)], "it is not executable"],
  [["python", "main.py", "--json"], "put -- before the program"],
  [["--runs", "1", "--", "python"], "Expected 2 or more"],
  [["--selector", "absent.json", "--", "python"], "absent.json"],
])("try %j is refused", (words, message) => {
  const { status, stderr } = tryIn(scratchFolder(), words);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

describe("with a program that leaves the probe's notes itself", () => {
  /** `script` sees whether it has the kernels as `tuned`, and the number of its run as `run`. */
  function tryScript(line: object, script: string) {
    const cwd = scratchFolder();
    const selector = selectorFor(["gemm:m=8,n=8,k=8"], released("devices.json").hopper);
    writeFileSync(join(cwd, "selector.json"), formatSelector(selector));
    const note = { operator: "mm", problem: "gemm:m=8,n=8,k=8", calls: 500, ...line };
    const opening = `const { task, notes } = JSON.parse(process.env.KERNELPICK_TRY);
      const tuned = task === "serve";
      if (tuned) fs.writeFileSync(notes + "/1", JSON.stringify(${JSON.stringify(note)}) + '\\n{"cut sho');
      fs.appendFileSync("runs", (tuned ? "with " : "without ") + fs.readFileSync(0));
      const run = fs.readFileSync("runs", "utf8").split("\\n").length - 1;`;
    const words = ["--selector", "selector.json", ...node(opening + script)];
    const result = tryIn(cwd, words, { input: "input\n" });
    return { ...result, cwd, runs: readFileSync(join(cwd, "runs"), "utf8").trim().split("\n") };
  }
  const served = { served: true, reason: "by cuda-direct", micros: 4, pytorch_micros: 10 };

  test("the sides take turns on the same input, and only the first run is heard", () => {
    const { status, stdout, runs, cwd } = tryScript(served, "console.log('run', run)");
    expect(runs).toEqual(["with", "without", "with", "without", "with"].map((s) => `${s} input`));
    expect(stdout.match(/^run \d/gm)).toEqual(["run 1"]);
    expect(stdout).toMatch(/500 +10\.0 +4\.00 +2\.50× +mm +m=8 n=8 k=8/);
    expect(stdout).toMatch(/500 served calls, on the GPU +5\.0 ms +2\.0 ms +2\.50×/);
    expect(stdout).toMatch(/the whole run( +[\d.]+ ± [\d.]+ s){2}/);
    const logOf = (side) => readFileSync(join(cwd, `kernelpick-out/${side}.log`), "utf8");
    expect(["before", "after"].map(logOf)).toEqual(["run 4\n", "run 5\n"]);
    expect(status).toBe(0);
  });

  test("the time from the model's first call spans all processes", () => {
    const script = `const note = (file, ...marks) =>
        fs.writeFileSync(notes + file, marks.map((mark) => JSON.stringify(mark) + "\\n").join(""));
      note("/2", { started: 100 }, { ended: 101 });
      note("/3", { started: 100.5 }, { ended: tuned ? 102 : 103 });`;
    const { stdout } = tryScript(served, script);
    expect(stdout).toMatch(/first call +3\.00 ± 0\.00 s +2\.00 ± 0\.00 s +1\.50×/);
  });

  test("nothing is timed when nothing is served, and the reasons are given", () => {
    const { stdout, runs } = tryScript({ served: false, reason: "PyTorch's kernel is faster" }, "");
    expect(stdout).toMatch(/500 +PyTorch's kernel is faster\n\nThere is no gain: every call was/);
    expect(runs).toHaveLength(1);
  });

  test("a failure in a quiet run is shown, with the side that it was on", () => {
    const script = "if (run === 3) { console.error('out of memory'); process.exit(9) }";
    const { status, stderr } = tryScript(served, script);
    expect(stderr).toContain("ended with status 9 with the tuned kernels\n  out of memory");
    expect(status).toBe(9);
  });
});

test.each([
  [[10, 10.2], [9, 9.1], "faster"],
  [[10, 10.2], [11, 11.1], "slower"],
  [[10, 12], [9.5, 9.6], "no gain"],
  [[10, 10], [9.95, 9.95], "no gain"],
])("runs of %j s before and %j s after are judged %s", (before, after, verdict) => {
  expect(verdictOn(before, after)).toBe(verdict);
});

test("the calls of all processes add up, and what saves the most comes first", () => {
  const line = { operator: "mm", served: true, reason: "", micros: 4, pytorch_micros: 5 };
  const [often, seldom] = [
    { ...line, problem: "often", calls: 10 },
    { ...line, problem: "seldom", calls: 1, pytorch_micros: 40 },
  ];
  expect(operatorsOf([often, seldom, often])).toMatchObject([
    { problem: "seldom", calls: 1, peerMicros: 40 },
    { problem: "often", calls: 20 },
  ]);
});

test("the table gives sizes alone, and a growing cache takes one line of it", () => {
  const growing = Array.from({ length: 9 }, (_, step) => ({
    operator: "sdpa",
    problem: `attention:heads=8,queries=1,keys=${95 + step},headSize=64,causal=true,type=bf16`,
    calls: 2,
    ...(step < 8 ? { micros: 4 + (step % 2), peerMicros: 10 } : { micros: null, peerMicros: null }),
  }));
  const once = { calls: 1, micros: 1, peerMicros: 2 };
  const others = ["gemm:m=8,n=4,k=2,transA=T,type=f32", "and further problems"];
  expect(
    servedRows([...others.map((problem) => ({ operator: "mm", problem, ...once })), ...growing]),
  ).toEqual([
    {
      operator: "sdpa",
      problem: "heads=8 queries=1 keys=95..103 headSize=64 bf16",
      ...{ calls: 18, micros: 4.5, peerMicros: 10 },
    },
    { operator: "mm", problem: "m=8 n=4 k=2", ...once },
    { operator: "mm", problem: "and further problems", ...once },
  ]);
});

test("each process's last count stands, and a growing cache leaves a problem for each doubling", () => {
  const counts = [1, 2, 3].map((calls) => ({ problem: "gemm:m=8,n=8,k=8", calls }));
  const growing = Array.from({ length: 224 }, (_, step) => ({
    problem: `attention:heads=8,keys=${33 + step},type=bf16`,
    calls: 2,
  }));
  expect(recordedProblems([counts, [...counts.slice(0, 2), ...growing]])).toEqual([
    { problem: "gemm:m=8,n=8,k=8", calls: 5 },
    ...[64, 128, 256].map((keys) => ({
      problem: `attention:heads=8,keys=${keys},type=bf16`,
      calls: keys,
    })),
  ]);
});

test("prompts of many lengths are merged, but layers of similar widths are not", () => {
  const products = Array.from({ length: 30 }, (_, step) =>
    [5632, 8192].map((m) => ({ problem: `gemm:m=${m},n=${33 + step},k=2048`, calls: 1 })),
  );
  expect(recordedProblems([products.flat()])).toEqual([
    { problem: "gemm:m=5632,n=62,k=2048", calls: 30 },
    { problem: "gemm:m=8192,n=62,k=2048", calls: 30 },
  ]);
});
