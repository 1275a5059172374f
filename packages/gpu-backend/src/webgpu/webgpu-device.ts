import type { Command, CommandList, Device, Recording } from "../device.js";
import { BasicWebGpuDevice } from "./basic-device.js";
import { bestClock } from "./clocks.js";
import { PassList } from "./command-list.js";
import { asDispatch, prepareOwned } from "./dispatches.js";

/**
 * Presents the caller's `GPUDevice` as a {@link Device}, with the features and limits that it has
 * enabled. Disposing of the result leaves the `GPUDevice` alive.
 */
export function webGpuDevice(gpuDevice: GPUDevice): Device {
  return new WebGpuDevice(gpuDevice, { owned: false });
}

export class WebGpuDevice extends BasicWebGpuDevice implements Device {
  record(commands: readonly Command[]): Promise<Recording> {
    return this.faults.perform(async () => {
      const dispatches = prepareOwned(this.gpu, commands.map(asDispatch));
      const clock = bestClock(this.gpu);
      return {
        measureMicros: (): Promise<number> =>
          this.faults.perform(() => clock.measureMicros(dispatches.encode)),
        dispose(): void {
          dispatches.dispose();
          clock.dispose();
        },
      };
    });
  }

  createCommandList(): CommandList {
    return new PassList(this.gpu, this.faults);
  }
}
