import { defineKernel } from "@kernelpick/kernels";

/** Copies its input after `turns` idle steps. The fastest setting gets the answer wrong. */
export const spin = defineKernel({
  name: "spin",
  language: "wgsl",
  source: `
    @group(0) @binding(0) var<storage> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(64)
    fn spin(@builtin(global_invocation_id) id: vec3u) {
      var noise = x[id.x];
      for (var turn = 0; turn < turns; turn++) { noise = sin(noise + 1); }
      y[id.x] = select(x[id.x], 0, turns == 0 || noise > 100);
    }`,
  parameters: { turns: [0, 1, 20000] },
  default: { turns: 20000 },
  sizes: ["length"],
  problems: [{ length: 256 }],
  buffers: { x: { length: "length" }, y: { length: "length", access: "write" } },
  launch: { grid: ["length / 64"] },
  reference: ({ x }) => ({ y: x }),
});
