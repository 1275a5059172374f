/** A session's peak memory on WebGPU, counted where buffers are made, so with scratch and staging. */
import { readFile } from "node:fs/promises";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { requestGpuDevice, webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { createSession } from "@kernelpick/inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import type { Suite } from "../suite.js";
import { type Case, chosenOf, keyOf, type ModelCases, sizesOf } from "./cases.js";
import { startLane } from "./lanes.js";
import { largestLiveBytes } from "./live-activations.js";
import { runOf } from "./race-model.js";
import { dataFor, withWeights } from "./weights.js";

interface MemoryRow {
  readonly key: string;
  /** The size of the model's file. */
  readonly weightBytes: number;
  readonly activationBytes: number;
  readonly peakBytes: number;
}

interface MemoryResult {
  readonly device: DeviceInfo;
  readonly rows: readonly MemoryRow[];
}

/** Resolves to the most bytes that the buffers made during `work` have held at once. */
async function peakDuring(device: GPUDevice, work: () => Promise<void>): Promise<number> {
  const { createBuffer } = device;
  const held = new Set<GPUBuffer>();
  let peak = 0;
  device.createBuffer = (descriptor): GPUBuffer => {
    const buffer = createBuffer.call(device, descriptor);
    const { destroy } = buffer;
    buffer.destroy = (): undefined => {
      held.delete(buffer);
      return destroy.call(buffer);
    };
    const total = [...held.add(buffer)].reduce((sum, { size }) => sum + size, 0);
    peak = Math.max(peak, total);
    return buffer;
  };
  await work();
  device.createBuffer = createBuffer;
  return peak;
}

async function measureCase(device: GPUDevice, model: ModelCases, one: Case): Promise<MemoryRow> {
  const bytes = await readFile(await withWeights(model));
  const peakBytes = await peakDuring(device, async () => {
    const session = await createSession(device, bytes);
    const task = { ...one, inputs: session.inputs, output: model.output, rounds: 1 };
    await (await startLane(runOf(session), task)).sample();
    await session.release();
  });
  const activationBytes = largestLiveBytes(decodeModel(bytes), sizesOf(one));
  return { key: keyOf(model, one), weightBytes: bytes.length, activationBytes, peakBytes };
}

function excessOf({ peakBytes, weightBytes, activationBytes }: MemoryRow): number {
  return peakBytes / (weightBytes + activationBytes);
}

export function memorySuite(name: string, models: readonly ModelCases[]): Suite<MemoryResult> {
  return {
    name,
    needs: { data: dataFor(models) },
    async measure(settings) {
      const device = await requestGpuDevice(await loadDawn(), {});
      const rows: MemoryRow[] = [];
      for (const model of chosenOf(models, settings)) {
        for (const one of model.cases) {
          const row = await measureCase(device, model, one);
          console.log(`${row.key}: ${excessOf(row).toFixed(2)}`);
          rows.push(row);
        }
      }
      const { info } = webGpuDevice(device);
      device.destroy();
      return { device: info, rows };
    },
    figures: ({ rows }) => [
      {
        name: "worst peak over weights and live activations",
        value: Math.max(...rows.map(excessOf)),
        atMost: 1.3,
      },
    ],
  };
}
