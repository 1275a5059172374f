import {
  type Ceilings,
  type Device,
  type DeviceInfo,
  type Dispatch,
  rangeOf,
} from "@kernelpick/gpu-backend";
import { instruments, traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Work } from "@kernelpick/kernels";
import type { FieldValue } from "@kernelpick/problem-key";
import { withResources } from "../resources.js";
import { fastestMicros } from "./timer.js";

const sampleMicros = 2000;

/** Measures a device's arithmetic, memory and launches, in a fraction of a second. */
export function measureCeilings(device: Device): Promise<Ceilings> {
  const { info } = device;
  const { source, threads, groups, turns, flopsPerTurn, copyBytes } =
    instruments[info.backend].ceilingKernels(info);

  return withResources(async (resources) => {
    const program = resources.hold(await device.compile(source));
    const to = rangeOf(resources.hold(await device.allocate(copyBytes)));
    const from = rangeOf(resources.hold(await device.allocate(copyBytes)));
    device.fill(from, 0x3f9e0652);

    function time(entry: string, grid: number, given: Dispatch["arguments"]): Promise<number> {
      const launch: Dispatch = {
        program,
        entry,
        arguments: [{ range: to }, ...given],
        grid: [grid, 1, 1],
        block: [threads, 1, 1],
      };
      return fastestMicros(device, launch, sampleMicros, resources);
    }
    const copy = (vectors: number): Promise<number> =>
      time("copy", Math.ceil(vectors / threads), [
        { range: from },
        { scalar: "u32", value: vectors },
      ]);

    const multiplyMicros = await time("multiply", groups, [
      { scalar: "u32", value: turns },
      { scalar: "f32", value: 0.5 },
    ]);
    return {
      flopsPerMicro: (groups * threads * turns * flopsPerTurn) / multiplyMicros,
      bytesPerMicro: (2 * copyBytes) / (await copy(Math.floor(copyBytes / 16))),
      launchMicros: await copy(1),
    };
  });
}

/** The least time in which a device could do some work: no kernel is much faster. */
export function floorMicros(
  { flops, bytes }: Work,
  type: FieldValue | undefined,
  device: DeviceInfo,
  ceilings: Ceilings,
): number {
  return Math.max(
    flops / (ceilings.flopsPerMicro * traitsOf(device).rateOf(String(type), device)),
    bytes / ceilings.bytesPerMicro,
    ceilings.launchMicros,
  );
}
