import type { Argument, Dispatch, TensorMap } from "../device.js";
import { DeviceError } from "../device-error.js";
import { cudaVersionOf, type Driver } from "./driver.js";
import { addressOf } from "./memory.js";
import type { CudaModule } from "./module.js";
import { type Handle, koffi } from "./native.js";

// One block of host memory holds a CUlaunchConfig, its CUlaunchAttributes, and the arguments.
const config = { grid: 0, block: 12, sharedBytes: 24, stream: 32, attributes: 40, count: 48 };
const attribute = { first: 64, bytes: 72, value: 8, cluster: 4, overlap: 6 };
/** Every argument gets room, and alignment, for the largest: a tensor map. */
const slot = { first: 256, bytes: 128, most: 160 };

const tensorMapTypes = { 1: 0, 2: 1, 4: 2, 8: 4 };
const swizzles = { 0: 0, 32: 1, 64: 2, 128: 3 };
const [notInterleaved, promoteTo128Bytes, zerosOutside] = [0, 2, 0];
/** An older driver cannot capture overlapped launches in a graph. Kernels are right without it. */
const leastVersionForOverlap = 12030;

/** Launches kernels on a stream. The driver copies what it is given, so the memory is reused. */
export class Launcher {
  readonly #driver: Driver;
  readonly #canOverlap: boolean;
  readonly #view: DataView;
  readonly #address: Handle;
  readonly #slots: BigUint64Array;

  constructor(driver: Driver, stream: Handle) {
    const memory = new Uint8Array(slot.first + (slot.most + 1) * slot.bytes);
    const start = koffi().address(memory);
    const padding = Number(-start & BigInt(slot.bytes - 1));
    this.#driver = driver;
    this.#canOverlap = cudaVersionOf(driver) >= leastVersionForOverlap;
    this.#view = new DataView(memory.buffer, padding);
    this.#address = start + BigInt(padding);
    this.#slots = new BigUint64Array(slot.most).map(
      (_, index) => this.#address + BigInt(slot.first + index * slot.bytes),
    );
    this.#view.setBigUint64(config.stream, stream, true);
    this.#view.setBigUint64(config.attributes, this.#address + BigInt(attribute.first), true);
  }

  launch(dispatch: Dispatch): void {
    const { grid, block = [1, 1, 1], sharedBytes = 0 } = dispatch;
    if (dispatch.arguments.length > slot.most) {
      throw new DeviceError("launch-failed", `a kernel takes at most ${slot.most} arguments`);
    }
    const entry = (dispatch.program as CudaModule).entry(dispatch.entry, sharedBytes);
    this.#setWords(config.grid, [...grid, ...block, sharedBytes]);
    this.#setAttributes(dispatch);
    for (const [index, argument] of dispatch.arguments.entries()) {
      this.#setArgument(slot.first + index * slot.bytes, argument);
    }
    const memory = new Uint8Array(this.#view.buffer, this.#view.byteOffset);
    this.#driver.cuLaunchKernelEx(memory, entry, this.#slots, null);
  }

  #setAttributes({ cluster, overlapsPrevious }: Dispatch): void {
    const wanted: [id: number, value: readonly number[]][] = [];
    if (cluster?.some((extent) => extent > 1)) wanted.push([attribute.cluster, cluster]);
    if (overlapsPrevious && this.#canOverlap) wanted.push([attribute.overlap, [1]]);
    for (const [index, [id, value]] of wanted.entries()) {
      const offset = attribute.first + index * attribute.bytes;
      this.#setWords(offset, [id]);
      this.#setWords(offset + attribute.value, value);
    }
    this.#setWords(config.count, [wanted.length]);
  }

  #setWords(offset: number, words: readonly number[]): void {
    for (const [index, word] of words.entries()) {
      if (word !== word >>> 0) {
        throw new DeviceError("launch-failed", `${word} is not a valid size for a launch`);
      }
      this.#view.setUint32(offset + 4 * index, word, true);
    }
  }

  #setArgument(offset: number, argument: Argument): void {
    const view = this.#view;
    if ("range" in argument) view.setBigUint64(offset, addressOf(argument.range), true);
    else if ("tensorMap" in argument) this.#encodeTensorMap(offset, argument.tensorMap);
    else if (argument.scalar === "f64") view.setFloat64(offset, argument.value, true);
    else if (argument.scalar === "f32") view.setFloat32(offset, argument.value, true);
    // The low bytes come first, so one form serves integers of every width.
    else view.setBigInt64(offset, BigInt(Math.trunc(argument.value)), true);
  }

  #encodeTensorMap(offset: number, map: TensorMap): void {
    const { box, im2col } = map;
    const tensor = [
      this.#address + BigInt(offset),
      tensorMapTypes[map.elementBytes],
      map.extents.length,
      addressOf(map.range),
      BigUint64Array.from(map.extents, BigInt),
      BigUint64Array.from([...map.strideBytes, 0], BigInt),
    ];
    const manner = [notInterleaved, swizzles[map.swizzleBytes], promoteTo128Bytes, zerosOutside];
    if (im2col) {
      const corners = [0, 1].map((end) => Int32Array.from(im2col, (axis) => axis[end] ?? 0));
      const steps = Uint32Array.of(1, ...im2col.map(([, , step]) => step), 1);
      this.#driver.cuTensorMapEncodeIm2col(...tensor, ...corners, ...box, steps, ...manner);
    } else {
      const steps = Uint32Array.from(box, () => 1);
      this.#driver.cuTensorMapEncodeTiled(...tensor, Uint32Array.from(box), steps, ...manner);
    }
  }
}
