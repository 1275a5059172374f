// A row softmax in WGSL. Tune it with: kernelpick tune examples/softmax.tune.mjs
import { defineKernel } from "@kernelpick/kernels";

// `lanes` threads share a row, and a workgroup takes `height` rows.
const source = `
  struct Sizes { rows: u32, columns: u32 }
  @group(0) @binding(0) var<storage> x: array<f32>;
  @group(0) @binding(1) var<storage, read_write> y: array<f32>;
  @group(0) @binding(2) var<uniform> sizes: Sizes;
  var<workgroup> sums: array<array<f32, lanes>, height>;

  @compute @workgroup_size(lanes, height)
  fn softmax(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let row = group.x * height + id.y;
    let start = row * sizes.columns + id.x;
    let end = min(row + 1, sizes.rows) * sizes.columns;
    // The logarithm of the sum of exponentials, kept as such so that it cannot overflow.
    var peak = -1e30;
    for (var i = start; i < end; i += lanes) { peak = max(peak, x[i]); }
    var sum = 1e-30;
    for (var i = start; i < end; i += lanes) { sum += exp(x[i] - peak); }
    sums[id.y][id.x] = peak + log(sum);
    for (var half = u32(lanes) / 2; half > 0; half /= 2) {
      workgroupBarrier();
      if (id.x < half) {
        let pair = vec2f(sums[id.y][id.x], sums[id.y][id.x + half]);
        sums[id.y][id.x] = max(pair.x, pair.y) + log(1 + exp(-abs(pair.x - pair.y)));
      }
    }
    workgroupBarrier();
    for (var i = start; i < end; i += lanes) { y[i] = exp(x[i] - sums[id.y][0]); }
  }`;

export default defineKernel({
  name: "softmax",
  language: "wgsl",
  source,
  parameters: { lanes: [4, 8, 16, 32, 64, 128, 256, 512, 1024], height: [1, 2, 4, 8, 16] },
  constraints: ["32 <= lanes * height <= device.limits.threadsPerGroup"],
  default: { lanes: 256, height: 1 },
  sizes: ["rows", "columns"],
  problems: [
    { rows: 8192, columns: 64, count: 12 },
    { rows: 512, columns: 512, count: 12 },
    { rows: 4, columns: 50257 },
  ],
  buffers: { x: { length: "rows * columns" }, y: { length: "rows * columns", access: "write" } },
  scalars: { rows: "u32", columns: "u32" },
  launch: { grid: ["ceil(rows / height)"] },
  tolerance: { relative: 2e-5 },
  reference({ x }, { rows, columns }) {
    const y = x.map(Math.exp);
    for (let row = 0; row < rows; row++) {
      const line = y.subarray(row * columns, (row + 1) * columns);
      const total = line.reduce((sum, value) => sum + value);
      line.set(line.map((value) => value / total));
    }
    return { y };
  },
});
