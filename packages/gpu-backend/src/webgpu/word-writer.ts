import type { BufferRange } from "../device.js";
import { gpuBufferOf, usage } from "./buffers.js";

const threads = 64;
const source = `struct Fill { first: u32, word: u32, keep: u32 }
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> fill: Fill;

@compute @workgroup_size(${threads})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = fill.first + id.x; i < arrayLength(&words); i += groups.x * ${threads}) {
    words[i] = (words[i] & fill.keep) | fill.word;
  }
}`;

/** Within every device's binding limit, and few enough turns of the loop for a software driver. */
const chunkBytes = 2 ** 26;

/** Does what WebGPU's queue cannot: fills with a word other than 0, and writes part of a word. */
export class WordWriter {
  readonly #device: GPUDevice;
  readonly #pipeline: GPUComputePipeline;
  readonly #uniforms: GPUBuffer;

  constructor(device: GPUDevice) {
    this.#device = device;
    const module = device.createShaderModule({ code: source });
    this.#pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
    this.#uniforms = device.createBuffer({ size: 16, usage: usage.uniform | usage.copyTarget });
  }

  /** Sets each word of the range to `word`, but for the bits in `keep`. */
  fill(range: BufferRange, word: number, keep: number = 0): void {
    const end = range.offset + range.bytes - (range.bytes % 4);
    for (let start = range.offset; start < end; start += chunkBytes) {
      const offset = start - (start % 256);
      const size = Math.min(start + chunkBytes, end) - offset;
      const scalars = Uint32Array.of((start - offset) / 4, word, keep);
      this.#dispatch({ buffer: gpuBufferOf(range), offset, size }, scalars);
    }
  }

  dispose(): void {
    this.#uniforms.destroy();
  }

  #dispatch(words: Required<GPUBufferBinding>, scalars: Uint32Array<ArrayBuffer>): void {
    const device = this.#device;
    const entries = [
      { binding: 0, resource: words },
      { binding: 1, resource: { buffer: this.#uniforms } },
    ];
    const layout = this.#pipeline.getBindGroupLayout(0);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(words.size / (4 * threads * 64)));
    pass.end();
    device.queue.writeBuffer(this.#uniforms, 0, scalars);
    device.queue.submit([encoder.finish()]);
  }
}
