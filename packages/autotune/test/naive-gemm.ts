import type { Language } from "@kernelpick/gpu-backend";
import type { Kernel } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";

/** Ways to be wrong. Each is a number that the kernel takes, and 0 means that it is right. */
export interface Faults {
  /** Multiplies every result by 1 - this. */
  shrink?: number;
  /** Leaves out this many products from the start of each sum. */
  dropped?: number;
  /** Adds this to the last element. */
  nudge?: number;
  /** Writes this many elements too many, or too few if negative. */
  overrun?: number;
}

// Each sum is taken in strips by a launch per strip, since software GPUs end long loops early.
const sources: Record<Language, string> = {
  cuda: `extern "C" __global__ void gemm(const float* a, const float* b, float* c, int m, int n, int k,
      int start, int end, int count, int first, float scale, float nudge) {
    int index = blockIdx.x;
    float sum = 0;
    for (int depth = start; depth < end; depth++) sum += a[index % m + depth * m] * b[depth + index / m % n * k];
    c[index] = scale * sum + (first ? (index == count - 1 ? nudge : 0) : c[index]);
  }`,
  wgsl: `struct Sizes { m: i32, n: i32, k: i32, start: i32, end: i32, count: i32, first: i32, scale: f32, nudge: f32 }
    @group(0) @binding(0) var<storage> a: array<f32>;
    @group(0) @binding(1) var<storage> b: array<f32>;
    @group(0) @binding(2) var<storage, read_write> c: array<f32>;
    @group(0) @binding(3) var<uniform> s: Sizes;
    @compute @workgroup_size(1) fn gemm(@builtin(workgroup_id) id: vec3u) {
      let index = i32(id.x);
      var sum = 0.0;
      for (var depth = s.start; depth < s.end; depth++) { sum += a[index % s.m + depth * s.m] * b[depth + index / s.m % s.n * s.k]; }
      var before = select(0.0, s.nudge, index == s.count - 1);
      if (s.first == 0) { before = c[index]; }
      c[index] = s.scale * sum + before;
    }`,
  wat: `(module (import "device" "memory" (memory 1))
    (func $at (param $base i32) (param $index i32) (result i32) (i32.add (local.get $base) (i32.shl (local.get $index) (i32.const 2))))
    (func (export "gemm") (param $a i32) (param $b i32) (param $c i32) (param $m i32) (param $n i32) (param $k i32)
        (param $start i32) (param $end i32) (param $count i32) (param $first i32) (param $scale f32) (param $nudge f32)
      (local $index i32) (local $depth i32) (local $sum f32)
      (loop $elements
        (local.set $sum (f32.const 0))
        (local.set $depth (local.get $start))
        (loop $products
          (local.set $sum (f32.add (local.get $sum) (f32.mul
            (f32.load (call $at (local.get $a) (i32.add (i32.rem_u (local.get $index) (local.get $m)) (i32.mul (local.get $depth) (local.get $m)))))
            (f32.load (call $at (local.get $b) (i32.add (local.get $depth) (i32.mul (i32.rem_u (i32.div_u (local.get $index) (local.get $m)) (local.get $n)) (local.get $k))))))))
          (br_if $products (i32.lt_s (local.tee $depth (i32.add (local.get $depth) (i32.const 1))) (local.get $end))))
        (f32.store (call $at (local.get $c) (local.get $index)) (f32.add (f32.mul (local.get $scale) (local.get $sum))
          (select (select (local.get $nudge) (f32.const 0) (i32.eq (local.get $index) (i32.sub (local.get $count) (i32.const 1))))
            (f32.load (call $at (local.get $c) (local.get $index))) (local.get $first))))
        (br_if $elements (i32.lt_s (local.tee $index (i32.add (local.get $index) (i32.const 1))) (local.get $count))))))`,
};

/** The plainest f32 GEMM without transposes, independent of the generated ones. */
export function naiveGemm(language: Language, faults: Faults = {}): Kernel {
  const { shrink = 0, dropped = 0, nudge = 0, overrun = 0 } = faults;
  const start = `max(${dropped}, strip * 50000)`;
  const integers = ["m", "n", "k", start, "min(k, (strip + 1) * 50000)", "count", "strip == 0"];
  return {
    name: "naive",
    family: "gemm",
    variant: "naive",
    parameters: {},
    language,
    predicate: always,
    deterministic: true,
    source: sources[language],
    derived: { count: `m * n + ${overrun}` },
    launches: [
      {
        entry: "gemm",
        repeat: { index: "strip", count: "ceil(k / 50000)" },
        grid: ["count", 1, 1],
        arguments: [
          ...["a", "b", "c"].map((buffer) => ({ buffer })),
          ...integers.map((value) => ({ scalar: "i32" as const, value })),
          { scalar: "f32", value: 1 - shrink },
          { scalar: "f32", value: nudge },
        ],
      },
    ],
  };
}
