/** One model's race in a page. */
import { requestWebGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import type { OnnxRuntime } from "../peers/onnxruntime.js";
import type { Heat, HeatResult } from "./heat.js";
import { onnxRuntimeSide, startCaptured } from "./onnxruntime-sides.js";
import { raceModel } from "./race-model.js";

export default async function raceInPage(heat: Heat, peerAddress: string): Promise<HeatResult> {
  const ort: OnnxRuntime = await import(peerAddress);
  ort.env.wasm.numThreads = 1;
  const bytes = new Uint8Array(await (await fetch(heat.path)).arrayBuffer());
  const raced = await raceModel({
    ...heat,
    bytes,
    openDevice: () => requestWebGpuDevice(navigator.gpu),
    peer: onnxRuntimeSide(ort, "webgpu"),
    capture: (task) => startCaptured(ort, bytes, task),
  });
  return { peer: `onnxruntime-web ${ort.env.versions.web}`, ...raced };
}
