/**
 * The WebGPU kernels of onnxruntime-web and tfjs. Both are row-major, so they multiply B, as
 * [n, k], by A, as [k, m]. Run as `node --liftoff-only gemm-webgpu.mjs PROBLEM…` (the engine would
 * otherwise spend long optimising onnxruntime), it sends its parent each problem's kernels.
 */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gemmFamily, storageBytes } from "../../packages/kernels/dist/index.js";
import { parseProblem } from "../../packages/problem-key/dist/index.js";
import { captureKernel } from "./capture.mjs";
import { singleNodeModel } from "./onnx-model.mjs";

const require = createRequire(import.meta.url);

function allocate(device, bytes) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const create = ([name, size]) => [
    name,
    device.createBuffer({ size: 16 * Math.ceil(size / 16), usage }),
  ];
  return Object.fromEntries(Object.entries(bytes).map(create));
}

function nodeOf({ m, n, k, typeA, blockSize }) {
  const b = { type: "float32", dims: [n, k] };
  if (typeA !== "q4")
    return { operator: "MatMul", inputs: { b, a: { type: "float32", dims: [k, m] } } };
  const blocks = Math.ceil(k / blockSize);
  return {
    operator: "MatMulNBits",
    domain: "com.microsoft",
    attributes: { K: k, N: m, bits: 4, block_size: blockSize },
    inputs: {
      b: { ...b, dims: [1, n, k] },
      a: { type: "uint8", dims: [m, blocks, blockSize / 2] },
      scales: { type: "float32", dims: [m, blocks] },
    },
  };
}

async function openOnnxRuntime() {
  const ort = await import("onnxruntime-web/webgpu");
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = readFileSync(
    require.resolve("onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm"),
  );
  const options = { executionProviders: ["webgpu"], preferredOutputLocation: "gpu-buffer" };
  return async (problem, bytes) => {
    const node = nodeOf(problem);
    const session = await ort.InferenceSession.create(singleNodeModel(node), options);
    const buffers = allocate(await ort.env.webgpu.device, bytes);
    const feeds = Object.entries(node.inputs).map(([name, { type, dims }]) => [
      name,
      ort.Tensor.fromGpuBuffer(buffers[name], { dataType: type, dims }),
    ]);
    return captureKernel(`onnxruntime-web ${ort.env.versions.web}`, bytes, async () => {
      const { c } = await session.run(Object.fromEntries(feeds));
      return { ...buffers, c: c.gpuBuffer };
    });
  };
}

async function openTfjs() {
  const tf = require("@tensorflow/tfjs-core");
  require("@tensorflow/tfjs-backend-webgpu");
  await tf.setBackend("webgpu");
  const backend = tf.backend();
  return ({ m, n, k }, bytes) => {
    const buffers = allocate(backend.device, bytes);
    const tensor = (name, shape) =>
      tf.tensor({ buffer: buffers[name], zeroCopy: true }, shape, "float32");
    return captureKernel(`tfjs ${tf.version_core}`, bytes, async () => {
      const c = tf.matMul(tensor("b", [n, k]), tensor("a", [k, m]));
      return { ...buffers, c: backend.tensorMap.get(c.dataId).resource };
    });
  };
}

const [onnxRuntime, tfjs] = [await openOnnxRuntime(), await openTfjs()];
const captured = [];
for (const problem of process.argv.slice(2).map(parseProblem)) {
  const operands = gemmFamily.operands(problem);
  const bytes = Object.fromEntries(
    operands.map(({ name, type, length }) => [name, length * storageBytes[type]]),
  );
  const kernels = [await onnxRuntime(problem, bytes)];
  if (problem.typeA !== "q4") kernels.push(await tfjs(problem, bytes));
  captured.push(kernels);
}
process.send(captured, () => process.exit());
