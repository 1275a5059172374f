// Files that people have, and files that they must not lose.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  linkSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { describe, expect, test } from "vitest";
import { trial } from "../../../packages/kernel-cache-nearest/test/trials.js";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { dataPath, lacksData } from "../../../test/data.js";

const selectorFixture = "packages/selector/test/fixtures/version-1.json";
const trialsFixture = "packages/kernel-cache-nearest/test/fixtures/trials-v1.jsonl";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

async function outputFolder(count = 1) {
  const folder = scratchFolder();
  const [store, selector] = [join(folder, "store.db"), join(folder, "selector.json")];
  const opened = await openSqliteStore(store);
  await opened.add(Array.from({ length: count }, (_, at) => trial({ id: `t${at}` })));
  await opened.close();
  copyFileSync(selectorFixture, selector);
  return { folder, store, selector };
}

test("no command's --out replaces a selector, a store or an input, by whatever name", async () => {
  const { folder, store, selector } = await outputFolder();
  const [matrix, link] = [join(folder, "matrix.csv"), join(folder, "link.csv")];
  writeFileSync(matrix, "m,t:a\n1,1\n");
  linkSync(matrix, link);
  const before = [store, selector, matrix].map((path) => readFileSync(path));
  for (const words of [
    ["report", "--store", store, "--out", selector],
    ["cache", "export", "--store", store, "--out", selector],
    ["export", selector, "--to", "c", "--out", store],
    ["learn", "--matrix", matrix, "--out", store],
    ["learn", "--matrix", matrix, "--out", link],
  ]) {
    expect(await kernelpick(...words), words.join(" ")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/would (destroy|replace)/),
    });
  }
  expect([store, selector, matrix].map((path) => readFileSync(path))).toEqual(before);
});

test.skipIf(process.platform === "win32")("a pipe is written to, and stays a pipe", async () => {
  const [pipe, matrix] = [join(scratchFolder(), "pipe"), join(scratchFolder(), "matrix.csv")];
  writeFileSync(matrix, "m,t:a\n1,1\n");
  execFileSync("mkfifo", [pipe]);
  const [received] = await Promise.all([
    readFile(pipe, "utf8"),
    kernelpickJson("learn", "--matrix", matrix, "--out", pipe),
  ]);
  expect(received).toContain("kernelpick-selector");
  expect(statSync(pipe).isFIFO()).toBe(true);
});

test("an interrupted export leaves no temporary file", async () => {
  const { folder, store } = await outputFolder(20_000);
  const drafts = () => readdirSync(folder).filter((name) => name.startsWith("all.jsonl."));
  const words = ["cache", "export", "--store", store, "--out", join(folder, "all.jsonl")];
  const child = spawn(process.execPath, [commandPath, ...words]);
  const exit = once(child, "exit");
  await expect.poll(drafts, { interval: 2, timeout: 60_000 }).toHaveLength(1);
  child.kill("SIGINT");
  await exit;
  expect(drafts()).toEqual([]);
});

test("selectors and exports of trials are read as UTF-16 too", async () => {
  const [selector, trials, store] = ["s.json", "t.jsonl", "s.db"].map((name) =>
    join(scratchFolder(), name),
  );
  writeFileSync(selector, utf16(readFileSync(selectorFixture, "utf8")));
  writeFileSync(trials, utf16(readFileSync(trialsFixture, "utf8")));
  expect((await kernelpickJson("select", selector, "gemm:m=8,n=8,k=8")).selections).toHaveLength(1);
  expect(await kernelpickJson("cache", "import", trials, "--store", store)).toMatchObject({
    added: 3,
  });
});

describe.skipIf(lacksData)("everyday faults", () => {
  const fault = (name) => dataPath("faults", name);

  test("a matrix with thousands separators gives the same selector, and a doubtful query is refused", async () => {
    const [plain, grouped] = [join(scratchFolder(), "a.json"), join(scratchFolder(), "b.json")];
    await kernelpickJson("learn", "--matrix", fault("matrix-plain.csv"), "--out", plain);
    await kernelpickJson("learn", "--matrix", fault("matrix-thousands.csv"), "--out", grouped);
    expect(readFileSync(grouped, "utf8")).toBe(readFileSync(plain, "utf8"));
    expect(
      await kernelpick("select", plain, "--problems", fault("query-points.csv")),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("may be 16384 or 16.384"),
    });
  });

  test.each([["problems"], ["shapes"], ["shapes", "--json"], ["problems", "--dim", "x=1"]])(
    "a model's names cannot steer the terminal: %s",
    async (...words) => {
      const { stdout, stderr } = await kernelpick(...words, fault("odd-names.onnx"));
      expect(stdout + stderr).not.toBe("");
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
    },
  );
});
