import type { DeviceInfo } from "../device.js";
import {
  type CeilingKernels,
  chains,
  forEachChain,
  scalarFlopsPerTurn,
  turnOf,
} from "../instruments/ceiling-kernels.js";

export function ceilingKernels({ computeUnits, limits, software }: DeviceInfo): CeilingKernels {
  // Compatibility mode allows only 128.
  const threads = Math.min(256, limits.threadsPerGroup);
  return {
    source: `
      struct Loop { turns: u32, factor: f32 }
      @group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
      @group(0) @binding(1) var<uniform> given: Loop;
      @group(0) @binding(1) var<storage> source: array<vec4f>;
      @group(0) @binding(2) var<uniform> vectors: u32;
      @compute @workgroup_size(${threads})
      fn multiply(@builtin(local_invocation_index) thread: u32) {
        let factor = given.factor;
        ${forEachChain((x, index) => `var ${x} = f32(thread + ${index});`)}
        for (var turn = 0u; turn < given.turns; turn++) {
          ${turnOf((x) => `${x} = fma(${x}, factor, 1);`)}
        }
        out[thread].x = ${chains.join(" + ")};
      }
      @compute @workgroup_size(${threads})
      fn copy(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < vectors) { out[id.x] = source[id.x]; }
      }`,
    threads,
    groups: software ? computeUnits : 32 * computeUnits,
    turns: software ? 64 : 512,
    flopsPerTurn: scalarFlopsPerTurn,
    copyBytes: Math.min(
      software ? 2 ** 25 : 2 ** 28,
      limits.bindingBytes,
      16 * threads * limits.groupsX,
    ),
  };
}
