/** Workgroups: their limits, and a count of them folded onto the two axes of a grid. */
import type { Triple } from "@kernelpick/gpu-backend";
import { always, and, inRange, type Predicate } from "@kernelpick/predicates";
import type { Size } from "../../kernel.js";
import { code } from "../../source-text.js";

/** What every WebGPU device allows, compatibility mode included. */
const guaranteed = { threads: 128, sharedBytes: 16384 };

/** What a workgroup of this size asks of a device. */
export function fitsGroup(threads: number, sharedBytes: number): Predicate {
  return and(
    threads > guaranteed.threads
      ? inRange("device.limits.threadsPerGroup", { min: threads })
      : always,
    sharedBytes > guaranteed.sharedBytes
      ? inRange("device.limits.sharedBytesPerGroup", { min: sharedBytes })
      : always,
  );
}

/** The built-in values that `groupIndex` and most entry points need. */
export const builtins = code`
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,`;

/** Defines `groupIndex`. The fold may add groups past the count, which an entry point must ignore. */
export const groupIndex = code`
  // An axis of the grid is too short for a large problem, so groups are counted row by row.
  fn groupIndex(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }`;

/** The grid for a count of groups, which is a name, a product or a call. */
export function foldedGrid(groups: string): Triple<Size> {
  const rows = `ceil(${groups} / device.limits.groupsX)`;
  return [`ceil(${groups} / max(1, ${rows}))`, rows, 1];
}
