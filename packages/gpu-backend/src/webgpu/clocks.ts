import { readMapped, usage } from "./buffers.js";
import type { Encode } from "./dispatches.js";

/** Times dispatches, one measurement at a time. */
export interface Clock {
  measureMicros(encode: Encode): Promise<number>;
  dispose(): void;
}

/** An encoder that holds the dispatches as one pass. */
export function encodePass(
  device: GPUDevice,
  encode: Encode,
  descriptor: GPUComputePassDescriptor = {},
): GPUCommandEncoder {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass(descriptor);
  encode(pass);
  pass.end();
  return encoder;
}

export function bestClock(device: GPUDevice): Clock {
  return device.features.has("timestamp-query") ? timestampClock(device) : wallClock(device);
}

function timestampClock(device: GPUDevice): Clock {
  const size = 2 * BigUint64Array.BYTES_PER_ELEMENT;
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const resolved = device.createBuffer({ size, usage: usage.queryResolve | usage.copySource });
  const staging = device.createBuffer({ size, usage: usage.mapRead | usage.copyTarget });
  const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
  return {
    async measureMicros(encode: Encode): Promise<number> {
      const encoder = encodePass(device, encode, { timestampWrites });
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, staging, 0, size);
      device.queue.submit([encoder.finish()]);
      const [start = 0n, end = 0n] = new BigUint64Array(await readMapped(staging, size));
      return Number(end - start) / 1000;
    },
    dispose(): void {
      for (const resource of [querySet, resolved, staging]) resource.destroy();
    },
  };
}

/** Leaves out encoding, but counts the trip to the device and any work still queued there. */
function wallClock(device: GPUDevice): Clock {
  return {
    async measureMicros(encode: Encode): Promise<number> {
      const commands = encodePass(device, encode).finish();
      const start = performance.now();
      device.queue.submit([commands]);
      await device.queue.onSubmittedWorkDone();
      return 1000 * (performance.now() - start);
    },
    dispose(): void {},
  };
}
