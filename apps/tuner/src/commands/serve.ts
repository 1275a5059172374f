import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WorkloadError } from "@kernelpick/workloads";
import { Command, InvalidArgumentError } from "commander";
import { wholeNumber } from "../arguments.js";
import { note } from "../output.js";
import { readAssignment } from "../own-kernels.js";
import { type WorkloadFlags, workloadOptions } from "../read-workloads.js";
import { pageResources, workloadResources } from "../serve/resources.js";
import { listen } from "../serve/server.js";
import { UsageError } from "../usage-error.js";

interface Flags extends WorkloadFlags {
  readonly port: number;
}

const examples = `
The page tunes on the browser's GPU, or with WebAssembly, and offers the results for download.
A model's symbols can be bound there. Its trials are kept by port, so keep the port to resume.

Examples:
  kernelpick serve model.onnx --dim batch_size=1
  kernelpick serve softmax.tune.mjs --port 8000`;

export const command: Command = workloadOptions(
  new Command("serve")
    .description("Serve a page that tunes in a browser, to this machine only.")
    .argument("[workload...]", "files or problems for the page to start with"),
)
  .option("--port <number>", "0 takes any free one", portNumber, 7373)
  .addHelpText("after", examples)
  .action(async (words: string[], flags: Flags): Promise<void> => {
    await requireReadable(words, flags);
    const resources = new Map([...pageResources(), ...workloadResources(words, flags)]);
    const server = await listen(resources, flags.port).catch((cause: Error) => {
      throw new UsageError(`cannot use --port ${flags.port}: ${cause.message}`, { cause });
    });
    process.stdout.write(`http://127.0.0.1:${(server.address() as AddressInfo).port}/\n`);
    note("Open that address in a browser. Ctrl-C stops serving.");
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    server.close().closeAllConnections();
  });

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65_535) throw new InvalidArgumentError("Expected at most 65535.");
  return port;
}

/** A mistake is better told here than on the page, but unbound symbols are none. */
async function requireReadable(words: readonly string[], flags: Flags): Promise<void> {
  if (words.includes("-")) throw new UsageError("serve cannot read standard input; name a file");
  if (flags.unfused || flags.values !== undefined) {
    throw new UsageError("the page takes neither --unfused nor --values");
  }
  if (flags.tp !== undefined) throw new UsageError("the page does not take --tp");
  try {
    await readAssignment(words, flags);
  } catch (error) {
    const isOnlyUnbound =
      error instanceof WorkloadError && /^[^;]* must be bound,/.test(error.message);
    if (!isOnlyUnbound) throw error;
  }
}
