/** Calls onnxruntime-web and tfjs once on each problem, and captures the shaders that they launch. */
import { type Kernel, storageBytes } from "@kernelpick/kernels";
import { type ConvProblem, convSchema, isGemm, type Problem } from "@kernelpick/problem-key";
import { familyOf } from "../kernels/workload.js";
import { captureKernel, type GpuBuffers, interceptWebGpu } from "./capture.js";
import { tfjsConv } from "./conv-tensors.js";
import { versioned } from "./installed.js";
import { singleNodeModel } from "./onnx-model.js";
import { onnxNodeOf, tablesOf } from "./onnx-nodes.js";
import { type OnnxRuntime, openOnnxRuntime } from "./onnxruntime.js";
import { openTfjsWebGpu, type Tensor, type Tfjs } from "./tfjs.js";
import { installWebGpuGlobals } from "./webgpu-globals.js";

type Sizes = Readonly<Record<string, number>>;

function allocate(device: GPUDevice, bytes: Sizes): GpuBuffers {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffers = Object.entries(bytes).map(([name, size]) => [
    name,
    device.createBuffer({ size: 16 * Math.ceil(size / 16), usage }),
  ]);
  return Object.fromEntries(buffers);
}

async function captureOnnxRuntime(
  ort: OnnxRuntime,
  problem: Problem,
  bytes: Sizes,
): Promise<Kernel> {
  const node = onnxNodeOf(problem);
  const options = { executionProviders: ["webgpu"], preferredOutputLocation: "gpu-buffer" };
  const session = await ort.InferenceSession.create(await singleNodeModel(node), options);
  const fed = Object.entries(node.inputs).filter(([, { data }]) => !data);
  const others = fed.map(([name, { dims }]) => [
    name,
    dims.reduce((size, extent) => size * extent, 4),
  ]);
  const buffers = allocate(await ort.env.webgpu.device, {
    ...Object.fromEntries(others),
    ...bytes,
  });
  const feeds = fed.map(([name, { type, dims }]) => [
    name,
    ort.Tensor.fromGpuBuffer(buffers[name] as GPUBuffer, { dataType: type, dims }),
  ]);
  const tables = Object.fromEntries(
    tablesOf(node).map(([name, { byteLength }]) => [name, byteLength]),
  );
  return captureKernel(versioned("onnxruntime-web"), { ...bytes, ...tables }, async () => {
    const outputs = await session.run(Object.fromEntries(feeds));
    const made = Object.entries({ [node.output]: node.output, ...node.caches });
    return {
      ...buffers,
      ...Object.fromEntries(
        made.map(([name, operand]) => [operand, outputs[name]?.gpuBuffer as GPUBuffer]),
      ),
    };
  });
}

/** tfjs has no quantised product. Like ONNX, it is row-major. */
async function captureTfjs(tf: Tfjs, problem: Problem, bytes: Sizes): Promise<Kernel[]> {
  const isProduct = isGemm(problem) && problem.typeA === "f32";
  if (!isProduct && problem.op !== convSchema.op) return [];
  const backend = tf.backend();
  const buffers = allocate(backend.device, bytes);
  const tensor = (name: string, shape: number[]): Tensor =>
    tf.tensor({ buffer: buffers[name] as GPUBuffer, zeroCopy: true }, shape, "float32");
  const kernel = await captureKernel(
    versioned("@tensorflow/tfjs-core", "tfjs"),
    bytes,
    async () => {
      const [name, result] = isProduct
        ? ["c", tf.matMul(tensor("b", [problem.n, problem.k]), tensor("a", [problem.k, problem.m]))]
        : ["output", tfjsConv(tf, problem as ConvProblem, tensor).call()];
      return { ...buffers, [name]: backend.tensorMap.get(result.dataId).resource };
    },
  );
  return [kernel];
}

export default async function captureShaders(problems: readonly Problem[]): Promise<Kernel[][]> {
  await installWebGpuGlobals();
  interceptWebGpu();
  const [ort, tf] = [await openOnnxRuntime("webgpu"), await openTfjsWebGpu()];
  const captured: Kernel[][] = [];
  for (const problem of problems) {
    const operands = familyOf(problem).operands(problem);
    const bytes = Object.fromEntries(
      operands.map(({ name, type, length }) => [name, length * storageBytes[type]]),
    );
    captured.push([
      await captureOnnxRuntime(ort, problem, bytes),
      ...(await captureTfjs(tf, problem, bytes)),
    ]);
  }
  return captured;
}
