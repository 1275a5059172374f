import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { StoreError } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import fc from "fast-check";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { collect, device, fixtureTrials, ids, trial, trials } from "./trials.js";

const fixture = fileURLToPath(new URL("fixtures/store-v1.db", import.meta.url));

function place() {
  const folder = scratchFolder();
  const snapshot = () =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
  return { folder, path: join(folder, "store.db"), snapshot };
}

async function open(path: string) {
  const store = await openSqliteStore(path);
  onTestFinished(() => store.close());
  return store;
}

/** Runs a script with `open()` and `trial(id)` in a process of its own, on the built package. */
async function runWriter(path: string, script: string, limits = "") {
  const source = `
    import { openSqliteStore } from "${new URL("../dist/sqlite/index.js", import.meta.url)}";
    const open = () => openSqliteStore(process.argv[1]);
    const trial = (id) => ({ ...${JSON.stringify(trial(0))}, id: String(id) });
    ${script}`;
  const node = [process.execPath, "--input-type=module", "--eval", source, path];
  const child = limits
    ? spawn("sh", ["-c", `ulimit ${limits}; exec "$@"`, "sh", ...node])
    : spawn(process.execPath, node.slice(1));
  const [out, errors] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  expect(errors).toBe("");
  return out;
}

describe("the file", () => {
  test("of format 1 opens whole, and reading leaves it as it was", async () => {
    const { path, snapshot } = place();
    copyFileSync(fixture, path);
    const before = snapshot();
    const store = await open(path);
    expect(await store.find()).toEqual(fixtureTrials);
    expect(await ids(store, { device, family: "gemm" })).toEqual(["first", "third"]);
    await store.close();
    expect(snapshot()).toEqual(before);
    expect((await (await open(path)).add([trial("new")])).added).toBe(1);
  });

  test("stands alone once closed, and a copy of it is the whole store", async () => {
    const { folder, path } = place();
    const stores = [await open(path), await open(path)];
    for (const [index, store] of stores.entries()) await store.add([trial(index)]);
    for (const store of stores) await store.close();
    expect(readdirSync(folder)).toEqual(["store.db"]);
    copyFileSync(path, join(folder, "copy.db"));
    expect(await ids(await open(join(folder, "copy.db")))).toEqual(["0", "1"]);
  });

  test("may have any name, in folders that are made for it", async () => {
    const folder = join(scratchFolder(), "new", "it's 100% é");
    await (await open(join(folder, "a#b.db"))).close();
    expect(readdirSync(folder)).toEqual(["a#b.db"]);
  });

  test("is not made when it is only to be read", async () => {
    const { folder, path, snapshot } = place();
    await expect(openSqliteStore(path, { create: false })).rejects.toThrow("there is no store at");
    await expect(openSqliteStore(folder)).rejects.toThrow("is a folder");
    expect(snapshot()).toEqual([]);
  });

  const database = (sql: string) => (path: string) => {
    const other = new Database(path);
    other.exec(sql);
    other.close();
  };
  test.each([
    ["text", (path: string) => writeFileSync(path, "m,n,k\n".repeat(100)), "not a kernelpick"],
    ["one byte", (path: string) => writeFileSync(path, "\n"), "not a kernelpick"],
    ["another database", database("CREATE TABLE trials (id)"), "not a kernelpick"],
    ["a database without tables", database("PRAGMA user_version = 1"), "not a kernelpick"],
    [
      "a database with an unfinished log",
      (path: string) => {
        const live = join(scratchFolder(), "live.db");
        const other = new Database(live);
        other.exec("PRAGMA journal_mode = WAL; CREATE TABLE notes (id)");
        for (const suffix of ["", "-wal"]) copyFileSync(live + suffix, path + suffix);
        other.close();
      },
      "not a kernelpick",
    ],
    [
      "a newer store",
      (path: string) => {
        copyFileSync(fixture, path);
        database("PRAGMA user_version = 2")(path);
      },
      "format 2, and this kernelpick reads up to format 1",
    ],
    [
      "half a store",
      (path: string) => writeFileSync(path, readFileSync(fixture).subarray(0, 10_000)),
      "damaged",
    ],
  ])("is refused untouched when it is %s", async (_, write, message) => {
    const { path, snapshot } = place();
    write(path);
    const before = snapshot();
    await expect(openSqliteStore(path)).rejects.toThrow(message);
    expect(snapshot()).toEqual(before);
  });

  test("gives trials or our own error, whichever bytes are damaged", async () => {
    const folder = scratchFolder();
    const original = readFileSync(fixture);
    const used = [...original.keys()].filter((index) => original[index] !== 0);
    const damage = fc.array(fc.tuple(fc.nat(used.length - 1), fc.nat(255)), { maxLength: 4 });
    let count = 0;
    await fc.assert(
      fc.asyncProperty(damage, async (changes) => {
        const bytes = Buffer.from(original);
        for (const [index, byte] of changes) bytes[used[index] as number] = byte;
        const path = join(folder, `${count++}.db`);
        writeFileSync(path, bytes);
        try {
          const store = await open(path);
          await Promise.all([store.stats(), store.devices(), store.problems({ device })]);
          await Promise.all([store.find(), collect(store.batches())]);
          await store.close();
        } catch (error) {
          if (!(error instanceof StoreError)) throw error;
        }
      }),
      { numRuns: 200 },
    );
  });
});

describe("processes", () => {
  test("eight that make one store and add 50 trials each leave 400", async () => {
    const { path } = place();
    const script = (writer: number) => `
      for (let round = 0; round < 5; round++) {
        const store = await open();
        for (let n = 0; n < 10; n++) await store.add([trial([${writer}, round, n])]);
        await store.close();
      }`;
    await Promise.all(Array.from({ length: 8 }, (_, writer) => runWriter(path, script(writer))));
    expect(await (await open(path)).stats()).toEqual({ trials: 400, problems: 1, devices: 1 });
  });

  test("one that had to wait to read can write afterwards", async () => {
    const { path } = place();
    await (await open(path)).close();
    const store = await open(path);
    await store.find();
    const lock = `
      const { default: Database } = await import("${import.meta.resolve("libsql")}");
      new Database(process.argv[1]).exec("BEGIN EXCLUSIVE");
      console.log("locked");
      setTimeout(() => process.exit(), 200);`;
    const holder = spawn(process.execPath, ["--input-type=module", "--eval", lock, path]);
    await once(holder.stdout, "data");
    expect(await store.find()).toEqual([]);
    expect(await store.add([trial(1)])).toMatchObject({ added: 1 });
  });

  test("one that is killed keeps what it had added", async () => {
    const { folder, path } = place();
    const script = `await (await open()).add([trial(1)]); process.kill(process.pid, "SIGKILL");`;
    await runWriter(path, script);
    const store = await open(path);
    expect(await ids(store)).toEqual(["1"]);
    await store.close();
    expect(readdirSync(folder)).toEqual(["store.db"]);
  });
});

describe.skipIf(process.platform === "win32")("the disk", () => {
  test("when full gives a clear error, and keeps every trial that was acknowledged", async () => {
    const { path } = place();
    const script = `
      const store = await open();
      let count = 0;
      try {
        for (;;) count += (await store.add([trial(count)])).added;
      } catch ({ message }) {
        console.log(JSON.stringify({ count, message, found: (await store.find()).length }));
      }
      await store.close();`;
    const { count, message, found } = JSON.parse(await runWriter(path, script, "-f 400"));
    expect(message).toMatch(/disk.* is full/);
    expect(count).toBeGreaterThan(0);
    expect(found).toBe(count);
    const store = await open(path);
    expect(await store.add(trials(count + 1))).toEqual({ added: 1, conflicts: [] });
  });

  test.each([
    ["file", 0o444, 0o777],
    ["folder", 0o666, 0o555],
  ])("with a read-only %s is read, and refuses a write clearly", async (_, file, directory) => {
    const { folder, path, snapshot } = place();
    copyFileSync(fixture, path);
    const before = snapshot();
    chmodSync(path, file);
    chmodSync(folder, directory);
    // Permissions do not bind root, so the child gives that up once it has loaded the driver.
    const script = `
      await (await open()).close();
      if (process.getuid() === 0) process.setuid(65534);
      const store = await open();
      await store.add([trial(1)]).catch((error) => console.log(error.message));
      console.log((await store.find()).length);
      await store.close();`;
    const out = await runWriter(path, script).finally(() => chmodSync(folder, 0o700));
    expect(out).toMatch(/is read-only; .*\n3\n/);
    expect(snapshot()).toEqual(before);
  });
});
