import type { DeviceInfo } from "@kernelpick/gpu-backend";

export const ceilingThreads = 256;

/** Independent chains of multiply-adds, enough of them to hide each one's latency. */
const chains = Array.from({ length: 12 }, (_, index) => `x${index}`);
const stepsPerTurn = 8;

/** Floating-point operations that one thread does in one turn of `multiply`'s loop. */
export function flopsPerTurn({ language }: DeviceInfo): number {
  return 2 * chains.length * stepsPerTurn * (language === "wat" ? 4 : 1);
}

/** `multiply(out, turns, factor)` only computes, and `copy(to, from, vectors)` only moves memory. */
export function ceilingSource({ language, features }: DeviceInfo): string {
  const each = (line: (chain: string, index: number) => string): string =>
    `${chains.map(line).join("\n")}\n`;
  const steps = (line: (chain: string) => string): string => each(line).repeat(stepsPerTurn);
  switch (language) {
    case "cuda":
      return `
        extern "C" __global__ void multiply(float* out, unsigned turns, float factor) {
          ${each((x, index) => `float ${x} = threadIdx.x + ${index};`)}
          #pragma unroll 4
          for (unsigned turn = 0; turn < turns; turn++) {
            ${steps((x) => `${x} = ${x} * factor + 1;`)}
          }
          out[threadIdx.x] = ${chains.join(" + ")};
        }
        extern "C" __global__ void copy(float4* to, const float4* from, unsigned vectors) {
          unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
          if (index < vectors) to[index] = from[index];
        }`;
    case "wgsl":
      return `
        struct Loop { turns: u32, factor: f32 }
        @group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
        @group(0) @binding(1) var<uniform> given: Loop;
        @group(0) @binding(1) var<storage> source: array<vec4f>;
        @group(0) @binding(2) var<uniform> vectors: u32;
        @compute @workgroup_size(${ceilingThreads})
        fn multiply(@builtin(local_invocation_index) thread: u32) {
          let factor = given.factor;
          ${each((x, index) => `var ${x} = f32(thread + ${index});`)}
          for (var turn = 0u; turn < given.turns; turn++) {
            ${steps((x) => `${x} = fma(${x}, factor, 1);`)}
          }
          out[thread].x = ${chains.join(" + ")};
        }
        @compute @workgroup_size(${ceilingThreads})
        fn copy(@builtin(global_invocation_id) id: vec3u) {
          if (id.x < vectors) { out[id.x] = source[id.x]; }
        }`;
    case "wat": {
      const step = (x: string): string =>
        features.includes("relaxed-simd")
          ? `(f32x4.relaxed_madd (local.get $scale) (local.get $scale) (local.get $${x}))`
          : `(f32x4.add (f32x4.mul (local.get $${x}) (local.get $scale)) (local.get $scale))`;
      return `(module (import "device" "memory" (memory 1))
        (func (export "multiply") (param $out i32) (param $turns i32) (param $factor f32)
          (local $scale v128) ${each((x) => `(local $${x} v128)`)}
          (local.set $scale (f32x4.splat (local.get $factor)))
          ${each((x, index) => `(local.set $${x} (f32x4.splat (f32.const ${index})))`)}
          (loop $turn
            ${steps((x) => `(local.set $${x} ${step(x)})`)}
            (br_if $turn (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
          ${each((x, index) => `(v128.store offset=${16 * index} (local.get $out) (local.get $${x}))`)})
        (func (export "copy") (param $to i32) (param $from i32) (param $vectors i32)
          (memory.copy (local.get $to) (local.get $from) (i32.shl (local.get $vectors) (i32.const 4)))))`;
    }
  }
}
