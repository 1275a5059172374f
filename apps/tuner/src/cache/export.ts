import { pipeline } from "node:stream/promises";
import { exportTrials } from "@kernelpick/kernel-cache-nearest";
import { withStore } from "../open-store.js";
import { writeOutput } from "../output.js";
import { refuseToOverwrite } from "../overwriting.js";

/** Writes a store's trials to a file or to standard output, and says how many there were. */
export async function exportStore(storePath: string, out: string | undefined): Promise<number> {
  if (out !== undefined) await refuseToOverwrite(out, [], "file of trials");
  return withStore(storePath, { create: false }, async (store) => {
    let count = 0;
    async function* counted(): AsyncIterable<string> {
      for await (const lines of exportTrials(store)) {
        count += lines.split("\n").length - 1;
        yield lines;
      }
    }
    await (out === undefined
      ? pipeline(counted(), process.stdout, { end: false })
      : writeOutput(out, counted()));
    return count;
  });
}
