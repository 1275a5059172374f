import type { Program } from "@kernelpick/gpu-backend";
import { type BufferRange, type Command, type Device, rangeOf } from "@kernelpick/gpu-backend";
import { upload } from "@kernelpick/gpu-backend/instruments";
import type { Buffers, Family, Kernel } from "@kernelpick/kernels";
import { bindKernel } from "@kernelpick/kernels/core";
import type { Problem } from "@kernelpick/problem-key";
import type { Resources } from "../resources.js";
import { roundUp } from "../round-up.js";
import { allocateGuarded } from "./guarded-buffer.js";

/** Something that claims to solve a problem: one of our kernels, or a vendor's. */
export interface Candidate {
  /** One call on a set of operands. */
  commands(operands: Buffers): readonly Command[];
  /** Memory of its own that must stay poisoned, by the name of the buffer that it guards. */
  readonly guards?: readonly (readonly [string, BufferRange])[];
  /** It asks for its buffers' lengths, so they must be bound without their guards. */
  readonly measuresBuffers?: boolean;
  /**
   * For a library that is only timed for comparison, and has rounding of its own: it passes on the
   * first check alone, with a relative L2 error of at most this.
   */
  readonly allowedError?: number;
}

/** A compiled kernel, and the problem to try it on. */
export interface Attempt {
  readonly family: Family;
  readonly problem: Problem;
  readonly kernel: Kernel;
  readonly program: Program;
}

/** Gives a kernel its scratch memory and constants, which `resources` then holds. */
export async function equipKernel(
  device: Device,
  { family, problem, kernel, program }: Attempt,
  resources: Resources,
): Promise<Candidate> {
  const bound = bindKernel(kernel, problem, device.info);
  const measuresBuffers = kernel.source.includes("arrayLength");
  const own: Record<string, BufferRange> = {};
  const guards: [string, BufferRange][] = [];
  for (const { name, bytes, zeroed } of bound.scratch) {
    const scratch = await allocateGuarded(device, bytes);
    const { buffer, offset } = scratch.data;
    resources.hold(buffer);
    if (zeroed) device.fill(rangeOf(buffer, offset, roundUp(bytes, 4)), 0);
    own[name] = measuresBuffers ? scratch.data : scratch.exposed;
    for (const guard of scratch.guards) guards.push([name, guard]);
  }
  for (const { name, recipe } of kernel.constants ?? []) {
    if (!family.constant) throw new Error(`the family ${family.name} cannot compute "${name}"`);
    own[name] = await upload(device, family.constant(recipe));
    resources.hold(own[name].buffer);
  }
  return {
    commands: (operands) => bound.dispatches(program, { ...operands, ...own }),
    guards,
    measuresBuffers,
  };
}
