import type { Command, DeviceBuffer, Dispatch } from "@kernelpick/gpu-backend";
import {
  compileNow,
  prepareDispatches,
  webGpuBuffer,
  webGpuDevice,
} from "@kernelpick/gpu-backend/webgpu";
import type { Backend, Launch } from "./backend.js";

/** WebGPU's `GPUBufferUsage` flags, which are a global in browsers only. */
const usage = { copySource: 0x4, copyTarget: 0x8, storage: 0x80 };

export function onWebGpu(gpuDevice: GPUDevice): Backend {
  // One wrapper for each buffer, so that operands which share a buffer are seen to.
  const wrappers = new WeakMap<GPUBuffer, DeviceBuffer>();
  const flags = usage.storage | usage.copySource | usage.copyTarget;
  return {
    device: webGpuDevice(gpuDevice),
    immediate: {
      compile: (source) => compileNow(gpuDevice, source),
      allocate: (size) => webGpuBuffer(gpuDevice.createBuffer({ size, usage: flags })),
    },
    bufferOf(data: object): DeviceBuffer | string {
      if (!isGpuBuffer(data)) return "is neither a typed array nor a GPUBuffer";
      if (!(data.usage & usage.storage)) return "needs the usage GPUBufferUsage.STORAGE";
      if (data.size % 4 !== 0) return `has ${data.size} bytes, and WebGPU binds multiples of 4`;
      if (data.mapState !== "unmapped") return "is mapped; unmap it first";
      const buffer = wrappers.get(data) ?? webGpuBuffer(data);
      wrappers.set(data, buffer);
      return buffer;
    },
    prepare: (commands) => prepare(gpuDevice, commands),
  };
}

function isGpuBuffer(data: object): data is GPUBuffer {
  return "mapState" in data;
}

/** The scalars are left to the garbage collector, as an encoder may hold them for any time. */
function prepare(gpuDevice: GPUDevice, commands: readonly Command[]): Launch {
  const dispatches = commands.filter((command): command is Dispatch => "program" in command);
  const prepared = prepareDispatches(gpuDevice, dispatches);
  return (given) => {
    if (given && "dispatchWorkgroups" in given) return void prepared.encode(given);
    const encoder = given ?? gpuDevice.createCommandEncoder();
    const pass = encoder.beginComputePass();
    prepared.encode(pass);
    pass.end();
    if (!given) gpuDevice.queue.submit([encoder.finish()]);
    return undefined;
  };
}
