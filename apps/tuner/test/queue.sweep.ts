import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { createServer } from "node:tls";
import { type Job, type Runner, tune } from "@kernelpick/autotune";
import { memoryStore, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import { select } from "@kernelpick/selector";
import { Queue, QueueEvents } from "bullmq";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  simulatedDevice,
  simulatedRunner,
  sweep,
  sweepFamily,
} from "../../../packages/autotune/test/simulation.js";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { connect, prefix } from "../src/queue/connection.js";
import { openFleet } from "../src/queue/fleet.js";
import { queueName } from "../src/queue/messages.js";
import { serveQueue } from "../src/queue/serve-queue.js";
import { selectorForAll, tunePools } from "../src/tune/tune-pools.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { freePort, lacksRedis, startRedis, startUntil } from "./redis.js";

const families = [{ ...sweepFamily(), exactOnly: true }];
const own = { families, modules: [], moduleHashes: new Map() };
const patiently = { timeout: 60_000, interval: 20 };

/** A worker in this process. Killing it drops its connection, as its death would. */
async function startWorker(url: string, runner: Runner, kernels = own) {
  const redis = await connect(url);
  const stop = await serveQueue(redis, runner, kernels);
  const kill = async () => {
    redis.disconnect();
    await vi.waitUntil(() => redis.status !== "ready", patiently);
    stop().catch(() => undefined);
  };
  onTestFinished(kill);
  return { kill };
}

async function submit(url: string, store: TrialStore, changes = {}) {
  const fleet = await openFleet({ ...own, url, store, storePath: "store.db", backends: undefined });
  const options = { problems: [{ problem: sweep(4096) }], families, store, budgetSeconds: 150 };
  return tunePools(fleet.pools, { ...options, ...changes }).finally(fleet.close);
}

async function expectEachTrialOnce(store: TrialStore) {
  const searched = (await store.find()).filter(({ stage }) => stage === "search");
  expect(searched.map(({ kernel }) => kernel.name).sort()).toEqual(
    ["atomic:tile=1", ...[1, 2, 4, 8, 16, 32, 64].map((tile) => `plain:tile=${tile}`)]
      .map((name) => `sweep.${name},vector=1`)
      .sort(),
  );
}

/** A runner that stops inside its nth job until it is released. The second is a heat of seven trials. */
function pausingRunner(nth: number) {
  const runner = simulatedRunner();
  const [reached, released] = [new AbortController(), new AbortController()];
  const measure = async (job: Job) => {
    if (runner.jobs.length === nth - 1) {
      reached.abort();
      await new Promise((resolve) => released.signal.addEventListener("abort", resolve));
    }
    return runner.measure(job);
  };
  return {
    runner: { ...runner, measure },
    reached: () => vi.waitUntil(() => reached.signal.aborted, patiently),
    release: () => released.abort(),
  };
}

describe.skipIf(lacksRedis)("through Redis", () => {
  test("a mixed fleet gives one selector, and each device gets its own winner", async () => {
    const { url } = await startRedis();
    const other = { ...simulatedDevice, name: "other" };
    const alike = [simulatedRunner(), simulatedRunner()];
    const unlike = simulatedRunner({
      device: other,
      behaviour: (_job, { parameters }) =>
        1e-2 * Number(parameters.tile) + Number(parameters.tile === 1),
    });
    for (const runner of [...alike, unlike]) await startWorker(url, runner);
    const problems = [4096, 4097, 4098].map((n) => ({ problem: sweep(n) }));
    const selector = selectorForAll(await submit(url, memoryStore(), { problems }), { families });
    const tileOn = (device: typeof other) =>
      selector && select(selector, sweep(4096), { device }).kernel?.parameters?.tile;
    expect([tileOn(simulatedDevice), tileOn(other)]).toEqual([8, 2]);
    expect(alike.map(({ jobs }) => jobs.length > 0)).toEqual([true, true]);
  });

  test("a job whose worker dies goes to another, and lands once", async () => {
    const [{ url }, store, doomed] = [await startRedis(), memoryStore(), pausingRunner(2)];
    const worker = await startWorker(url, doomed.runner);
    const running = submit(url, store);
    await doomed.reached();
    await worker.kill();
    await startWorker(url, simulatedRunner());
    expect((await running)[0]?.tuning.problems).toMatchObject([{ status: "tuned", micros: 10 }]);
    await expectEachTrialOnce(store);
  });

  test("a job that finishes while its submitter is away is collected, not run again", async () => {
    const [{ url }, store, slow] = [await startRedis(), memoryStore(), pausingRunner(2)];
    await startWorker(url, slow.runner);
    const leaving = new AbortController();
    const first = submit(url, store, { signal: leaving.signal });
    await slow.reached();
    leaving.abort();
    await first;
    expect((await store.stats()).trials).toBe(1);
    slow.release();
    expect((await submit(url, store))[0]?.tuning.trials.reused).toBe(8);
    await expectEachTrialOnce(store);
    expect(slow.runner.jobs.filter(({ stage }) => stage === "search")).toHaveLength(2);
  });

  test("a trial that was stored but never acknowledged lands once", async () => {
    const [{ url }, store] = [await startRedis(), memoryStore()];
    await startWorker(url, simulatedRunner());
    const fleet = await openFleet({
      ...own,
      url,
      store,
      storePath: "store.db",
      backends: undefined,
    });
    const { runners } = fleet.pools[0] ?? expect.unreachable();
    await tune({
      problems: [{ problem: sweep(4096) }],
      families,
      store,
      runners,
      budgetSeconds: 150,
    });
    await fleet.close();
    await submit(url, store);
    await expectEachTrialOnce(store);
  });

  test("Redis may be killed and restarted in mid-job", async () => {
    const [redis, store, slow] = [await startRedis(), memoryStore(), pausingRunner(2)];
    await startWorker(redis.url, slow.runner);
    const running = submit(redis.url, store);
    await slow.reached();
    await redis.restart();
    slow.release();
    expect((await running)[0]).toMatchObject({ loss: undefined, tuning: { partial: false } });
    await expectEachTrialOnce(store);
  });

  test("when Redis stays away, the run ends with what it has, and says why", async () => {
    const [redis, slow] = [await startRedis(), pausingRunner(2)];
    await startWorker(redis.url, slow.runner);
    const running = submit(redis.url, memoryStore());
    await slow.reached();
    await redis.kill();
    expect((await running)[0]).toMatchObject({
      loss: { message: "Redis is out of reach" },
      tuning: { partial: true, trials: { measured: 1 } },
    });
  });

  test("a run that ends while Redis is frozen says so", async () => {
    const [redis, slow] = [await startRedis(), pausingRunner(2)];
    await startWorker(redis.url, slow.runner);
    const ending = new AbortController();
    const running = submit(redis.url, memoryStore(), { signal: ending.signal });
    await slow.reached();
    redis.freeze();
    await pause(4000);
    ending.abort();
    expect((await running)[0].loss.message).toBe("Redis is out of reach");
  });

  test("a worker runs nothing but valid jobs for kernels that it generates itself", async () => {
    const [{ url }, runner] = [await startRedis(), simulatedRunner()];
    await startWorker(url, runner);
    const options = { connection: await connect(url), prefix };
    const [queue, events] = [
      new Queue(queueName(simulatedDevice), options),
      new QueueEvents(queueName(simulatedDevice), options),
    ];
    onTestFinished(async () => {
      await Promise.all([events.close(), queue.close()]);
      options.connection.disconnect();
    });
    await events.waitUntilReady();
    const result = async (data: object) =>
      (await queue.add("measure", data)).waitUntilFinished(events);
    const kernel = { variant: "plain", parameters: { tile: 1, vector: 1 } };
    const job = {
      kind: "measure",
      id: crypto.randomUUID(),
      problem: "sweep:n=8",
      cache: "warm",
      stage: "search",
      limitSeconds: 1,
    };
    await expect(result({ ...job, entrants: [{ ...kernel, source: "mine" }] })).rejects.toThrow(
      "not a job",
    );
    await expect(result({ ...job, entrants: [{ ...kernel, sourceHash: "0" }] })).rejects.toThrow(
      "differently",
    );
    await expect(
      result({ ...job, problem: "other:n=8", entrants: [{ ...kernel, sourceHash: "0" }] }),
    ).rejects.toThrow("no kernels for other");
    expect(runner.jobs).toEqual([]);
  });

  test("the commands tune an own kernel over TLS with a password, but only the worker's very module", async () => {
    const out = scratchFolder();
    const [key, certificate] = [join(out, "key.pem"), join(out, "certificate.pem")];
    const request =
      "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
      stdio: "ignore",
    });
    const { port } = await startRedis((free) => [
      ...[
        "--port",
        "0",
        "--tls-port",
        `${free}`,
        "--tls-auth-clients",
        "no",
        "--requirepass",
        "p@ss/word",
      ],
      ...["--tls-cert-file", certificate, "--tls-key-file", key],
    ]);
    vi.stubEnv("NODE_EXTRA_CA_CERTS", certificate).stubEnv(
      "KERNELPICK_REDIS_PASSWORD",
      "p@ss/word",
    );
    onTestFinished(() => void vi.unstubAllEnvs());
    const [url, module] = [
      `rediss://127.0.0.1:${port}`,
      writeFaultyKernels(out, "wat", ["errs", "none"]),
    ];
    await startUntil("Waiting for jobs", "stderr", [
      process.execPath,
      commandPath,
      "worker",
      "--queue",
      url,
      "--kernels",
      module,
    ]);

    const flags = ["--queue", url, "--out", out, "--cache", "warm"];
    expect((await kernelpickJson("tune", module, ...flags)).problems).toMatchObject([
      { kernel: "twice.wat:fault=none" },
    ]);
    expect(readFileSync(join(out, "selector.json"), "utf8")).toContain("fault=none");

    const edited = join(out, "edited.mjs");
    copyFileSync(module, edited);
    appendFileSync(edited, "// edited");
    expect(await kernelpick("tune", edited, ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("the queue has no worker for wasm"),
    });
  });

  test("a wrong password is reported, and never printed", async () => {
    const { port } = await startRedis((free) => ["--port", `${free}`, "--requirepass", "right"]);
    const url = `redis://:hunter2@127.0.0.1:${port}`;
    const wrong = await kernelpick("worker", "--queue", url);
    const misspelt = await kernelpick("worker", "--queue", url, `--queu=${url}`);
    expect([wrong.code, misspelt.code]).toEqual([1, 2]);
    expect(wrong.stderr).toContain("WRONGPASS");
    expect(wrong.stderr + misspelt.stderr).not.toContain("hunter2");
  });
});

test("an unreachable Redis is reported", async () => {
  const port = await freePort();
  const words = [
    "tune",
    "gemm:m=8,n=8,k=8",
    "--queue",
    `redis://127.0.0.1:${port}`,
    "--out",
    scratchFolder(),
  ];
  expect(await kernelpick(...words)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`cannot use Redis at 127.0.0.1:${port}`),
  });
});

test("rediss:// sends the server's name, but never an address in its place", async () => {
  const [names, port] = [new Set(), await freePort()];
  const server = createServer({
    SNICallback: (name, done) => names.add(name) && done(new Error()),
  });
  onTestFinished(() => void server.close());
  server.listen(port, "127.0.0.1");
  for (const host of ["127.0.0.1", "localhost"]) {
    await expect(connect(`rediss://${host}:${port}`)).rejects.toThrow("cannot use Redis");
  }
  expect([...names]).toEqual(["localhost"]);
});
