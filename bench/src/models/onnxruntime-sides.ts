/** onnxruntime-web as a side of a model's race. */
import type { Tensor } from "@kernelpick/inference";
import type { OnnxRuntime, OrtTensor } from "../peers/onnxruntime.js";
import { field } from "../protobuf.js";
import { fedBackAs, sizesOf } from "./cases.js";
import { type Lane, startLane, type Task, type Value, type Values } from "./lanes.js";
import type { Side } from "./race-model.js";

const errorsOnly = 3;

/** On WebGPU, a decoder's cache stays on the device. */
export function onnxRuntimeSide(ort: OnnxRuntime, provider: "wasm" | "webgpu"): Side {
  const tensorOf = (value: Value): OrtTensor => {
    if (value instanceof ort.Tensor) return value;
    const { type, data, dims } = value as Tensor;
    return new ort.Tensor(type, data, [...dims]);
  };
  return async (model, outputs) => {
    const kept = outputs.filter(fedBackAs).map((name) => [name, "gpu-buffer"]);
    const session = await ort.InferenceSession.create(model, {
      executionProviders: [provider],
      logSeverityLevel: errorsOnly,
      ...(provider === "webgpu" &&
        kept.length > 0 && { preferredOutputLocation: Object.fromEntries(kept) }),
    });
    async function run(feeds: Values): Promise<Values> {
      const tensors = Object.entries(feeds).map(([name, value]) => [name, tensorOf(value)]);
      return session.run(Object.fromEntries(tensors));
    }
    return { start: (task) => startLane(run, task), release: () => session.release() };
  };
}

/** The bytes of a model that negates the floats `x` into `y`, from onnx.proto's field numbers. */
export function negation(): Uint8Array {
  const text = (number: number, value: string): number[] =>
    field(number, new TextEncoder().encode(value));
  const floats = (name: string): number[] => [
    ...text(1, name),
    ...field(2, field(1, [8, 1, ...field(2, field(1, text(2, "length")))])),
  ];
  const node = [...text(1, "x"), ...text(2, "y"), ...text(4, "Neg")];
  const graph = [...field(1, node), ...field(11, floats("x")), ...field(12, floats("y"))];
  return Uint8Array.of(8, 8, ...field(8, [16, 17]), ...field(7, graph));
}

/**
 * onnxruntime forgets a caller's buffer after each run, and a captured graph then finds it again
 * only by luck. It never forgets one that it gave as an output.
 */
async function ownBuffer(ort: OnnxRuntime, bytes: number): Promise<GPUBuffer> {
  const options = { executionProviders: ["webgpu"], preferredOutputLocation: "gpu-buffer" };
  const session = await ort.InferenceSession.create(negation(), options);
  const length = 4 * Math.ceil(bytes / 16);
  const { y } = await session.run({
    x: new ort.Tensor("float32", new Float32Array(length), [length]),
  });
  return (y as OrtTensor).gpuBuffer;
}

/** Graph capture needs fixed sizes and operands on the GPU, so each run uploads and reads back. */
export async function startCaptured(
  ort: OnnxRuntime,
  model: Uint8Array,
  task: Task,
): Promise<Lane> {
  const session = await ort.InferenceSession.create(model, {
    executionProviders: ["webgpu"],
    enableGraphCapture: true,
    preferredOutputLocation: "gpu-buffer",
    freeDimensionOverrides: sizesOf(task),
  });
  const device = await ort.env.webgpu.device;
  const bound: Record<string, OrtTensor> = {};
  async function run(feeds: Values): Promise<Values> {
    for (const [name, { type, dims, data }] of Object.entries(feeds as Record<string, Tensor>)) {
      bound[name] ??= ort.Tensor.fromGpuBuffer(await ownBuffer(ort, data.byteLength), {
        dataType: type,
        dims: [...dims],
      });
      device.queue.writeBuffer(bound[name].gpuBuffer, 0, data.buffer as ArrayBuffer);
    }
    const outputs = Object.entries(await session.run(bound));
    const read = outputs.map(async ([name, tensor]) => [name, { data: await tensor.getData() }]);
    return Object.fromEntries(await Promise.all(read));
  }
  try {
    return { ...(await startLane(run, task)), dispose: () => session.release() };
  } catch (error) {
    await session.release();
    throw error;
  }
}
