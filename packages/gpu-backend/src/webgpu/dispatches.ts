import type { Argument, BufferRange, Dispatch } from "../device.js";
import { DeviceError } from "../device-error.js";
import { gpuBufferOf, roundUp, usage } from "./buffers.js";
import { entryPointOf } from "./program.js";

/** Dispatches with their bind groups made and their scalars on the device. */
export interface PreparedDispatches {
  /** Adds the dispatches to a pass, which may be anyone's. It can be called any number of times. */
  encode(pass: GPUComputePassEncoder): void;
  /** Frees the scalars. Call it after the last pass has been submitted. */
  dispose(): void;
}

/** The coarsest alignment that WebGPU may ask of a binding. */
const bindingAlignment = 256;

/** Readies dispatches for encoding. Each keeps scalars of its own, however many share a pass. */
export function prepareDispatches(
  device: GPUDevice,
  dispatches: readonly Dispatch[],
): PreparedDispatches {
  const owned: GPUBuffer[] = [];
  const create = (size: number, flags: number): GPUBuffer => {
    const buffer = device.createBuffer({ size, usage: flags });
    owned.push(buffer);
    return buffer;
  };
  const bindRange = (range: BufferRange): GPUBufferBinding =>
    // An empty binding is invalid, but an empty operand is not.
    range.bytes === 0
      ? { buffer: create(bindingAlignment, usage.storage) }
      : { buffer: gpuBufferOf(range), offset: range.offset, size: roundUp(range.bytes, 4) };

  const { data, slots } = packScalars(dispatches);
  const uniforms = create(data.byteLength, usage.uniform | usage.copyTarget);
  device.queue.writeBuffer(uniforms, 0, data);

  const steps = dispatches.map((dispatch, index) => {
    const { pipeline, layout } = entryPointOf(dispatch);
    const resources = dispatch.arguments
      .filter((one) => "range" in one)
      .map(({ range }) => bindRange(range));
    const slot = slots[index];
    if (slot?.size) resources.push({ buffer: uniforms, ...slot });
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = entries.length > 0 && device.createBindGroup({ layout: layout(), entries });
    return { pipeline, group, grid: dispatch.grid };
  });

  return {
    encode(pass: GPUComputePassEncoder): void {
      for (const { pipeline, group, grid } of steps) {
        pass.setPipeline(pipeline);
        if (group) pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(...grid);
      }
    },
    dispose(): void {
      for (const buffer of owned) buffer.destroy();
    },
  };
}

/** Lays out every dispatch's scalars as a uniform struct, in one block of memory. */
function packScalars(dispatches: readonly Dispatch[]): {
  data: ArrayBuffer;
  slots: { offset: number; size: number }[];
} {
  let end = 0;
  const structs = dispatches.map((dispatch) => {
    const scalars = dispatch.arguments.filter((argument) => !("range" in argument));
    const offset = end;
    end += roundUp(4 * scalars.length, bindingAlignment);
    return { scalars, slot: { offset, size: roundUp(4 * scalars.length, 16) } };
  });
  const view = new DataView(new ArrayBuffer(end));
  for (const { scalars, slot } of structs) {
    for (const [index, scalar] of scalars.entries())
      setScalar(view, slot.offset + 4 * index, scalar);
  }
  return { data: view.buffer, slots: structs.map(({ slot }) => slot) };
}

function setScalar(view: DataView, offset: number, argument: Argument): void {
  if (!("scalar" in argument)) throw new DeviceError("launch-failed", "tensor maps need CUDA");
  const { scalar, value } = argument;
  if (scalar === "f32") view.setFloat32(offset, value, true);
  else if (scalar === "i32" || scalar === "u32") view.setUint32(offset, value, true);
  else throw new DeviceError("launch-failed", `WGSL has no ${scalar} scalars`);
}
