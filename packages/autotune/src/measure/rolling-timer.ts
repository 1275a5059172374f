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
