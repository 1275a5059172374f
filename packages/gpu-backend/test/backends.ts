import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
import { openDawnDevice } from "@kernelpick/gpu-backend/dawn";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { tryOpening } from "./try-opening.js";

// Each source has `affine(x, y, count, scale, shift)`, which sets y[i] = scale × x[i] + shift,
// and `increment(counter)`. Both run in groups of 64.
const cuda = `
extern "C" __global__ void affine(const float* x, float* y, unsigned count, float scale, int shift) {
  unsigned i = blockIdx.x * 64 + threadIdx.x;
  if (i < count) y[i] = scale * x[i] + shift;
}
extern "C" __global__ void increment(unsigned* counter) {
  if (threadIdx.x == 0) *counter += 1;
}`;

const wgsl = `
struct Scalars { count: u32, scale: f32, shift: i32 }
@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> scalars: Scalars;
@compute @workgroup_size(64) fn affine(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < scalars.count) { y[id.x] = scalars.scale * x[id.x] + f32(scalars.shift); }
}
// @compute fn commented() is no entry point.
@group(0) @binding(0) var<storage, read_write> counter: u32;
@workgroup_size(64) @compute
fn increment(@builtin(local_invocation_index) thread: u32) {
  if (thread == 0) { counter += 1; }
}`;

const wat = `(module
  (import "device" "memory" (memory 1))
  (func (export "affine")
    (param $x i32) (param $y i32) (param $count i32) (param $scale f32) (param $shift i32)
    (local $at i32)
    (loop $elements
      (if (i32.lt_u (local.get $at) (i32.mul (local.get $count) (i32.const 4))) (then
        (f32.store (i32.add (local.get $y) (local.get $at))
          (f32.add
            (f32.mul (local.get $scale) (f32.load (i32.add (local.get $x) (local.get $at))))
            (f32.convert_i32_s (local.get $shift))))
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (br $elements)))))
  (func (export "increment") (param $counter i32)
    (i32.store (local.get $counter) (i32.add (i32.load (local.get $counter)) (i32.const 1)))))`;

const barestWebGpu = () => openDawnDevice({ limits: "default", features: [] });

export const sources = { cuda, wgsl, wat };

export const backends = [
  { name: "CUDA", device: await tryOpening(openCudaDevice, { needsGpu: true }) },
  { name: "WebGPU", device: await tryOpening(openDawnDevice) },
  { name: "WebGPU with default limits and no features", device: await tryOpening(barestWebGpu) },
  { name: "WebAssembly", device: await openWasmDevice() },
];
