import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";

const table = "tile,status,time_ms\n8,ok,4\n16,runtime_failed,\n32,ok,1\n64,ok,2\n";

const results = JSON.stringify({
  results: [8, 16, 32].map((tile) => ({
    configuration: { tile },
    times: { runtimes: [tile] },
    invalidity: "correct",
    correctness: 1,
  })),
});

function file(contents) {
  const path = join(scratchFolder(), "input");
  writeFileSync(path, contents);
  return path;
}

test("replay lists the rows that each run tried, starting from a prior", async () => {
  const { runs } = await kernelpickJson(
    "replay",
    file(gzipSync(table)),
    "--budget",
    "2",
    "--seed",
    "3",
    "--runs",
    "2",
    "--prior",
    file(results),
  );
  expect(runs).toMatchObject(
    [3, 4].map((seed) => ({ seed, visited: [0, 1], fractionOfOptimum: 0.25 })),
  );
});

test("replay prints the best configuration of a T1 space", async () => {
  const space = {
    ConfigurationSpace: { TuningParameters: [{ Name: "tile", Type: "int", Values: "[8, 64]" }] },
  };
  const { stdout } = await kernelpick(
    "replay",
    file(table),
    "--budget",
    "9",
    "--space",
    file(JSON.stringify(space)),
  );
  expect(stdout).toMatch(/0 +2 +1\.000 +2000\.0 +tile=64/);
});

test.each([
  [table, ["--budget", "0"], "1 or more"],
  [table, ["--budget", "5", "--strategy", "magic"], "default, descent, random, exhaustive"],
  [table, ["--budget", "5", "--prior", "absent.csv"], "cannot read absent.csv"],
  [table.replace("ok,4", "ok,four"), ["--budget", "5"], 'row 0: time_ms is "four"'],
])("replay refuses bad input %#", async (contents, words, message) => {
  expect(await kernelpick("replay", file(contents), ...words)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("cache import takes another tuner's results once, under the names given", async () => {
  const store = ["--store", join(scratchFolder(), "store.db")];
  const names = ["--device", "Card", "--problem", "stencil:n=64"];
  expect(await kernelpickJson("cache", "import", file(results), ...names, ...store)).toMatchObject({
    added: 3,
  });
  expect(
    await kernelpickJson("cache", "import", file(gzipSync(results)), ...names, ...store),
  ).toEqual({ added: 0, known: 3, conflicting: 0 });
  const { stdout } = await kernelpick("cache", "export", ...store);
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toMatchObject({
    device: { name: "Card" },
    problem: "stencil:n=64",
  });
  expect((await kernelpick("cache", "import", file(results), ...store)).stderr).toContain(
    "names no device",
  );
});
