import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { expect, test } from "vitest";
import {
  device,
  fixtureTrials,
  trial,
} from "../../../packages/kernel-cache-nearest/test/trials.js";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";

async function storeOf(trials: Trial[]) {
  const path = join(scratchFolder(), "store.db");
  const store = await openSqliteStore(path);
  await store.add(trials);
  await store.close();
  return path;
}

async function trialsIn(path: string) {
  const store = await openSqliteStore(path, { create: false });
  return store.find().finally(() => store.close());
}

const exported = async (store: string) =>
  (await kernelpick("cache", "export", "--store", store)).stdout;

test("stats counts a store that is being written to", async () => {
  const path = await storeOf(fixtureTrials);
  const writer = await openSqliteStore(path);
  await writer.add([trial("fourth")]);
  const stats = await kernelpickJson("cache", "stats", "--store", path);
  expect(stats).toMatchObject({ trials: 4, problems: 2, devices: 2 });
  expect((await kernelpick("cache", "stats", "--store", path)).stdout).toContain("Test GPU");
  await writer.add([trial("fifth")]);
  await writer.close();
  expect(await trialsIn(path)).toHaveLength(5);
});

test("an export imports whole, from a file or a pipe, and again changes nothing", async () => {
  const [from, folder] = [await storeOf(fixtureTrials), scratchFolder()];
  const [out, to] = [join(folder, "new", "trials.jsonl"), join(folder, "to.db")];
  const written = await kernelpickJson("cache", "export", "--store", from, "--out", out);
  expect(written).toEqual({ trials: 3, out });
  expect(readdirSync(join(folder, "new"))).toEqual(["trials.jsonl"]);
  const words = [commandPath, "cache", "import", "-", "--store", to];
  execFileSync(process.execPath, words, { input: readFileSync(out) });
  const again = await kernelpickJson("cache", "import", out, to, "--store", to);
  expect(again).toEqual({ added: 0, known: 6, conflicting: 0 });
  expect(await trialsIn(to)).toEqual(fixtureTrials);
});

test("the order of merging makes no difference", async () => {
  const first = await storeOf(fixtureTrials);
  const second = await storeOf([
    trial("first"),
    trial("x", { device: { ...device, driver: "1" } }),
  ]);
  const [one, other] = [join(scratchFolder(), "one.db"), join(scratchFolder(), "other.db")];
  await kernelpickJson("cache", "merge", first, second, "--store", one);
  await kernelpickJson("cache", "merge", second, first, second, "--store", other);
  const text = await exported(one);
  expect(text.trim().split("\n")).toHaveLength(4);
  expect(await exported(other)).toBe(text);
});

test("a record cut short, and an id that is taken, each cost one trial and a warning", async () => {
  const file = join(scratchFolder(), "cut.jsonl");
  writeFileSync(file, (await exported(await storeOf(fixtureTrials))).slice(0, -20));
  const store = await storeOf([trial("first", { sourceHash: "other" })]);
  const { stdout, stderr } = await kernelpick("cache", "import", file, "--store", store, "--json");
  expect(JSON.parse(stdout)).toEqual({ added: 1, known: 0, conflicting: 1 });
  expect(stderr).toMatch(/cut\.jsonl:3: .* cut short.*\n.*different trial.*"first"/);
});

test("bad input is exit 2 with a message, and makes or changes no file", async () => {
  const [folder, store] = [scratchFolder(), await storeOf(fixtureTrials)];
  const [absent, notes] = [join(folder, "absent.db"), join(folder, "notes.txt")];
  writeFileSync(notes, "m,n,k\n1,2,3\n");
  const cases: [string[], string][] = [
    [["stats", "--store", absent], "there is no store at"],
    [["merge", store, "--store", notes], "notes.txt is not a kernelpick store"],
    [["import", notes, "--store", absent], "notes.txt:1: not a kernelpick export"],
    [["import", store, join(folder, "gone"), "--store", absent], "cannot read"],
    [["export", "--store", store, "--out", store], "would destroy"],
  ];
  for (const [words, message] of cases) {
    const { code, stdout, stderr } = await kernelpick("cache", ...words);
    expect({ code, stdout, lines: stderr.split("\n") }).toEqual({
      code: 2,
      stdout: "",
      lines: [expect.stringContaining(message), ""],
    });
  }
  expect(existsSync(absent)).toBe(false);
  expect(readFileSync(notes, "utf8")).toBe("m,n,k\n1,2,3\n");
  expect(await trialsIn(store)).toEqual(fixtureTrials);
});

test("prune lists and removes a built-in kernel that is gone, and keeps a user's own", async () => {
  const kernel = { name: "retired_1", family: "gemm", variant: "retired", parameters: {} };
  const own = trial("own", { problem: "blur:n=8", kernel: { ...kernel, family: "blur" } });
  const store = await storeOf([trial("a", { kernel }), trial("b", { kernel }), own]);
  const stale = [{ device: "Test GPU", kernel: "retired_1", sourceHash: "a1", trials: 2 }];
  const dryRun = await kernelpickJson("cache", "prune", "--store", store, "--dry-run");
  expect(dryRun).toEqual({ stale, removed: 0 });
  expect(await trialsIn(store)).toHaveLength(3);
  const { stdout } = await kernelpick("cache", "prune", "--store", store);
  expect(stdout).toMatch(/Test GPU +retired_1 +a1 +2/);
  expect(await trialsIn(store)).toEqual([own]);
});
