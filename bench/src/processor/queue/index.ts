import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Tuning } from "@kernelpick/autotune";
import { benchPath, commandPath, withScratchFolder } from "../../paths.js";
import { defineSuite, type Suite } from "../../suite.js";
import { table, tablePath } from "./table.js";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves once a program has printed `words`, and rejects if it ends first. */
function untilItSays(program: ChildProcess, words: string): Promise<void> {
  return new Promise((resolve, reject) => {
    let said = "";
    for (const stream of [program.stdout, program.stderr]) {
      stream?.on("data", (more: Buffer) => {
        said += more;
        if (said.includes(words)) resolve();
      });
    }
    program.on("error", reject).on("close", () => reject(new Error(said)));
  });
}

/** The trials that `kernelpick tune` gets from so many workers, through a Redis of their own. */
async function trialsWith(workers: number, seconds: number, folder: string): Promise<number> {
  const started: ChildProcess[] = [];
  async function start(program: string, words: string[], ready: string): Promise<ChildProcess> {
    const child = spawn(program, words);
    started.push(child);
    await untilItSays(child, ready);
    return child;
  }
  const [port, module] = [await freePort(), join(folder, "recorded.tune.mjs")];
  const address = pathToFileURL(benchPath("dist/recorded-kernel.child.js"));
  await writeFile(module, `export { default } from ${JSON.stringify(address)};`);
  const kernelpick = (ready: string, ...words: string[]): Promise<ChildProcess> =>
    start(process.execPath, [commandPath, ...words, `--queue=redis://127.0.0.1:${port}`], ready);

  try {
    const settings = [
      "--bind",
      "127.0.0.1",
      "--port",
      `${port}`,
      "--dir",
      folder,
      "--appendonly",
      "yes",
    ];
    await start("redis-server", settings, "Ready to accept");
    for (let worker = 0; worker < workers; worker++) {
      await kernelpick("Waiting for jobs", "worker", "--backend=wasm", `--kernels=${module}`);
    }
    // A far larger budget, cut short, so that all the time is spent searching.
    const search = [`--budget=${10 * seconds}s`, "--strategy=random", "--cache=warm"];
    const tuner = await kernelpick(
      "Using wasm",
      "tune",
      module,
      ...search,
      `--out=${folder}`,
      "--json",
    );
    const printed = text(tuner.stdout as NodeJS.ReadableStream);
    await pause(1000 * seconds);
    tuner.kill("SIGINT");
    const { trials }: Tuning = JSON.parse(await printed);
    return trials.measured + trials.failed;
  } finally {
    for (const child of started) child.kill("SIGKILL");
  }
}

/** Trials through Redis with 1 and with 16 simulated devices. It needs `redis-server`. */
export const queue: Suite = defineSuite({
  name: "queue",
  needs: { data: [tablePath] },
  async measure({ smoke, budgetSeconds: seconds = smoke ? 10 : 60 }) {
    const workers = smoke ? 2 : 16;
    const one = await withScratchFolder((folder) => trialsWith(1, seconds, folder));
    const many = await withScratchFolder((folder) => trialsWith(workers, seconds, folder));
    return { table, seconds, trials: { 1: one, [workers]: many }, speedup: many / one };
  },
  figures: ({ speedup }) => [{ name: "trials, over one worker's", value: speedup }],
});
