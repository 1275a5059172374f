import type { Command, Device } from "@kernelpick/gpu-backend";
import { medianMicros } from "@kernelpick/kernel-cache-nearest";
import { expect, test } from "vitest";
import { inSlices, startRollingTimer } from "../src/measure/rolling-timer.js";
import { beside, interleave, plausible, startTimer } from "../src/measure/timer.js";
import { Resources } from "../src/resources.js";

type Timed = Command & { micros: number; set: number };

/** A device whose clock shows only whole ticks, and where starting a recording costs 8 µs. */
function deviceTicking(tickMicros: number) {
  let now = 0;
  const log: Timed[] = [];
  const reading = () => tickMicros * Math.floor(now / tickMicros);
  const record = async (commands: readonly Timed[]) => ({
    async measureMicros() {
      const start = reading();
      now += commands.reduce((sum, { micros }) => sum + micros, 8);
      log.push(...commands);
      return reading() - start;
    },
    dispose: () => undefined,
  });
  return { device: { record } as unknown as Device, log };
}

const timerOf = (device: Device, micros: number, sets = 1) => {
  const call = (set: number): Timed[] => [{ enqueue: () => undefined, micros, set }];
  return startTimer(device, { call, sets, sampleMicros: 1500 }, new Resources());
};
const sampling = { rounds: 5, patienceMicros: 1e9 };

test.each([
  [10, 20],
  [20, 10],
])("a clock that ticks every 65,536 ns tells %d µs from %d", async (...times) => {
  const { device } = deviceTicking(65.536);
  const timers = [await timerOf(device, times[0]), await timerOf(device, times[1])];
  const measured = (await interleave(timers, sampling)).map((samplesMicros) =>
    medianMicros({ outcome: { status: "measured", samplesMicros, relativeError: 0 } }),
  );
  for (const [index, micros] of measured.entries()) {
    expect(micros / (times[index] ?? 0)).toBeCloseTo(1, 1);
  }
});

test("a sample goes through every set of operands equally", async () => {
  const { device, log } = deviceTicking(0.001);
  const timer = await timerOf(device, 400, 7);
  log.length = 0;
  await timer.sample();
  expect(log.map(({ set }) => set)).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a rolling timer's samples are short, and go on through the sets", async () => {
  const { device, log } = deviceTicking(0.001);
  let next = 0;
  const call = (): Timed[] => [{ enqueue: () => undefined, micros: 500, set: next++ }];
  const timer = await startRollingTimer(device, call, 1500);
  log.length = 0;
  expect([await timer.sample(), await timer.sample()].map(Math.round)).toEqual([503, 503]);
  expect(log.map(({ set }) => set)).toEqual([4, 5, 6, 7, 8, 9]);
});

test("candidates take turns, in alternating order", async () => {
  const { device, log } = deviceTicking(0.001);
  const timers = [await timerOf(device, 2000), await timerOf(device, 3000)];
  log.length = 0;
  await interleave(timers, { ...sampling, rounds: 3 });
  expect(log.map(({ micros }) => micros)).toEqual([2000, 3000, 3000, 2000, 2000, 3000]);
});

test("a clear loser is dropped after one sample", async () => {
  const { device } = deviceTicking(0.001);
  const lengthAt = async (cutoffMicros: number) =>
    (await interleave([await timerOf(device, 100)], { ...sampling, cutoffMicros }))[0]?.length;
  expect([await lengthAt(10), await lengthAt(90), await lengthAt(110)]).toEqual([1, 1, 5]);
});

test("impossible samples are discarded", () => {
  expect(plausible([10, -3, Number.NaN, 0, 11, 1.8e16, 0.01, 30, 12])).toEqual([10, 11, 30, 12]);
  expect(plausible([-1, Number.POSITIVE_INFINITY])).toEqual([]);
});

test("a good guess at a call's time sizes the sample at once", async () => {
  const { device, log } = deviceTicking(0.001);
  const call = (set: number): Timed[] => [{ enqueue: () => undefined, micros: 110, set }];
  const options = { call, sets: 1, sampleMicros: 1500, expectedMicros: 100 };
  await startTimer(device, options, new Resources());
  expect(log).toHaveLength(15);
});

test("beside a reference, rounds go on while they disagree", async () => {
  let round = 0;
  const unsteady = { firstMicros: 100, sample: async () => 100 + 5 * round++ };
  const steady = { firstMicros: 100, sample: async () => 100 };
  const [samples] = await beside([unsteady], steady, { ...sampling, cutoffRatio: 2 });
  expect(samples).toHaveLength(5);
});

test("beside a reference, a loser is judged by their ratio", async () => {
  const { device } = deviceTicking(0.001);
  const lengthsAt = async (cutoffRatio: number) => {
    const timers = [await timerOf(device, 200), await timerOf(device, 100)] as const;
    return (await beside([timers[0]], timers[1], { ...sampling, cutoffRatio })).map(
      ({ length }) => length,
    );
  };
  expect([await lengthsAt(1.5), await lengthsAt(2.5)]).toEqual([
    [1, 1],
    [2, 2],
  ]);
});

test("a slice that another program interrupts does not spoil its sample", async () => {
  const slices = [6000, 100, 101, 99, 3100];
  const timer = inSlices({ firstMicros: 100, sample: async () => slices.shift() ?? 0 }, 5, 1500);
  expect(await timer.sample()).toBe(101);
});
