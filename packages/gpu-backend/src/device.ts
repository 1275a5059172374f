import type { Ceilings } from "./ceilings.js";

/** The kinds of device that kernelpick ships with. */
export type Backend = "cuda" | "webgpu" | "wasm";

/** What a device compiles: CUDA C++, WGSL, or WebAssembly text. */
export type Language = "cuda" | "wgsl" | "wat";

/** What a launch must stay within. */
export interface DeviceLimits {
  readonly threadsPerGroup: number;
  readonly sharedBytesPerGroup: number;
  /** Groups along each of a grid's three axes. */
  readonly groupsX: number;
  readonly groupsY: number;
  readonly groupsZ: number;
  /** The largest allocation. */
  readonly bufferBytes: number;
  /** The largest range that one argument can reach. */
  readonly bindingBytes: number;
  /** How many ranges one dispatch can take. */
  readonly bindings: number;
}

/** A device as plain data. Predicates and launch sizes read it as `device.<field>`. */
export interface DeviceInfo {
  readonly backend: Backend;
  readonly language: Language;
  readonly name: string;
  /** In lower case, such as `nvidia`. */
  readonly vendor: string;
  /** Such as `sm_90`. */
  readonly architecture: string;
  /** The driver's version. */
  readonly driver: string;
  /** The compiler's version, with the options that change its output. */
  readonly compiler: string;
  /**
   * What is enabled. CUDA: `cp.async`, `mma`, `tma`, `clusters`, `wgmma`. WebGPU: its own feature
   * names. WebAssembly: `simd`, `relaxed-simd`.
   */
  readonly features: readonly string[];
  readonly limits: DeviceLimits;
  /** Multiprocessors; an estimate where the API does not tell. */
  readonly computeUnits: number;
  /** The least and greatest number of threads in a warp or subgroup; 0 without subgroups. */
  readonly subgroupMin: number;
  readonly subgroupMax: number;
  /** The size of the last-level cache; an estimate where the API does not tell. */
  readonly cacheBytes: number;
  /** How much a program may expect to allocate in all. */
  readonly memoryBytes: number;
  /** Whether this is a GPU imitated on the CPU. */
  readonly software: boolean;
  /** The best that it was seen to do, if measured. That scales estimates, and is no part of its identity. */
  readonly ceilings?: Ceilings;
}

/** One allocation on a device. */
export interface DeviceBuffer {
  readonly bytes: number;
  /** Frees the memory. */
  dispose(): void;
}

/** A part of a buffer. */
export interface BufferRange {
  readonly buffer: DeviceBuffer;
  /** In bytes. To be portable, a multiple of 256 in an argument, and of 4 elsewhere. */
  readonly offset: number;
  readonly bytes: number;
}

/** Compiled source. */
export interface Program {
  /** Unloads the code. */
  dispose(): void;
}

/** The type of a value passed to a kernel. WGSL has the 32-bit ones only. */
export type ScalarType = "i32" | "u32" | "i64" | "f32" | "f64";

/** Describes a tensor to CUDA's TMA. Axes are listed from the contiguous one outwards. */
export interface TensorMap {
  readonly range: BufferRange;
  readonly elementBytes: 1 | 2 | 4 | 8;
  readonly extents: readonly number[];
  /** For every axis but the first. */
  readonly strideBytes: readonly number[];
  /** The extents of the box that one copy moves. */
  readonly box: readonly number[];
  readonly swizzleBytes: 0 | 32 | 64 | 128;
  /**
   * Makes a copy gather a convolution's windows, and `box` its channels and its count of windows.
   * For each axis between the channels and the images: how far the first corner lies from the first
   * element, how far the last possible corner lies from the last, and the step between corners.
   */
  readonly im2col?: readonly Triple[];
}

/**
 * CUDA and WebAssembly take arguments in order, a range as its address. In WGSL the ranges are
 * bindings 0, 1, … of group 0, and the scalars, in order, form one uniform struct bound after them.
 */
export type Argument =
  | { readonly range: BufferRange }
  | { readonly scalar: ScalarType; readonly value: number }
  | { readonly tensorMap: TensorMap };

/** Extents along x, y and z. */
export type Triple<Value = number> = readonly [Value, Value, Value];

/** One launch of one entry point. WebAssembly calls its export once, whatever the geometry. */
export interface Dispatch {
  readonly program: Program;
  readonly entry: string;
  readonly arguments: readonly Argument[];
  readonly grid: Triple;
  /** Threads per group, for CUDA. WGSL states them in its source. */
  readonly block?: Triple;
  /** Dynamic shared memory, for CUDA. */
  readonly sharedBytes?: number;
  /** Groups per cluster, for CUDA. */
  readonly cluster?: Triple;
  /**
   * Lets CUDA start this launch while the one before it drains. The kernel must then execute
   * `griddepcontrol.wait` before it touches memory.
   */
  readonly overlapsPrevious?: boolean;
  /**
   * Marks it as work on one part of a problem. Neighbouring dispatches with the same `whole` and
   * another `index` are independent of it, so a device with `threads` may run them side by side.
   */
  readonly part?: { readonly whole: object; readonly index: number };
}

/** A vendor library's call, made by that library's bindings for this device. */
export interface LibraryCall {
  /** Puts the call on the device's stream. */
  enqueue(): void;
}

/** A unit of work for a device. Commands run in order, each seeing what the last one wrote. */
export type Command = Dispatch | LibraryCall;

/** Commands made ready to run many times with the least overhead. */
export interface Recording {
  /** Runs the commands and resolves to the time they took together, by the device's best clock. */
  measureMicros(): Promise<number>;
  /** Frees what was recorded. */
  dispose(): void;
}

/** Commands to submit again and again, with no wait between them: a pass, or a graph on CUDA. */
export interface CommandList {
  /** Replaces the commands. Those that were in the list already, as objects, cost nothing more. */
  set(commands: readonly Command[]): void;
  /**
   * Runs the commands, and resolves to copies of the ranges as they left them. Without ranges, it
   * may resolve while the device is still at work.
   */
  submit(reads: readonly BufferRange[]): Promise<ArrayBuffer[]>;
  /** Frees what was readied. */
  dispose(): void;
}

/** Something that runs kernels. Operations take effect in the order they are called. */
export interface Device {
  readonly info: DeviceInfo;
  /** How many parts of a problem it runs at once, if each kernel runs on one thread alone. */
  readonly threads?: number;
  /** The contents are undefined until written. */
  allocate(bytes: number): Promise<DeviceBuffer>;
  /** Copies `data` to the start of the range. */
  write(range: BufferRange, data: ArrayBufferView): void;
  /** Resolves to a copy of the range, once earlier work has finished. */
  read(range: BufferRange): Promise<ArrayBuffer>;
  /** Copies all of `from` to the start of `to`. */
  copy(from: BufferRange, to: BufferRange): void;
  /** Sets every 32-bit word of the range. */
  fill(range: BufferRange, word: number): void;
  /** The range's own bytes, where they live in this process. Valid until the next allocation. */
  view?(range: BufferRange): Uint8Array;
  /** Several compilations may be under way at once. */
  compile(source: string): Promise<Program>;
  /** Runs the commands and resolves when they have finished. */
  run(commands: readonly Command[]): Promise<void>;
  /** Readies the commands to be timed, and runs nothing yet. */
  record(commands: readonly Command[]): Promise<Recording>;
  /** Makes an empty list. A device that gains nothing over `run` leaves this out. */
  createCommandList?(): CommandList;
  /** Lets go of the device. */
  dispose(): void;
}
