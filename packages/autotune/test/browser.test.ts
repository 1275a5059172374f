import { autotune } from "@kernelpick/autotune/browser";
import type { Command, Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { builtInFamilies } from "@kernelpick/kernels";
import { parseProblem } from "@kernelpick/problem-key";
import { createSelector } from "@kernelpick/selector";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { keptBusy } from "../src/browser/keep-busy.js";
import { withSteadyClock } from "../src/browser/steady-clock.js";
import { mindingWatchdog } from "../src/browser/watchdog.js";
import { interleave, startTimer } from "../src/measure/timer.js";
import { withResources } from "../src/resources.js";

interface Clock {
  timestamps: boolean;
  stepMicros: number;
  /** The trip to the GPU's process, which varies by a fifth. */
  tripMicros: number;
}

/** A GPU in simulated time, whose commands say how long they take. */
function simulatedGpu({ timestamps, stepMicros, tripMicros }: Clock) {
  let now = 0;
  const submissions: number[] = [];
  const read = () => stepMicros * Math.floor(now / stepMicros);
  vi.spyOn(performance, "now").mockImplementation(() => {
    now += 7;
    return read() / 1000;
  });
  const device = {
    info: { backend: "webgpu", features: timestamps ? ["timestamp-query"] : [] },
    record: async (commands: { micros: number }[]) => ({
      dispose() {},
      async measureMicros() {
        const busy = commands.reduce((sum, { micros }) => sum + micros, 0);
        const trip = tripMicros * (1 + 0.2 * Math.sin(submissions.push(busy)));
        if (timestamps) now += trip;
        const start = read();
        now += busy + (timestamps ? 0 : trip);
        return read() - start;
      },
    }),
  };
  return { device: device as unknown as Device, submissions };
}

/** The median times that a search would find for kernels of these true times. */
function timesOn(device: Device, trueMicros: number[]) {
  return withResources(async (resources) => {
    const timers = [];
    for (const micros of trueMicros) {
      const call = () => [{ micros } as unknown as Command];
      const sampleMicros = traitsOf(device.info).sampleMicros.search;
      timers.push(await startTimer(device, { call, sets: 1, sampleMicros }, resources));
    }
    const samples = await interleave(timers, { rounds: 3, patienceMicros: 1e9 });
    return samples.map((own) => own.sort((first, second) => first - second)[1]);
  });
}

afterEach(() => vi.restoreAllMocks());

describe.each([
  ["timestamps of 65 µs", { timestamps: true, stepMicros: 65.536, tripMicros: 2000 }],
  ["no timestamps", { timestamps: false, stepMicros: 100, tripMicros: 3000 }],
  ["no timestamps and a clock of 1 ms", { timestamps: false, stepMicros: 1000, tripMicros: 500 }],
])("with %s", (_name, clock) => {
  const trueMicros = [10, 20, 2, 300, 20, 10, 9000];

  test("kernels are timed to within 5%, in any order, in short submissions", async () => {
    const { device, submissions } = simulatedGpu(clock);
    const times = await timesOn(await withSteadyClock(device), trueMicros);
    for (const [index, micros] of trueMicros.entries()) {
      expect(Math.abs(times[index] / micros - 1), `${micros} µs`).toBeLessThan(0.05);
    }
    expect(Math.max(...submissions)).toBeLessThan(100_000);
  });

  test("a slow kernel is never repeated within a submission", async () => {
    const { device, submissions } = simulatedGpu(clock);
    await timesOn(await withSteadyClock(device), [400_000]);
    expect(Math.max(...submissions)).toBe(400_000);
  });
});

test("a browser that looks at the GPU ten times a second still gets short submissions", async () => {
  const { device, submissions } = simulatedGpu({
    timestamps: false,
    stepMicros: 1000,
    tripMicros: 100_000,
  });
  const [fast, slow] = await timesOn(await withSteadyClock(device), [100, 200]);
  expect(fast).toBeLessThan(0.7 * slow);
  expect(Math.max(...submissions)).toBeLessThan(500_000);
});

test("a GPU is kept busy between samples, never during one, and not for long after the last", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  onTestFinished(vi.useRealTimers);
  const log: string[] = [];
  async function work(name: string) {
    log.push(name);
    await new Promise((resolve) => setTimeout(resolve, 2));
    log.push("end");
    return 2000;
  }
  const opening = keptBusy({
    info: { backend: "webgpu", computeUnits: 1, limits: { threadsPerGroup: 64 } },
    compile: async () => ({}),
    allocate: async (bytes: number) => ({ bytes }),
    run: () => work("filler"),
    record: async () => ({ measureMicros: () => work("sample"), dispose() {} }),
  } as unknown as Device);
  await vi.runAllTimersAsync();
  const recording = await (await opening).record([]);
  log.length = 0;
  for (const gap of [21, 10_000]) {
    void recording.measureMicros();
    await vi.advanceTimersByTimeAsync(gap);
  }
  expect(log.join(" ")).toMatch(/^(sample end( filler end){3,1100} ?){2}$/);
});

test("a problem that could trip the watchdog is refused, but only on a real GPU", () => {
  const ceilings = { flopsPerMicro: 2e5, bytesPerMicro: 2e4, launchMicros: 5 };
  const refusal = (text: string, device: Partial<DeviceInfo>) =>
    mindingWatchdog(builtInFamilies, device as DeviceInfo, ceilings)[0].refusal(parseProblem(text));
  const [modest, huge] = ["gemm:m=1024,n=1024,k=1024", "gemm:m=4096,n=4096,k=4096"];
  expect(refusal(modest, { backend: "webgpu" })).toBeUndefined();
  expect(refusal(huge, { backend: "webgpu" })).toContain("freeze the display");
  expect(refusal(huge, { backend: "webgpu", software: true })).toBeUndefined();
  expect(refusal(huge, { backend: "wasm" })).toBeUndefined();
});

test.for([
  [{ shortlist: undefined }, "shortlist must be a selector"],
  [{ problems: ["gemm:m=1,n=1,k=1"] }, "problems must be a list"],
  [{ budgetSeconds: undefined }, "budgetSeconds must be 0 or more"],
])("autotune refuses bad options %# before it opens anything", async ([changes, message]) => {
  const shortlist = createSelector({ kernels: [], library: { kind: "rows", rows: [] } });
  const options = { shortlist, problems: [], budgetSeconds: 1, ...changes };
  await expect(autotune(options)).rejects.toThrow(message);
});
