/** Adds trials until it is killed, and prints the seed of each once the store has acknowledged it. */
import { writeSync } from "node:fs";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { trialAt } from "./inputs.js";

const [path = "", name] = process.argv.slice(2);
writeSync(1, "\n");
// Opens and closes often, so that kills also land in recovery and in changes of journal.
for (let count = 0; ; ) {
  const store = await openSqliteStore(path);
  do {
    const seed = `${name}.${count++}`;
    await store.add([trialAt(seed)]);
    writeSync(1, `${seed}\n`);
  } while (Math.random() < 0.8);
  await store.close();
}
