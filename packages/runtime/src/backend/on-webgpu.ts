import type { Command, DeviceBuffer, Dispatch } from "@kernelpick/gpu-backend";
import {
  compileNow,
  dispatchPreparer,
  type Encode,
  webGpuBuffer,
} from "@kernelpick/gpu-backend/webgpu";
import { CallError } from "../call-error.js";
import type { Choice } from "../runtime.js";
import type { Backend, BasicDevice, Launch } from "./backend.js";

/** WebGPU's `GPUBufferUsage` flags, which are a global in browsers only. */
const storage = 0x80;
const copySource = 0x4;
const copyTarget = 0x8;

export function onWebGpu<Reached extends BasicDevice>(
  gpuDevice: GPUDevice,
  present: (gpuDevice: GPUDevice) => Reached,
): Backend<Reached> {
  if (!("queue" in Object(gpuDevice))) {
    throw new CallError("a runtime needs a device, such as `await adapter.requestDevice()`");
  }
  // One wrapper for each buffer, so that operands which share a buffer are seen to.
  const wrappers = new WeakMap<GPUBuffer, DeviceBuffer>();
  const prepare = dispatchPreparer(gpuDevice);
  const allocate = (size: number): DeviceBuffer =>
    webGpuBuffer(gpuDevice.createBuffer({ size, usage: storage | copySource | copyTarget }));
  return {
    device: present(gpuDevice),
    immediate: { compile: (source) => compileNow(gpuDevice, source), allocate },
    allocate: async (bytes) => allocate(bytes),
    bufferOf(data: object): DeviceBuffer | string {
      if (!isGpuBuffer(data)) return "is neither a typed array nor a GPUBuffer";
      // A buffer that passed once always will: one for storage can be mapped at its creation only.
      const known = wrappers.get(data);
      if (known) return known;
      if (!(data.usage & storage)) return "needs the usage GPUBufferUsage.STORAGE";
      if (data.size % 4 !== 0) return `has ${data.size} bytes, and WebGPU binds multiples of 4`;
      if (data.mapState !== "unmapped") return "is mapped; unmap it first";
      const buffer = webGpuBuffer(data);
      wrappers.set(data, buffer);
      return buffer;
    },
    prepare(commands: readonly Command[], outcome: Promise<Choice>): Launch {
      const encode = prepare(commands.filter(isDispatch));
      return (encoder) => {
        if (encoder && "dispatchWorkgroups" in encoder) encode(encoder);
        else encodeInNewPass(gpuDevice, encode, encoder);
        return outcome;
      };
    },
  };
}

function isGpuBuffer(data: object): data is GPUBuffer {
  return "mapState" in data;
}

function isDispatch(command: Command): command is Dispatch {
  return "program" in command;
}

function encodeInNewPass(gpuDevice: GPUDevice, encode: Encode, given?: GPUCommandEncoder): void {
  if (given && !("beginComputePass" in given)) {
    throw new CallError("the encoder must be a GPUCommandEncoder or a GPUComputePassEncoder");
  }
  const encoder = given ?? gpuDevice.createCommandEncoder();
  const pass = encoder.beginComputePass();
  encode(pass);
  pass.end();
  if (!given) gpuDevice.queue.submit([encoder.finish()]);
}
