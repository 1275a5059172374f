import type { Device } from "@kernelpick/gpu-backend";
import { createSession, type Session } from "@kernelpick/inference";
import { sampleFeeds, timeRuns } from "@kernelpick/inference/timing";
import type { Selector } from "@kernelpick/selector";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { typicalDims } from "@kernelpick/workloads";
import type { Inputs } from "../inputs.js";
import { bindingsOf, modelsAmong } from "./assignment.js";
import { type Backend, openDevice } from "./device.js";

/** The median time of a run, from host inputs to host outputs. */
export interface ModelTime {
  /** The model's file, and its sizes. */
  readonly label: string;
  readonly untunedMicros: number;
  readonly tunedMicros: number | undefined;
}

/** Times each model at the middle sizes of each case: untuned, and with the selector if there is one. */
export async function timeModels(
  inputs: Inputs,
  backend: Backend,
  selector: Selector | undefined,
): Promise<ModelTime[]> {
  const device = await openDevice(backend);
  const times: ModelTime[] = [];
  try {
    for (const file of await modelsAmong(inputs.files)) {
      times.push(...(await timeModel(device, file, inputs, selector)));
    }
    return times;
  } finally {
    device.dispose();
  }
}

async function timeModel(
  device: Device,
  file: File,
  inputs: Inputs,
  selector: Selector | undefined,
): Promise<ModelTime[]> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const model = decodeModel(bytes);
  // The page takes no external data, and a run's time does not depend on the weights' values.
  const externalData = (_: string, __: number, length: number): Uint8Array =>
    new Uint8Array(length);
  const untuned = await createSession(device, bytes, { externalData });
  const sessions: Session[] = [untuned];
  try {
    if (selector) sessions.push(await createSession(device, bytes, { externalData, selector }));
    const { dims, cases } = bindingsOf(inputs);
    const times: ModelTime[] = [];
    for (const sizes of typicalDims(dims, cases)) {
      const feeds = sampleFeeds(model, untuned.inputs, { dims: sizes });
      const [untunedMicros = 0, tunedMicros] = await timeRuns(sessions, feeds);
      const bound = Object.entries(sizes).map((binding) => binding.join("="));
      times.push({ label: [file.name, ...bound].join(", "), untunedMicros, tunedMicros });
    }
    return times;
  } finally {
    await Promise.all(sessions.map((session) => session.release()));
  }
}
