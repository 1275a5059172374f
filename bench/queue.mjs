// Trials a second through Redis, with 1 and with 16 simulated devices. Each sleeps for the time
// that a recorded configuration took to compile and to run. Needs redis-server.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { connect } from "../apps/tuner/dist/queue/connection.js";
import { openFleet } from "../apps/tuner/dist/queue/fleet.js";
import { serveQueue } from "../apps/tuner/dist/queue/serve-queue.js";
import { tunePools } from "../apps/tuner/dist/tune/tune-pools.js";
import { openSqliteStore } from "../packages/kernel-cache-nearest/dist/sqlite/index.js";
import { defineKernel } from "../packages/kernels/dist/index.js";

const budgetSeconds = 60;
const port = 16379;
const url = `redis://127.0.0.1:${port}`;
const data = process.env.KERNELPICK_DATA ?? new URL("../../shared/data", import.meta.url).pathname;
const table = "convolution-a100";
const [header, ...lines] = gunzipSync(
  readFileSync(join(data, `search-spaces/tables/${table}.csv.gz`)),
)
  .toString()
  .trim()
  .split("\n")
  .map((line) => line.trim().split(","));
const rows = lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));

const family = defineKernel({
  name: "recorded",
  language: "cuda",
  source: "",
  parameters: { row: rows.map((_, index) => index) },
  default: { row: 0 },
  sizes: ["n"],
  problems: [{ n: 1 }],
  buffers: { x: { length: "n", access: "write" } },
  launch: { grid: [1], block: [1] },
  reference: { row: 0 },
});
const own = { families: [{ ...family, exactOnly: true }], modules: [], moduleHashes: new Map() };

const simulatedRunner = {
  device: {
    ...{ backend: "cuda", language: "cuda", name: "simulated", features: [] },
    ...{ vendor: "", architecture: "", driver: "", compiler: "" },
    ...{ limits: { bufferBytes: 2 ** 30 }, memoryBytes: 2 ** 30, cacheBytes: 0 },
  },
  parallelCompiles: 1,
  ceilings: async () => ({ flopsPerMicro: 1, bytesPerMicro: 1, launchMicros: 1 }),
  compile: async () => undefined,
  async measure({ entrants }) {
    const recorded = entrants.map(({ parameters }) => rows[parameters.row]);
    for (const row of recorded) await pause(Number(row.compile_ms) + Number(row.benchmark_ms));
    return recorded.map(({ status, time_ms }) =>
      status === "ok"
        ? { status: "measured", samplesMicros: [1000 * time_ms], relativeError: 0 }
        : { status: "compile-failed", reason: status },
    );
  },
};

async function trialsWith(workers, folder) {
  const connections = await Promise.all(Array.from({ length: workers }, () => connect(url)));
  const stops = await Promise.all(
    connections.map((redis) => serveQueue(redis, simulatedRunner, own)),
  );
  const storePath = join(folder, `${workers}.db`);
  const store = await openSqliteStore(storePath, { create: true });
  const fleet = await openFleet({ ...own, url, store, storePath });
  // A far larger budget, cut short, so that both runs spend all their time searching.
  const signal = AbortSignal.timeout(1000 * budgetSeconds);
  const options = { ...own, problems: family.problems, store, signal, strategy: "random" };
  const [{ tuning }] = await tunePools(fleet.pools, {
    ...options,
    budgetSeconds: 10 * budgetSeconds,
  });
  await Promise.all([fleet.close(), store.close(), ...stops.map((stop) => stop())]);
  for (const redis of connections) redis.disconnect();
  return tuning.trials.measured + tuning.trials.failed;
}

const folder = mkdtempSync(join(tmpdir(), "kernelpick-"));
const settings = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--appendonly", "yes"];
const server = spawn("redis-server", settings);
try {
  await new Promise((resolve, reject) => {
    server.stdout.on("data", (text) => text.includes("Ready to accept") && resolve());
    server.on("close", () => reject(new Error(`redis-server cannot listen on port ${port}`)));
  });
  const [one, sixteen] = [await trialsWith(1, folder), await trialsWith(16, folder)];
  const result = {
    table,
    seconds: budgetSeconds,
    trials: { 1: one, 16: sixteen },
    speedup: sixteen / one,
  };
  writeFileSync(
    new URL("results/queue.json", import.meta.url),
    `${JSON.stringify(result, null, 2)}\n`,
  );
  console.log(result);
} finally {
  server.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true });
}
