import type { Command, Device } from "@kernelpick/gpu-backend";
import { callsFilling, type Timer } from "./timer.js";

/**
 * A timer for a device on which recording costs nothing. A processor takes many samples' time to
 * go through all the sets of operands, so each sample goes on from where the last one stopped:
 * `nextCall` gives a call on the set that was used longest ago.
 */
export async function startRollingTimer(
  device: Device,
  nextCall: () => readonly Command[],
  sampleMicros: number,
): Promise<Timer> {
  let calls = 1;
  async function sample(): Promise<number> {
    const commands = Array.from({ length: calls }, nextCall).flat();
    if (commands.length === 0) return 0;
    const recording = await device.record(commands);
    return (await recording.measureMicros().finally(() => recording.dispose())) / calls;
  }
  for (;;) {
    const firstMicros = await sample();
    const wanted = callsFilling(sampleMicros, calls, firstMicros * calls);
    if (wanted <= calls) return { firstMicros, sample };
    calls = wanted;
  }
}

/**
 * Makes each sample the median of several short ones. When the system gives the processor to
 * another program for some milliseconds, that spoils one of them and not the sample.
 */
export function inSlices(slice: Timer, count: number, sampleMicros: number): Timer {
  async function sample(): Promise<number> {
    const end = performance.now() + (4 * sampleMicros) / 1000;
    const slices = [await slice.sample()];
    const isShort = (): boolean => slices.length * Math.min(...slices) < sampleMicros;
    while (slices.length < count && isShort() && performance.now() < end) {
      slices.push(await slice.sample());
    }
    return slices.sort((first, second) => first - second)[(slices.length - 1) >> 1] as number;
  }
  return { firstMicros: slice.firstMicros, sample };
}
