/** The WebAssembly convolutions of tfjs and onnxruntime-web, on one thread, with resident weights. */
import type { ConvProblem } from "@kernelpick/problem-key";
import { type Peer, readFloats } from "../kernels/peer.js";
import { convNode, outputPixels, readWeights, tfjsConv, transposed } from "./conv-tensors.js";
import { hostPeer } from "./host-peer.js";
import { versioned } from "./installed.js";
import { type NodeInput, singleNodeModel } from "./onnx-model.js";
import { onnxRuntimePackages, openOnnxRuntime } from "./onnxruntime.js";
import { openTfjsWasm, tfjsPackages } from "./tfjs.js";

/** It calls XNNPACK, which packs the weights at the first call. */
const tfjs = hostPeer(tfjsPackages.wasm, async () => {
  const tf = await openTfjsWasm();
  return {
    name: versioned("@tensorflow/tfjs-core", "tfjs"),
    async load(race) {
      const data = {
        input: await readFloats(race, "input"),
        weights: await readWeights(race, "tfjs"),
      };
      const { call, held } = tfjsConv(tf, race.problem as ConvProblem, (name, shape) =>
        tf.tensor(data[name], shape),
      );
      return {
        call: () => call().dispose(),
        read: async () => ({ output: tf.tidy(() => call().dataSync()) }),
        dispose: () => tf.dispose(held),
      };
    },
  };
});

/** It gets its own layout, channels first. Every call copies the input in, and the output out. */
const onnxRuntime = hostPeer(onnxRuntimePackages, async () => {
  const ort = await openOnnxRuntime("wasm");
  return {
    name: versioned("onnxruntime-web"),
    async load(race) {
      const problem = race.problem as ConvProblem;
      const node = convNode(problem, false);
      const { input, weights } = node.inputs as Record<"input" | "weights", NodeInput>;
      const inputs = { input, weights: { ...weights, data: await readWeights(race, "onnx") } };
      const model = await singleNodeModel({ ...node, inputs });
      const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"] });
      const image = transposed(
        await readFloats(race, "input"),
        problem.height * problem.width,
        problem.channels,
      );
      const feeds = { input: new ort.Tensor(input.type, image, input.dims) };
      return {
        call: () => session.run(feeds),
        async read() {
          const { output } = await session.run(feeds);
          return {
            output: transposed(
              output?.data as Float32Array,
              problem.filters,
              outputPixels(problem),
            ),
          };
        },
        dispose: () => session.release(),
      };
    },
  };
});

export const wasmConvs: readonly Peer[] = [tfjs, onnxRuntime];
