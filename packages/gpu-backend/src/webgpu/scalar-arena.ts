import type { Argument } from "../device.js";
import { DeviceError } from "../device-error.js";
import { bindingAlignment, roundUp, usage } from "./buffers.js";

/** Small, as one bind group that stays in use keeps its whole page alive. */
const pageBytes = 2 ** 14;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A dispatch's scalars as the words of its uniform struct. */
export function scalarWords(given: readonly Argument[]): number[] {
  const words: number[] = [];
  for (const argument of given) {
    if ("range" in argument) continue;
    if (!("scalar" in argument)) throw new DeviceError("launch-failed", "tensor maps need CUDA");
    const { scalar, value } = argument;
    if (!scalar.endsWith("32")) {
      throw new DeviceError("launch-failed", `WGSL has no ${scalar} scalars`);
    }
    float[0] = value;
    words.push(scalar === "f32" ? (floatBits[0] as number) : value | 0);
  }
  return words;
}

/**
 * Puts uniform structs on the device, many to a buffer. None is ever overwritten, since nothing
 * tells when an encoder that holds one is submitted. The arena lets go of a page once it is full.
 */
export class ScalarArena {
  readonly #device: GPUDevice;
  readonly #createBuffer: (size: number, usage: number) => GPUBuffer;
  #page: GPUBuffer | undefined;
  #usedBytes = 0;

  constructor(device: GPUDevice, createBuffer: (size: number, usage: number) => GPUBuffer) {
    this.#device = device;
    this.#createBuffer = createBuffer;
  }

  add(words: readonly number[]): GPUBufferBinding {
    const size = roundUp(4 * words.length, 16);
    if (!this.#page || this.#usedBytes + size > pageBytes) {
      this.#page = this.#createBuffer(Math.max(size, pageBytes), usage.uniform | usage.copyTarget);
      this.#usedBytes = 0;
    }
    const offset = this.#usedBytes;
    this.#usedBytes += roundUp(size, bindingAlignment);
    this.#device.queue.writeBuffer(this.#page, offset, new Int32Array(words).buffer);
    return { buffer: this.#page, offset, size };
  }
}
