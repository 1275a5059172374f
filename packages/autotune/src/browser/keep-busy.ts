import {
  type Command,
  type Device,
  type Dispatch,
  type Recording,
  rangeOf,
} from "@kernelpick/gpu-backend";
import { instruments } from "@kernelpick/gpu-backend/instruments";

/** A sample waits for the filler before it, so each is short. */
const fillerMicros = 2000;
/** The gaps within a trial are too short to lower the clock, and a filler would lengthen them. */
const harmlessGapMilliseconds = 10;
/** Long enough to bridge the compiling of a kernel. */
const lingerMilliseconds = 2000;

/**
 * A GPU that idles between short samples falls to a fraction of its clock. This fills the gaps with
 * arithmetic that touches no operand, for as long as samples keep coming.
 */
export async function keptBusy(device: Device): Promise<Device> {
  const record = device.record.bind(device);
  const filler = await fillerOn(device);
  let [until, sampling] = [0, 0];
  let running: Promise<void> | undefined;
  let pending: ReturnType<typeof setTimeout> | undefined;

  function fill(): void {
    if (running || sampling > 0 || performance.now() > until) return;
    // A fault of the device is for the next trial to report.
    const stop = (): void => {
      until = 0;
    };
    running = device
      .run([filler])
      .catch(stop)
      .then(() => {
        running = undefined;
        fill();
      });
  }

  async function inGap(recording: Recording): Promise<number> {
    sampling++;
    try {
      // Work in one queue may overlap, which would count against the sample.
      await running;
      return await recording.measureMicros();
    } finally {
      sampling--;
      until = performance.now() + lingerMilliseconds;
      clearTimeout(pending);
      pending = setTimeout(fill, harmlessGapMilliseconds);
    }
  }

  return Object.assign(device, {
    async record(commands: readonly Command[]): Promise<Recording> {
      const recording = await record(commands);
      return { measureMicros: () => inGap(recording), dispose: () => recording.dispose() };
    },
  });
}

async function fillerOn(device: Device): Promise<Dispatch> {
  const { source, groups, threads, turns } = instruments[device.info.backend].ceilingKernels(
    device.info,
  );
  const program = await device.compile(source);
  const range = rangeOf(await device.allocate(16 * threads));
  const lasting = (count: number): Dispatch => ({
    program,
    entry: "multiply",
    arguments: [{ range }, { scalar: "u32", value: count }, { scalar: "f32", value: 0.5 }],
    grid: [groups, 1, 1],
    block: [threads, 1, 1],
  });
  const recording = await device.record([lasting(turns)]);
  const micros = Math.min(await recording.measureMicros(), await recording.measureMicros());
  recording.dispose();
  return lasting(Math.ceil(turns * Math.min(4, fillerMicros / micros)));
}
