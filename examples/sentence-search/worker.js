import { dot, env, pipeline } from "@huggingface/transformers";
import { useKernelpick } from "@kernelpick/inference/onnxruntime";

// onnxruntime's WebAssembly then comes from this site, and only if a model runs on it.
env.useWasmCache = false;
env.backends.onnx.wasm.wasmPaths = undefined;

let embedder;

async function load({ runtime, device, dtype, models }) {
  if (runtime === "kernelpick") await useKernelpick();
  if (models) {
    Object.assign(env, {
      localModelPath: models,
      allowLocalModels: true,
      allowRemoteModels: false,
    });
  }
  return pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { device, dtype });
}

async function search({ query, sentences, ...settings }) {
  embedder ??= await load(settings);
  const start = performance.now();
  const embeddings = await embedder([query, ...sentences], { pooling: "mean", normalize: true });
  const millis = performance.now() - start;
  const [asked, ...others] = embeddings.tolist();
  const scored = sentences.map((sentence, at) => ({ sentence, score: dot(asked, others[at]) }));
  return { ranking: scored.sort((one, other) => other.score - one.score), millis };
}

self.onmessage = async ({ data }) => {
  self.postMessage(await search(data).catch((error) => ({ error: String(error) })));
};
