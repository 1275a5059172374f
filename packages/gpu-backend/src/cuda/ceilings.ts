import type { DeviceInfo } from "../device.js";
import {
  type CeilingKernels,
  chains,
  forEachChain,
  scalarFlopsPerTurn,
  turnOf,
} from "../instruments/ceiling-kernels.js";

export function ceilingKernels({ computeUnits, limits }: DeviceInfo): CeilingKernels {
  return {
    source: `
      extern "C" __global__ void multiply(float* out, unsigned turns, float factor) {
        ${forEachChain((x, index) => `float ${x} = threadIdx.x + ${index};`)}
        #pragma unroll 4
        for (unsigned turn = 0; turn < turns; turn++) {
          ${turnOf((x) => `${x} = ${x} * factor + 1;`)}
        }
        out[threadIdx.x] = ${chains.join(" + ")};
      }
      extern "C" __global__ void copy(float4* to, const float4* from, unsigned vectors) {
        unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
        if (index < vectors) to[index] = from[index];
      }`,
    threads: 256,
    groups: 32 * computeUnits,
    turns: 512,
    flopsPerTurn: scalarFlopsPerTurn,
    copyBytes: Math.min(2 ** 28, limits.bindingBytes),
  };
}
