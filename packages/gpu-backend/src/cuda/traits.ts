import type { Traits } from "../instruments/traits.js";

type Rates = Readonly<Record<string, number>>;

/** From NVIDIA's tables of dense throughput. */
const dataCentreRates = { f16: 16, bf16: 16, tf32: 8, f64: 1, f8: 32, i8: 32, u8: 32 };
const graphicsRates: Rates = { f16: 4, bf16: 4, tf32: 2, f64: 1 / 64, f8: 8, i8: 8, u8: 8 };
const rates: Readonly<Record<string, Rates>> = {
  sm_70: { f16: 8, f64: 1 / 2, i8: 4, u8: 4 },
  sm_75: { f16: 8, f64: 1 / 32, i8: 16, u8: 16 },
  sm_80: dataCentreRates,
  // A product in f32 runs as six in bf16.
  sm_90: { ...dataCentreRates, f32: dataCentreRates.bf16 / 6 },
  sm_100: { f16: 32, bf16: 32, tf32: 16, f64: 1 / 2, f8: 64, i8: 64, u8: 64 },
};

export const traits: Traits = {
  runsOnHost: false,
  indexed: true,
  watchdog: false,
  // Events are precise.
  sampleMicros: { search: 300, final: 1000 },
  libraries: ["cublas", "cufft"],
  foreignKernel: {
    source: `extern "C" __global__ void foreign(float4* values) {
  float4 own = values[threadIdx.x];
  values[threadIdx.x] = {own.x + 1, own.y + 1, own.z + 1, own.w + 1};
}`,
    entry: "foreign",
    grid: [1, 1, 1],
    block: [256, 1, 1],
    bytes: 4096,
  },
  rateOf: (type, { architecture }) => (rates[architecture] ?? graphicsRates)[type] ?? 1,
};
