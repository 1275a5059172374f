import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { scratchFolder } from "../../test/command.js";
import { wordsFor } from "../src/pack/pack.js";
import { filesOfPackages, findPackage } from "../src/pack/packages.js";
import { benchPath } from "../src/paths.js";
import { suiteNamed } from "../src/suites/index.js";

const root = benchPath("..");

test("a packed package loads from its listed files alone, with its native part", () => {
  const folder = scratchFolder();
  const files = filesOfPackages([findPackage("libsql", root)]).map((file) =>
    file.slice(root.length + 1),
  );
  expect(files.filter((file) => /\.d\.ts$/.test(file))).toEqual([]);
  execFileSync("cp", ["--parents", "--no-dereference", ...files, folder], { cwd: root });
  const query = "new (require('libsql'))(':memory:').prepare('select 6 * 7 as n').get().n";
  const options = { cwd: folder, encoding: "utf8", env: {} } as const;
  expect(execFileSync(process.execPath, ["-p", query], options).trim()).toBe("42");
});

describe("the command", () => {
  beforeAll(() => void execFileSync(process.execPath, [join(root, "scripts/bundle-bench.mjs")]));

  const run = (folder: string, ...words: string[]) =>
    spawnSync(process.execPath, [benchPath("dist/main.js"), ...words, "--out", folder], {
      cwd: folder,
      encoding: "utf8",
    });

  test("runs what a pack asks for, goes on after a failure, and ends with the table", () => {
    const folder = scratchFolder();
    const settings = { budgetSeconds: 0, only: "^topk:.*n=50257", between: false, smoke: true };
    const words = wordsFor(["cuda-rows", "wasm-topk", "fft-planner"].map(suiteNamed), settings);
    const { status, stdout } = run(folder, ...words);
    expect(status).toBe(1);
    expect(stdout).toMatch(/fft-planner +median plan, µs +\d+ +\d+\n[\s\S]*FAILED cuda-rows/);

    const result = JSON.parse(readFileSync(join(folder, "wasm-topk.json"), "utf8"));
    expect(result).toMatchObject({
      settings,
      rows: [{ key: "topk:n=50257,k=50", relativeError: 0 }],
    });
    expect(Object.keys(result.rows[0].slowdowns)).toContain("signed zeros");
  });

  test("refuses a suite that it does not have", () => {
    const { status, stderr } = run(scratchFolder(), "cuda-topks");
    expect(status).toBe(1);
    expect(stderr).toContain("There is no such suite");
  });
});
