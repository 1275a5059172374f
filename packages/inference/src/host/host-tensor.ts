import type { HostStep } from "@kernelpick/lowering";
import type { TensorType } from "@kernelpick/problem-key";
import { bytesFor, dataTypes, product } from "../data-types.js";
import type { TensorData } from "../tensor.js";

/** A dense tensor in the host's memory. */
export interface HostTensor {
  readonly type: TensorType;
  readonly dims: readonly number[];
  readonly data: TensorData[keyof TensorData];
}

/** Lowering has checked the node's attributes and shapes, and given it floats as f32. */
export type HostOperator = (
  inputs: readonly (HostTensor | undefined)[],
  step: HostStep,
) => HostTensor[];

/** Copies the bytes, which need not be aligned. */
export function fromBytes(
  type: TensorType,
  dims: readonly number[],
  bytes: Uint8Array,
): HostTensor {
  const own = new Uint8Array(bytes.subarray(0, bytesFor(type, product(dims))));
  return { type, dims, data: new dataTypes[type].array(own.buffer) };
}

export const numbersOf = (tensor: HostTensor | undefined): number[] =>
  Array.from<number | bigint, number>(tensor?.data ?? [], Number);

export const floatsOf = (tensor: HostTensor | undefined): Float32Array =>
  (tensor?.data as Float32Array | undefined) ?? new Float32Array();

export const int64s = (dims: readonly number[], values: readonly number[]): HostTensor => ({
  type: "i64",
  dims,
  data: BigInt64Array.from(values, BigInt),
});

/** An attribute, which has the type of its default. */
export const attribute = <Value>({ attributes }: HostStep, name: string, fallback: Value): Value =>
  (attributes[name] as Value | undefined) ?? fallback;
