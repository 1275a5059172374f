/**
 * The WebAssembly matrix products of tfjs, onnxruntime-web and jax-js, on one thread. All are
 * row-major, so they multiply B, as [n, k], by A, as [k, m]. Each keeps A resident, as the weights
 * of a model, which lets it pack A once and for all.
 *
 * A peer's `load(problem, { a, b })` gives `call()`, which computes C, `read()`, which computes and
 * returns it, and `dispose()`.
 */
import { createRequire } from "node:module";
import { singleNodeModel } from "./onnx-model.mjs";

const require = createRequire(import.meta.url);
const { dependencies } = require("../package.json");

async function openTfjs() {
  const tf = require("@tensorflow/tfjs-core");
  require("@tensorflow/tfjs-backend-wasm").setThreadsCount(1);
  await tf.setBackend("wasm");
  if (!tf.env().getBool("WASM_HAS_SIMD_SUPPORT")) throw new Error("tfjs found no SIMD");
  return {
    name: `tfjs ${tf.version_core}`,
    async load({ m, n, k }, { a, b }) {
      const operands = [tf.tensor(b, [n, k]), tf.tensor(a, [k, m])];
      return {
        call: () => tf.matMul(...operands).dispose(),
        read: () => tf.tidy(() => tf.matMul(...operands).dataSync()),
        dispose: () => tf.dispose(operands),
      };
    },
  };
}

/** Its interface has no resident activations: every call copies B in and C out. */
async function openOnnxRuntime() {
  const ort = await import("onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  return {
    name: `onnxruntime-web ${ort.env.versions.web}`,
    async load({ m, n, k }, { a, b }) {
      const inputs = {
        b: { type: "float32", dims: [n, k] },
        a: { type: "float32", dims: [k, m], data: a },
      };
      const model = singleNodeModel({ operator: "MatMul", inputs });
      const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"] });
      const feeds = { b: new ort.Tensor("float32", b, [n, k]) };
      return {
        call: () => session.run(feeds),
        read: async () => (await session.run(feeds)).c.data,
        dispose: () => session.release(),
      };
    },
  };
}

async function openJax() {
  const { defaultDevice, init, jit, numpy } = await import("@jax-js/jax");
  await init("wasm");
  defaultDevice("wasm");
  return {
    name: `jax-js ${dependencies["@jax-js/jax"]}`,
    async load({ m, n, k }, { a, b }) {
      // onnxruntime leaves this global behind, and jax-js would take it as leave to use threads.
      delete globalThis.Worker;
      const operands = [numpy.array(b, { shape: [n, k] }), numpy.array(a, { shape: [k, m] })];
      const matmul = jit((left, right) => numpy.matmul(left, right));
      const multiply = () => matmul(...operands.map((operand) => operand.ref));
      return {
        call: async () => (await multiply().blockUntilReady()).dispose(),
        read: () => multiply().data(),
        dispose() {
          for (const held of [matmul, ...operands]) held.dispose();
        },
      };
    },
  };
}

export async function openWasmPeers() {
  return [await openTfjs(), await openOnnxRuntime(), await openJax()];
}
