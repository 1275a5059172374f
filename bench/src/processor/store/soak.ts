import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { benchPath, withScratchFolder } from "../../paths.js";
import { defineSuite, type Suite } from "../../suite.js";
import { trialAt } from "./inputs.js";

const longestLifeMillis = 600;

/** Resolves to the seeds that a writer acknowledged before it died. */
async function killWriter(path: string, name: number): Promise<string[]> {
  const words = [benchPath("dist/writer.child.js"), path, String(name)];
  const writer = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "inherit"] });
  let printed = "";
  writer.stdout.on("data", (text: Buffer) => {
    printed += text;
  });
  writer.stdout.once("data", () =>
    setTimeout(() => writer.kill("SIGKILL"), Math.random() * longestLifeMillis),
  );
  const [, signal] = await once(writer, "close");
  assert.equal(signal, "SIGKILL", "a writer failed before it was killed");
  return printed.split("\n").slice(1, -1);
}

async function soak(
  folder: string,
  kills: number,
): Promise<Record<"kills" | "acknowledged" | "stored", number>> {
  const path = join(folder, "store.db");
  const acknowledged: string[] = [];
  // With two at once, a survivor has to cope with the other's death. With none, a newcomer does.
  for (let first = 0; first < kills; first += 2) {
    acknowledged.push(
      ...(await Promise.all([first, first + 1].map((name) => killWriter(path, name)))).flat(),
    );
  }
  const store = await openSqliteStore(path);
  const stored = new Map((await store.find()).map((trial) => [trial.id, trial]));
  assert.equal((await store.stats()).trials, stored.size);
  // A kill may leave an empty journal, which SQLite removes only on the next write.
  await store.add([trialAt("last")]);
  await store.close();
  assert.ok(acknowledged.length > 0, "no writer lived to add a trial");
  for (const trial of acknowledged.map((seed) => trialAt(seed)))
    assert.deepEqual(stored.get(trial.id), trial);
  assert.deepEqual(readdirSync(folder), ["store.db"]);
  return { kills, acknowledged: acknowledged.length, stored: stored.size };
}

/** Kills writers of one store at random moments, and fails if an acknowledged trial is lost. */
export const storeSoak: Suite = defineSuite({
  name: "store-soak",
  measure: ({ smoke }) => withScratchFolder((folder) => soak(folder, smoke ? 6 : 200)),
  figures: ({ acknowledged }) => [{ name: "acknowledged trials, all kept", value: acknowledged }],
});
