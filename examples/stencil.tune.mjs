// One step of heat diffusion in CUDA. Tune it with: kernelpick tune examples/stencil.tune.mjs
import { defineKernel } from "@kernelpick/kernels";

// Each thread walks down `strip` rows, and keeps the column's last two values in registers.
const source = `
  extern "C" __global__ void stencil(const float* __restrict__ heat, float* __restrict__ next,
                                     int width, int height, float rate) {
    int x = blockIdx.x * blockX + threadIdx.x;
    int top = (blockIdx.y * blockY + threadIdx.y) * strip;
    if (x >= width || top >= height) return;
    auto at = [&](int x, int y) {
      return heat[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
    };
    float above = at(x, top - 1), here = at(x, top);
    #pragma unroll
    for (int y = top; y < top + strip; y++) {
      float below = at(x, y + 1);
      float around = above + below + at(x - 1, y) + at(x + 1, y);
      if (y < height) next[y * width + x] = here + rate * (around - 4 * here);
      above = here, here = below;
    }
  }`;

export default defineKernel({
  name: "stencil",
  language: "cuda",
  source,
  parameters: { blockX: [16, 32, 64, 128, 256], blockY: [1, 2, 4, 8, 16], strip: [1, 2, 4, 8, 16] },
  constraints: ["64 <= blockX * blockY <= 1024", "height <= 65535 * blockY * strip"],
  default: { blockX: 16, blockY: 16, strip: 1 },
  sizes: ["width", "height"],
  problems: [
    { width: 4096, height: 2048 },
    { width: 500, height: 500, count: 20 },
  ],
  buffers: {
    heat: { length: "width * height" },
    next: { length: "width * height", access: "write" },
  },
  scalars: { width: "i32", height: "i32", rate: { type: "f32", value: 0.2 } },
  launch: {
    grid: ["ceil(width / blockX)", "ceil(height / (blockY * strip))"],
    block: ["blockX", "blockY"],
  },
  // One cell a thread is simple enough to trust.
  reference: { blockX: 16, blockY: 16, strip: 1 },
  tolerance: { absolute: 1e-6 },
});
