import { type BufferRange, type Device, rangeOf } from "@kernelpick/gpu-backend";
import { poison } from "@kernelpick/gpu-backend/instruments";
import type { Operand } from "@kernelpick/kernels";
import { storageBytes } from "@kernelpick/kernels/core";
import { roundUp } from "../round-up.js";

/** A stray write lands here, where it is seen, and a stray read finds NaN. */
export const guardBytes = 16384;

/** Memory with a poisoned guard zone on either side. */
export interface GuardedBuffer {
  /** With the guards. */
  readonly whole: BufferRange;
  readonly data: BufferRange;
  readonly guards: readonly BufferRange[];
  /** The data, and as much of the guard after it as one binding can reach. */
  readonly exposed: BufferRange;
}

/** Allocates a guarded buffer, poisoned throughout. */
export async function allocateGuarded(device: Device, bytes: number): Promise<GuardedBuffer> {
  // So that the guard after the data can be bound by itself.
  const aligned = roundUp(bytes, 256);
  const buffer = await device.allocate(aligned + 2 * guardBytes);
  const whole = rangeOf(buffer);
  device.fill(whole, poison);
  const reach = Math.max(bytes, Math.min(aligned + guardBytes, device.info.limits.bindingBytes));
  return {
    whole,
    data: rangeOf(buffer, guardBytes, bytes),
    guards: [rangeOf(buffer, 0, guardBytes), rangeOf(buffer, guardBytes + aligned)],
    exposed: rangeOf(buffer, guardBytes, reach),
  };
}

export function bytesOf({ type, length }: Operand): number {
  return length * storageBytes[type];
}
