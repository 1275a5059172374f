import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import type { GemmRuntime } from "@kernelpick/runtime";
import { createGemmRuntime } from "@kernelpick/runtime/webgpu-gemm";
import { benchPath } from "../../paths.js";
import { mediansOf, times } from "../../statistics.js";
import { defineSuite, isWanted, type Suite } from "../../suite.js";
import { cpuMicrosOf } from "../../timing.js";
import { machine } from "../machine.js";
import { type RecordedStep, recorderOn, replay } from "./bare-calls.js";
import { type Scenario, scenarios } from "./scenarios.js";

type PerCall = Record<"bareMicros" | "overheadMicros" | "bindGroups" | "writes", number>;
type Encode = (pass: GPUComputePassEncoder) => unknown;

const stepsAhead = 20;

/** The host's CPU time. The pass is never submitted, so the GPU plays no part. */
async function microsOf(device: GPUDevice, encode: Encode): Promise<number> {
  device.queue.submit([]);
  await device.queue.onSubmittedWorkDone();
  const pass = device.createCommandEncoder().beginComputePass();
  const micros = cpuMicrosOf(() => encode(pass));
  pass.end();
  return micros;
}

async function sample(
  device: GPUDevice,
  runtime: GemmRuntime,
  { step, calls, uses }: RecordedStep,
  isBareFirst: boolean,
): Promise<PerCall> {
  const bare = (): Promise<number> => microsOf(device, (pass) => replay(uses, device, pass));
  const earlier = isBareFirst ? await bare() : undefined;
  const ourMicros = await microsOf(device, (pass) => step(runtime, pass));
  const bareMicros = earlier ?? (await bare());
  const share = (method: string): number => uses.filter(([name]) => name === method).length / calls;
  return {
    bareMicros: bareMicros / calls,
    overheadMicros: (ourMicros - bareMicros) / calls,
    bindGroups: share("createBindGroup"),
    writes: share("writeBuffer"),
  };
}

async function race(device: GPUDevice, stepOf: Scenario, rounds: number): Promise<PerCall> {
  setFlagsFromString("--expose-gc");
  const collectGarbage: () => void = runInNewContext("gc");
  const [runtime, record] = [createGemmRuntime(device), recorderOn(device)];
  const samples: PerCall[] = [];
  while (samples.length < rounds) {
    // Steps are recorded well ahead, so that recording warms the processor's cache for neither side.
    const batch = times(Math.min(stepsAhead, rounds), (ahead) =>
      record(stepOf(samples.length + ahead)),
    );
    // Lavapipe maps memory for each bind group, and crashes once 65,000 wait to be collected.
    collectGarbage();
    for (const recorded of batch)
      samples.push(await sample(device, runtime, recorded, samples.length % 2 === 1));
  }
  // The first half of the rounds lets the engine optimise both sides.
  return mediansOf(samples.slice(rounds / 2));
}

function gzippedBytes(bundle: string): number {
  return gzipSync(readFileSync(benchPath(`dist/${bundle}.browser.js`))).length;
}

/** The runtime's cost over a bare WebGPU dispatch, and the size of its bundles. */
export const runtime: Suite = defineSuite({
  name: "runtime",
  async measure(settings) {
    const adapter = await (await loadDawn()).requestAdapter();
    if (!adapter) throw new Error("there is no WebGPU adapter");
    const device = await adapter.requestDevice();
    const perCall: Record<string, PerCall> = {};
    for (const [name, scenario] of Object.entries(scenarios(device))) {
      const rounds = name.startsWith("new") ? 80 : 400;
      if (isWanted(name, settings))
        perCall[name] = await race(device, scenario, settings.smoke ? 2 : rounds);
    }
    device.destroy();
    const { cpu, load, node } = machine();
    const bundles = {
      webGpuGemm: gzippedBytes("webgpu-gemm"),
      everything: gzippedBytes("whole-runtime"),
    };
    return { cpu, load, node, device: adapter.info.device, perCall, gzippedBytes: bundles };
  },
  figures: ({ perCall, gzippedBytes: { webGpuGemm } }) => [
    { name: "a repeated call's overhead, µs", value: perCall.repeated?.overheadMicros ?? null },
    { name: "a new shape's, µs", value: perCall.newShape?.overheadMicros ?? null, atMost: 50 },
    { name: "a decoding loop's, µs", value: perCall.decodeLoop?.overheadMicros ?? null },
    { name: "WebGPU GEMM bundle, kB", value: webGpuGemm / 1000, atMost: 40 },
  ],
});
