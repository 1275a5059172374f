import type { Command, Device, Recording } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";

/** What it takes to read a clock well. */
interface Calibration {
  /** True without timestamps. */
  readonly isWall: boolean;
  /** What the clock reads when nothing runs. */
  readonly idleMicros: number;
  /** A sample this long makes the clock's step and its idle reading small errors. */
  readonly leastMicros: number;
}

/** Chrome rounds timestamps to this. */
const timestampStepMicros = 65.536;
const stepsPerSample = { timestamps: 20, wall: 25 };
const tripsPerSample = 8;
/** However poor the clock, a submission stays far below a watchdog's two seconds. */
const longestSampleMicros = 150_000;
/** Bounds one step, since a reading of next to nothing says little about the true time. */
const greatestGrowth = 16;
const mostCommands = 8192;
const idleReadings = 5;
/** An engine optimises a function in the background, once it has run for a while. */
const warmUpMilliseconds = 40;

/**
 * Makes a device's times trustworthy in a browser, which rounds every clock and, without
 * timestamps, adds a trip to another process that is longer than most kernels. Commands are
 * repeated until they outlast both, and the idle reading is taken off.
 */
export async function withSteadyClock(device: Device): Promise<Device> {
  const calibration = await calibrate(device);
  const record = device.record.bind(device);
  const warmed = new WeakSet<object>();
  return Object.assign(device, {
    async record(commands: readonly Command[]): Promise<Recording> {
      const programs = commands.flatMap((command) => ("program" in command ? command.program : []));
      if (traitsOf(device.info).runsOnHost && !programs.every((program) => warmed.has(program))) {
        const end = performance.now() + warmUpMilliseconds;
        while (performance.now() < end) await device.run(commands);
        for (const program of programs) warmed.add(program);
      }
      return repeated(record, commands, calibration);
    },
  });
}

async function calibrate(device: Device): Promise<Calibration> {
  if (device.info.features.includes("timestamp-query")) {
    return {
      isWall: false,
      idleMicros: 0,
      leastMicros: stepsPerSample.timestamps * timestampStepMicros,
    };
  }
  const nothing = await device.record([]);
  const readings: number[] = [];
  while (readings.length < idleReadings) readings.push(await nothing.measureMicros());
  nothing.dispose();
  const idleMicros = readings.sort((first, second) => first - second)[idleReadings >> 1] ?? 0;
  const wanted = stepsPerSample.wall * wallStepMicros() + tripsPerSample * idleMicros;
  return { isWall: true, idleMicros, leastMicros: Math.min(wanted, longestSampleMicros) };
}

/** From 5 µs to a millisecond or more, by the browser and the page's isolation. */
function wallStepMicros(): number {
  const step = (): number => {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    return now - start;
  };
  return 1000 * Math.min(step(), step(), step());
}

async function repeated(
  record: Device["record"],
  commands: readonly Command[],
  { isWall, idleMicros, leastMicros }: Calibration,
): Promise<Recording> {
  const mostRepeats = Math.ceil(mostCommands / Math.max(1, commands.length));
  for (let repeats = 1; ; ) {
    const recording = await record(Array.from({ length: repeats }, () => commands).flat());
    const read = async (): Promise<number> =>
      Math.max(0, (await recording.measureMicros()) - idleMicros);
    const first = await read();
    // A late reading of the wall clock must not pass for a long sample, unless a second is costly.
    const isDoubtful = isWall && first >= leastMicros && first < longestSampleMicros;
    const micros = isDoubtful ? Math.min(first, await read()) : first;
    if (micros >= leastMicros || repeats >= mostRepeats) {
      let unspent: number | undefined = micros;
      return {
        async measureMicros(): Promise<number> {
          const sample = unspent ?? (await read());
          unspent = undefined;
          return sample / repeats;
        },
        dispose: (): void => recording.dispose(),
      };
    }
    recording.dispose();
    const growth = Math.min(greatestGrowth, (1.25 * leastMicros) / micros);
    repeats = Math.min(mostRepeats, Math.ceil(repeats * growth));
  }
}
