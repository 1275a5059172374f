// Kills writers of one store at random moments, and checks that no acknowledged trial is lost.
// Usage, after a build: node bench/store-soak.mjs [KILLS]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openSqliteStore } from "../packages/kernel-cache-nearest/dist/sqlite/index.js";
import { trialAt } from "./store-inputs.mjs";

/** Opens and closes often, so that kills also land in recovery and in changes of journal. */
async function writeForEver(path, name) {
  writeSync(1, "\n");
  for (let count = 0; ; ) {
    const store = await openSqliteStore(path);
    do {
      const seed = `${name}.${count++}`;
      await store.add([trialAt(seed)]);
      writeSync(1, `${seed}\n`);
    } while (Math.random() < 0.8);
    await store.close();
  }
}

/** Resolves to the seeds that a writer acknowledged before it died. */
async function killWriter(path, name) {
  const words = [fileURLToPath(import.meta.url), "write", path, String(name)];
  const writer = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "inherit"] });
  let printed = "";
  writer.stdout.on("data", (text) => {
    printed += text;
  });
  writer.stdout.once("data", () => setTimeout(() => writer.kill("SIGKILL"), Math.random() * 600));
  const [, signal] = await once(writer, "close");
  assert.equal(signal, "SIGKILL", "a writer failed before it was killed");
  return printed.split("\n").slice(1, -1);
}

async function soak(folder, kills) {
  const path = join(folder, "store.db");
  const acknowledged = [];
  let started = 0;
  // With two at once, a survivor has to cope with the other's death. With none, a newcomer does.
  while (started < kills) {
    const names = [started++, started++].filter((name) => name < kills);
    acknowledged.push(...(await Promise.all(names.map((name) => killWriter(path, name)))).flat());
  }
  const store = await openSqliteStore(path);
  const stored = new Map((await store.find()).map((trial) => [trial.id, trial]));
  assert.equal((await store.stats()).trials, stored.size);
  await store.close();
  assert.ok(acknowledged.length > 0, "no writer lived to add a trial");
  for (const trial of acknowledged.map((seed) => trialAt(seed))) {
    assert.deepEqual(stored.get(trial.id), trial);
  }
  assert.deepEqual(readdirSync(folder), ["store.db"]);
  return { kills, acknowledged: acknowledged.length, stored: stored.size };
}

const [first = "200", ...rest] = process.argv.slice(2);
if (first === "write") await writeForEver(...rest);

const folder = mkdtempSync(join(tmpdir(), "kernelpick-soak-"));
const text = `${JSON.stringify(await soak(folder, Number(first)), null, 2)}\n`;
rmSync(folder, { recursive: true });
writeFileSync(new URL("results/store-soak.json", import.meta.url), text);
process.stdout.write(text);
