import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Family, refusalOf } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { findFamily } from "./family-of.js";
import { bytesOf, guardBytes } from "./verify/guarded-buffer.js";

/** The rest is left for scratch memory, the driver and other programs. */
const usableShare = 0.85;

/**
 * Why a problem cannot be run on a device, or nothing if it can.
 * @internal
 */
export function refusalOn(
  device: DeviceInfo,
  problem: Problem,
  families: readonly Family[],
): string | undefined {
  const family = findFamily(problem.op, families);
  return (
    refusalOf(problem, families) ??
    (family && (lackOfRoom(device, problem, family) ?? family.refusal(problem, device)))
  );
}

function lackOfRoom(device: DeviceInfo, problem: Problem, family: Family): string | undefined {
  const sizes = family.operands(problem).map(bytesOf);
  const [total, largest] = [sizes.reduce((sum, bytes) => sum + bytes, 0), Math.max(...sizes)];
  const [room, roomForOne] = [usableShare * device.memoryBytes, device.limits.bufferBytes];
  if (total > room) {
    return `it needs ${gibibytes(total)}, and the device has room for ${gibibytes(room)}`;
  }
  return largest + 2 * guardBytes > roomForOne
    ? `an operand needs ${gibibytes(largest)}, and a buffer holds ${gibibytes(roomForOne)}`
    : undefined;
}

function gibibytes(bytes: number): string {
  return `${Number((bytes / 2 ** 30).toPrecision(3))} GiB`;
}
