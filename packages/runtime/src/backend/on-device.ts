import type { Device, DeviceBuffer } from "@kernelpick/gpu-backend";
import { CallError } from "../call-error.js";
import type { Backend } from "./backend.js";

export function isDevice(given: unknown): given is Device {
  return "allocate" in Object(given);
}

export function onDevice(device: Device): Backend<Device> {
  const { backend } = device.info;
  const isOurs = (data: object): data is DeviceBuffer =>
    "bytes" in data && (backend === "cuda" ? "address" : "dispose") in data;
  return {
    device,
    async allocate(bytes, zeroed) {
      const buffer = await device.allocate(bytes);
      if (zeroed) device.fill({ buffer, offset: 0, bytes }, 0);
      return buffer;
    },
    copy:
      backend === "webgpu" ? undefined : (from, to) => ({ enqueue: () => device.copy(from, to) }),
    bufferOf: (data) =>
      isOurs(data) ? data : `is neither a typed array nor a buffer of this ${backend} device`,
    prepare: (commands, outcome) => (encoder) => {
      if (encoder) throw new CallError("an encoder needs a runtime that was made on its GPUDevice");
      return device.run(commands).then(() => outcome);
    },
  };
}
