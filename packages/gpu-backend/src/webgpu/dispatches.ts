import type { BufferRange, Command, Dispatch } from "../device.js";
import { DeviceError } from "../device-error.js";
import { bindingAlignment, gpuBufferOf, roundUp, usage } from "./buffers.js";
import { entryPointOf } from "./program.js";
import { ScalarArena, scalarWords } from "./scalar-arena.js";

/** Adds dispatches to a pass, which may be anyone's. It can be called any number of times. */
export type Encode = (pass: GPUComputePassEncoder) => void;

/** Where dispatches get the memory that they bind besides their ranges. */
interface Supply {
  createBuffer(size: number, usage: number): GPUBuffer;
  uniform(words: readonly number[]): GPUBufferBinding;
}

/** More than the distinct launches in one step of a model. */
const uniformsKept = 256;

/**
 * Makes a function that readies dispatches for the caller's own passes. Each keeps its scalars
 * however many share a pass, and whenever that is submitted; the garbage collector frees them.
 *
 * @param device - The device whose passes will hold the dispatches.
 * @example
 * ```js
 * import { compileNow, dispatchPreparer, requestGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const gpuDevice = await requestGpuDevice(navigator.gpu, {});
 * const program = compileNow(gpuDevice, "@compute @workgroup_size(1) fn main() {}");
 * const prepare = dispatchPreparer(gpuDevice);
 * const encode = prepare([{ program, entry: "main", arguments: [], grid: [1, 1, 1] }]);
 *
 * const encoder = gpuDevice.createCommandEncoder();
 * const pass = encoder.beginComputePass();
 * encode(pass);
 * pass.end();
 * gpuDevice.queue.submit([encoder.finish()]);
 * ```
 */
export function dispatchPreparer(device: GPUDevice): (dispatches: readonly Dispatch[]) => Encode {
  const createBuffer = (size: number, usage: number): GPUBuffer =>
    device.createBuffer({ size, usage });
  const arena = new ScalarArena(device, createBuffer);
  // The layers of a model differ in their buffers alone, so they can share their scalars.
  const uniforms = new Map<string, GPUBufferBinding>();
  const uniform = (words: readonly number[]): GPUBufferBinding => {
    const key = words.join();
    const known = uniforms.get(key);
    if (known) return known;
    if (uniforms.size >= uniformsKept) uniforms.clear();
    const binding = arena.add(words);
    uniforms.set(key, binding);
    return binding;
  };
  return (dispatches) => prepare(device, dispatches, { createBuffer, uniform });
}

/** Readies dispatches with memory of their own, to be disposed of after the last submission. */
export function prepareOwned(
  device: GPUDevice,
  dispatches: readonly Dispatch[],
): { encode: Encode; dispose(): void } {
  const owned: GPUBuffer[] = [];
  const createBuffer = (size: number, usage: number): GPUBuffer => {
    const buffer = device.createBuffer({ size, usage });
    owned.push(buffer);
    return buffer;
  };
  const arena = new ScalarArena(device, createBuffer);
  return {
    encode: prepare(device, dispatches, { createBuffer, uniform: (words) => arena.add(words) }),
    dispose(): void {
      for (const buffer of owned) buffer.destroy();
    },
  };
}

export function asDispatch(command: Command): Dispatch {
  if ("enqueue" in command) throw new DeviceError("launch-failed", "WebGPU has no library calls");
  return command;
}

function prepare(device: GPUDevice, dispatches: readonly Dispatch[], supply: Supply): Encode {
  const steps = dispatches.map((dispatch) => {
    const { pipeline, layout } = entryPointOf(dispatch);
    const entries = resourcesOf(dispatch, supply).map((resource, binding) => ({
      binding,
      resource,
    }));
    const group = entries.length > 0 && device.createBindGroup({ layout: layout(), entries });
    const [x, y, z] = dispatch.grid;
    return { pipeline, group, x, y, z };
  });
  return (pass) => {
    for (const { pipeline, group, x, y, z } of steps) {
      pass.setPipeline(pipeline);
      if (group) pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(x, y, z);
    }
  };
}

function resourcesOf({ arguments: given }: Dispatch, supply: Supply): GPUBufferBinding[] {
  const resources = given.filter((one) => "range" in one).map(({ range }) => bind(range, supply));
  const words = scalarWords(given);
  if (words.length > 0) resources.push(supply.uniform(words));
  return resources;
}

function bind(range: BufferRange, supply: Supply): GPUBufferBinding {
  // An empty binding is invalid, but an empty operand is not.
  if (range.bytes === 0) return { buffer: supply.createBuffer(bindingAlignment, usage.storage) };
  return { buffer: gpuBufferOf(range), offset: range.offset, size: roundUp(range.bytes, 4) };
}
