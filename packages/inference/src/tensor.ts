import type { DeviceBuffer } from "@kernelpick/gpu-backend";

/** The array that holds each type. 16-bit floats are their bits, and 4-bit types lie two to a byte. */
export interface TensorData {
  float32: Float32Array;
  float16: Uint16Array;
  bfloat16: Uint16Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  int32: Int32Array;
  uint32: Uint32Array;
  int16: Int16Array;
  uint16: Uint16Array;
  int8: Int8Array;
  uint8: Uint8Array;
  int4: Int8Array;
  uint4: Uint8Array;
  bool: Uint8Array;
}

/** A tensor's element type, spelt as onnxruntime spells it. */
export type DataType = keyof TensorData;

/** What every tensor has. */
export interface TensorShape<Type extends DataType = DataType> {
  /** The type of its elements. */
  readonly type: Type;
  /** Its extents, the outermost first. */
  readonly dims: readonly number[];
}

/** A tensor in the host's memory, in row-major order. onnxruntime's own tensors will do. */
export interface Tensor<Type extends DataType = DataType> extends TensorShape<Type> {
  /** Its elements. */
  readonly data: TensorData[Type];
}

/** An input that lies in a buffer of the caller's, from its start and in row-major order. */
export interface BufferTensor extends TensorShape {
  /** A `GPUBuffer` with the usage `STORAGE`, or a buffer of the session's `Device`. */
  readonly buffer: GPUBuffer | DeviceBuffer;
}

/** An output that was kept on the device. It can be fed to any session on that device. */
export interface DeviceTensor<Type extends DataType = DataType> extends TensorShape<Type> {
  /** Reads its elements. */
  getData(): Promise<TensorData[Type]>;
  /** Queues a copy of its elements, in row-major order, to the start of a buffer. */
  copyTo(buffer: GPUBuffer | DeviceBuffer): void;
  /** Gives its memory back to the session. Runs that were already asked for can still read it. */
  dispose(): void;
}

/** Anything that a session takes as an input. */
export type Feed = Tensor | BufferTensor | DeviceTensor;
