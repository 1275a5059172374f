import { type Device, type Dispatch, rangeOf } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { withResources } from "../resources.js";
import { fastestMicros } from "./timer.js";

/** What runs between calls, as another framework's kernels would, and its time when run alone. */
export interface Neighbour {
  readonly dispatch: Dispatch;
  readonly micros: number;
}

const dispatches = new WeakMap<Device, Promise<Dispatch | undefined>>();

/** Times the device's foreign kernel afresh, if it has one. */
export async function neighbourOn(device: Device): Promise<Neighbour | undefined> {
  const loading = dispatches.get(device) ?? load(device);
  dispatches.set(device, loading);
  const dispatch = await loading;
  if (!dispatch) return undefined;
  const { sampleMicros } = traitsOf(device.info);
  const micros = await withResources((resources) =>
    fastestMicros(device, dispatch, sampleMicros.final, resources),
  );
  return { dispatch, micros };
}

async function load(device: Device): Promise<Dispatch | undefined> {
  const { foreignKernel } = traitsOf(device.info);
  if (!foreignKernel) return undefined;
  const { source, bytes, ...launch } = foreignKernel;
  const range = rangeOf(await device.allocate(bytes));
  device.fill(range, 0);
  return { ...launch, program: await device.compile(source), arguments: [{ range }] };
}
