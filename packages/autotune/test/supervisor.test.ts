import type { Job } from "@kernelpick/autotune";
import { type Device, DeviceError } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { gemmFamily, type Kernel } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { expect, onTestFinished, test } from "vitest";
import { answer } from "../src/runner/protocol.js";
import { supervise } from "../src/runner/supervisor.js";
import { TrialExecutor } from "../src/runner/trial-executor.js";
import { naiveGemm } from "./naive-gemm.js";

/** A runner whose workers live in this process, each with a real device that `alter` may change. */
async function runnerWith(
  alter: (device: Device, worker: number, die: () => void) => void = () => undefined,
) {
  let workers = 0;
  const runner = await supervise((onReply, onDeath) => {
    const worker = ++workers;
    const executor = openWasmDevice().then((device) => {
      alter(device, worker, () => onDeath("killed"));
      return new TrialExecutor({ device, families: [gemmFamily] });
    });
    return { post: (request) => void answer(executor, request).then(onReply), terminate() {} };
  }, 1);
  onTestFinished(runner.close);
  const problem = gemm({ m: 8, n: 8, k: 8 });
  const job = { id: "job", problem, cache: "warm", stage: "search", limitSeconds: 100 } as const;
  const statusesOf = async (...entrants: Job["entrants"]) =>
    (await runner.measure({ ...job, entrants })).map(({ status }) => status);
  return { statusesOf, workers: () => workers };
}

const good = naiveGemm("wat");

test("a kernel that needs too much memory fails alone, and costs no worker", async () => {
  const { statusesOf, workers } = await runnerWith();
  const greedy: Kernel = { ...good, scratch: [{ name: "all", bytes: 2 ** 40 }] };
  expect(await statusesOf(greedy, good)).toEqual(["out-of-memory", "measured"]);
  expect(workers()).toBe(1);
});

test("when the device is lost at the third trial, the fourth has a new one", async () => {
  let trial = 0;
  const { statusesOf, workers } = await runnerWith((device, worker) => {
    const run = device.run.bind(device);
    const lost = () => Promise.reject(new DeviceError("device-lost", "unplugged"));
    device.run = (commands) => (worker === 1 && trial >= 3 ? lost() : run(commands));
  });
  const statuses = [];
  for (trial = 1; trial <= 4; trial++) statuses.push(...(await statusesOf(good)));
  expect(statuses).toEqual(["measured", "measured", "device-lost", "measured"]);
  expect(workers()).toBe(2);
});

test.each([
  [1, "measured"],
  [2, "crashed"],
])("a kernel whose worker dies %d time(s) is %s", async (deaths, status) => {
  const { statusesOf } = await runnerWith((device, worker, die) => {
    const run = device.run.bind(device);
    device.run = (commands) =>
      worker <= deaths && commands.some((of) => "program" in of) ? new Promise(die) : run(commands);
  });
  expect(await statusesOf(good)).toEqual([status]);
});

test("a worker that dies while a problem is set up costs no trial", async () => {
  const { statusesOf } = await runnerWith((device, worker, die) => {
    if (worker === 1) device.allocate = () => new Promise(die);
  });
  expect(await statusesOf(good)).toEqual(["measured"]);
});
