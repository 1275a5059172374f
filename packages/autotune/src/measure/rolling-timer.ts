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

const leastSlices = 3;

/**
 * Makes each sample the median of several short ones. When the system gives the processor to
 * another program for some milliseconds, that spoils one of them and not the sample.
 */
export function inSlices(slice: Timer, count: number, sampleMicros: number): Timer {
  let fastest = slice.firstMicros;
  async function sample(): Promise<number> {
    // A browser's slices are slow to take, since it repeats each until its clock can read it.
    const end = performance.now() + (4 * sampleMicros) / 1000;
    const slices: number[] = [];
    const hasTime = (): boolean => slices.length < leastSlices || performance.now() < end;
    // A spoilt slice must not pass for a long one, so length is judged by the fastest ever seen.
    while (slices.length < count && slices.length * fastest < sampleMicros && hasTime()) {
      slices.push(await slice.sample());
      fastest = Math.min(fastest, ...slices);
    }
    return slices.sort((first, second) => first - second)[(slices.length - 1) >> 1] as number;
  }
  return { firstMicros: slice.firstMicros, sample };
}
