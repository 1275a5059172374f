import { type Device, type DeviceInfo, type Dispatch, rangeOf } from "@kernelpick/gpu-backend";
import type { Work } from "@kernelpick/kernels";
import type { FieldValue } from "@kernelpick/problem-key";
import { withResources } from "../verify/resources.js";
import { ceilingSource, ceilingThreads, flopsPerTurn } from "./ceiling-sources.js";
import { plausible, startTimer } from "./timer.js";

/** The best that a device was seen to do. */
export interface Ceilings {
  /** In f32, counting a multiply-add as two. */
  readonly flopsPerMicro: number;
  /** In a large copy, counting what is read and what is written. */
  readonly bytesPerMicro: number;
  /** The time of a launch that does next to nothing. */
  readonly launchMicros: number;
}

/** Measures a device's arithmetic, memory and launches, in a fraction of a second. */
export function measureCeilings(device: Device): Promise<Ceilings> {
  const { info } = device;
  const onProcessor = info.software || info.language === "wat";
  const threads = info.language === "wat" ? 1 : ceilingThreads;
  const groups = onProcessor ? info.computeUnits : 32 * info.computeUnits;
  const turns = info.language === "wat" ? 20_000 : info.software ? 64 : 512;
  const bytes = Math.min(
    onProcessor ? 2 ** 25 : 2 ** 28,
    info.limits.bindingBytes,
    info.language === "wgsl" ? 16 * ceilingThreads * info.limits.groupsX : Number.POSITIVE_INFINITY,
  );

  return withResources(async (resources) => {
    const program = resources.hold(await device.compile(ceilingSource(info)));
    const to = rangeOf(resources.hold(await device.allocate(bytes)));
    const from = rangeOf(resources.hold(await device.allocate(bytes)));
    device.fill(from, 0x3f9e0652);

    async function fastest(
      entry: string,
      grid: number,
      given: Dispatch["arguments"],
    ): Promise<number> {
      const launch: Dispatch = {
        program,
        entry,
        arguments: [{ range: to }, ...given],
        grid: [grid, 1, 1],
        block: [threads, 1, 1],
      };
      const options = { call: () => [launch], sets: 1, sampleMicros: 2000 };
      const timer = await startTimer(device, options, resources);
      const samples = [await timer.sample(), await timer.sample(), await timer.sample()];
      return Math.max(1e-3, Math.min(...plausible(samples)));
    }
    const copy = (vectors: number): Promise<number> =>
      fastest("copy", Math.ceil(vectors / ceilingThreads), [
        { range: from },
        { scalar: "u32", value: vectors },
      ]);

    const multiplyMicros = await fastest("multiply", groups, [
      { scalar: "u32", value: turns },
      { scalar: "f32", value: 0.5 },
    ]);
    return {
      flopsPerMicro: (groups * threads * turns * flopsPerTurn(info)) / multiplyMicros,
      bytesPerMicro: (2 * bytes) / (await copy(Math.floor(bytes / 16))),
      launchMicros: await copy(1),
    };
  });
}

/** The rate of other types as a multiple of f32's, from NVIDIA's tables of dense throughput. */
const dataCentreRates = { f16: 16, bf16: 16, tf32: 8, f64: 1 };
const graphicsRates = { f16: 4, bf16: 4, tf32: 2, f64: 1 / 64 };
const cudaRates: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  sm_70: { f16: 8, f64: 1 / 2 },
  sm_75: { f16: 8, f64: 1 / 32 },
  sm_80: dataCentreRates,
  sm_90: dataCentreRates,
  sm_100: { f16: 32, bf16: 32, tf32: 16, f64: 1 / 2 },
};

/** The least time in which a device could do some work: no kernel is much faster. */
export function floorMicros(
  { flops, bytes }: Work,
  type: FieldValue | undefined,
  device: DeviceInfo,
  ceilings: Ceilings,
): number {
  const rates: Readonly<Record<string, number>> =
    device.backend === "cuda" ? (cudaRates[device.architecture] ?? graphicsRates) : { f64: 1 / 2 };
  return Math.max(
    flops / (ceilings.flopsPerMicro * (rates[String(type)] ?? 1)),
    bytes / ceilings.bytesPerMicro,
    ceilings.launchMicros,
  );
}
