/**
 * The WebAssembly matrix products of tfjs, onnxruntime-web and jax-js, on one thread. All are
 * row-major, so they multiply B, as [n, k], by A, as [k, m]. Each keeps A resident, as the weights
 * of a model, which lets it pack A once and for all.
 */
import type { GemmProblem } from "@kernelpick/problem-key";
import { type Peer, readFloats, readInput } from "../kernels/peer.js";
import { hostPeer } from "./host-peer.js";
import { importPeer, versioned } from "./installed.js";
import { type NodeInput, singleNodeModel } from "./onnx-model.js";
import { onnxNodeOf } from "./onnx-nodes.js";
import { onnxRuntimePackages, openOnnxRuntime } from "./onnxruntime.js";
import { openTfjsWasm, tfjsPackages } from "./tfjs.js";

const tfjs = hostPeer(tfjsPackages.wasm, async () => {
  const tf = await openTfjsWasm();
  return {
    name: versioned("@tensorflow/tfjs-core", "tfjs"),
    async load(race) {
      const { m, n, k } = race.problem as GemmProblem;
      const b = tf.tensor(await readFloats(race, "b"), [n, k]);
      const a = tf.tensor(await readFloats(race, "a"), [k, m]);
      return {
        call: () => tf.matMul(b, a).dispose(),
        read: async () => ({ c: tf.tidy(() => tf.matMul(b, a).dataSync()) }),
        dispose: () => tf.dispose([a, b]),
      };
    },
  };
});

const arrays = { float32: Float32Array, uint8: Uint8Array, int8: Int8Array, int32: Int32Array };

function asInput(bytes: ArrayBuffer, { type, dims, isTransposed }: NodeInput): ArrayBufferView {
  if (!isTransposed) return new arrays[type](bytes);
  const [stored, [rows = 1, columns = 1]] = [new Int8Array(bytes), dims];
  return stored.map((_, at) => stored[(at % columns) * rows + Math.floor(at / columns)] as number);
}

/** Its interface has no resident activations: every call copies the first input in, and C out. */
export const wasmOnnxRuntime: Peer = hostPeer(onnxRuntimePackages, async () => {
  const ort = await openOnnxRuntime("wasm");
  return {
    name: versioned("onnxruntime-web"),
    async load(race) {
      const node = onnxNodeOf(race.problem);
      const [inputs, feeds] = [{ ...node.inputs }, {}];
      for (const [index, [name, input]] of Object.entries(node.inputs).entries()) {
        const data = asInput(await readInput(race, name), input);
        if (index > 0) inputs[name] = { ...input, data };
        else Object.assign(feeds, { [name]: new ort.Tensor(input.type, data, input.dims) });
      }
      const model = await singleNodeModel({ ...node, inputs });
      const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"] });
      return {
        call: () => session.run(feeds),
        async read() {
          const outputs = Object.entries(await session.run(feeds));
          return Object.fromEntries(outputs.map(([name, { data }]) => [name, data]));
        },
        dispose: () => session.release(),
      };
    },
  };
});

interface JaxArray {
  readonly ref: JaxArray;
  blockUntilReady(): Promise<JaxArray>;
  data(): Promise<Float32Array>;
  dispose(): void;
}

type Product = (left: JaxArray, right: JaxArray) => JaxArray;

interface Jax {
  init(device: string): Promise<unknown>;
  defaultDevice(device: string): void;
  jit(product: Product): Product & { dispose(): void };
  readonly numpy: {
    array(data: Float32Array, options: { shape: number[] }): JaxArray;
    matmul: Product;
  };
}

const jax = hostPeer(["@jax-js/jax"], async () => {
  const { defaultDevice, init, jit, numpy } = await importPeer<Jax>("@jax-js/jax");
  await init("wasm");
  defaultDevice("wasm");
  return {
    name: versioned("@jax-js/jax", "jax-js"),
    async load(race) {
      // onnxruntime leaves this global behind, and jax-js would take it as leave to use threads.
      Reflect.deleteProperty(globalThis, "Worker");
      const { m, n, k } = race.problem as GemmProblem;
      const b = numpy.array(await readFloats(race, "b"), { shape: [n, k] });
      const a = numpy.array(await readFloats(race, "a"), { shape: [k, m] });
      const matmul = jit((left, right) => numpy.matmul(left, right));
      return {
        call: async () => (await matmul(b.ref, a.ref).blockUntilReady()).dispose(),
        read: async () => ({ c: await matmul(b.ref, a.ref).data() }),
        dispose() {
          for (const held of [matmul, a, b]) held.dispose();
        },
      };
    },
  };
});

export const wasmGemms: readonly Peer[] = [tfjs, wasmOnnxRuntime, jax];
