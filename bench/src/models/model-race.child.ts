/** One model's race under Node, in a fresh process, so that each side starts as it would for a user. */
import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import type { Backend, Device } from "@kernelpick/gpu-backend";
import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { versioned } from "../peers/installed.js";
import { openOnnxRuntime } from "../peers/onnxruntime.js";
import { startPython } from "../peers/python-process.js";
import type { Heat, HeatResult } from "./heat.js";
import { onnxRuntimeSide } from "./onnxruntime-sides.js";
import { pytorchSide } from "./pytorch-side.js";
import { raceModel, type Side } from "./race-model.js";

export interface NodeSetting {
  readonly backend: Backend;
  readonly against: "onnxruntime" | "pytorch";
  readonly threads?: number;
}

async function openPeer(
  { model, path }: Heat,
  { backend, against, threads }: NodeSetting,
): Promise<[string, Side]> {
  if (against === "onnxruntime") {
    const ort = await openOnnxRuntime("wasm");
    ort.env.wasm.numThreads = threads ?? 1;
    return [versioned("onnxruntime-web"), onnxRuntimeSide(ort, "wasm")];
  }
  const python = await startPython("python/model_peer.py");
  const device = backend === "cuda" ? "cuda" : "cpu";
  return [
    await python.ask("describe", {}),
    pytorchSide(python, { name: model.name, path, device }),
  ];
}

export default async function raceUnderNode(heat: Heat, setting: NodeSetting): Promise<HeatResult> {
  const { backend, threads } = setting;
  if (backend === "webgpu") throw new Error("models are raced on WebGPU in a browser");
  // Later versions of Node have relaxed SIMD without a flag.
  if (process.versions.node.startsWith("20."))
    setFlagsFromString("--experimental-wasm-relaxed-simd");
  const openDevice = (): Promise<Device> =>
    backend === "cuda" ? openCudaDevice() : openWasmDevice({ threads });
  const [[name, peer], bytes] = await Promise.all([openPeer(heat, setting), readFile(heat.path)]);
  return { peer: name, ...(await raceModel({ ...heat, openDevice, bytes, peer })) };
}
