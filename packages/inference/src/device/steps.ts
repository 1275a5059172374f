/** From a plan's steps to the runtime's calls. */
import type { DeviceBuffer } from "@kernelpick/gpu-backend";
import { encodeAs } from "@kernelpick/kernels/core";
import { fieldsOf, type Sizes, type Step, type Storage, sizeOf } from "@kernelpick/lowering";
import { elementwiseSchema, type Problem, type TensorType } from "@kernelpick/problem-key";
import type { RecordedCall, Runtime, Slice } from "@kernelpick/runtime";
import { bytesFor, bytesOf, dataTypes, product } from "../data-types.js";
import type { DeviceValue } from "./values.js";

export type BufferOf = (storage: Storage) => DeviceBuffer;

export function storagesOf({ operands }: Step): Storage[] {
  return Object.values(operands).map(({ storage }) => storage);
}

export function writtenBy({ operands, writes }: Step): Storage[] {
  return writes.flatMap((name) => operands[name]?.storage ?? []);
}

export function storageBytes({ type, length }: Storage, sizes: Sizes): number {
  return bytesFor(type, sizeOf(length, sizes));
}

export function hasWork(step: Step, sizes: Sizes): boolean {
  return sizeOf(step.elements, sizes) > 0;
}

/** The runtime checks the fields, and fills in their defaults. */
export function problemOf(step: Step, sizes: Sizes): Problem {
  return Object.assign(fieldsOf(step, sizes), { op: step.op }) as Problem;
}

export function operandsOf(step: Step, sizes: Sizes, bufferOf: BufferOf): Record<string, Slice> {
  const operands: Record<string, Slice> = {};
  for (const [name, { storage, offset }] of Object.entries(step.operands)) {
    operands[name] = { data: bufferOf(storage), offset: sizeOf(offset, sizes) };
  }
  return operands;
}

/** Starts compiling. A fault is left for the run that meets it, as the sizes may never come. */
export function compileAhead(runtime: Runtime, problems: readonly Problem[]): Promise<unknown> {
  const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  return Promise.allSettled([...distinct.values()].map((problem) => runtime.warmUp(problem)));
}

type Layout = Pick<DeviceValue, "type" | "dims" | "room">;

/** Moves a tensor into the start of each axis of another layout. */
export function copyProblem({ type, dims, room }: Layout, target: Layout["room"]): Problem {
  const { op } = elementwiseSchema;
  const axes = dims.flatMap((extent, axis) => {
    const fromInnermost = dims.length - 1 - axis;
    return [
      [`n${fromInnermost}`, extent],
      [`a${fromInnermost}`, product(room.slice(axis + 1))],
      [`y${fromInnermost}`, product(target.slice(axis + 1))],
    ];
  });
  const fields = { formula: "a", rank: dims.length, aType: type, yType: type };
  return { op, ...fields, ...Object.fromEntries(axes) };
}

export function copyCall(from: DeviceValue, to: DeviceValue): RecordedCall {
  return [copyProblem(from, to.room), { a: from.allocation.buffer, y: to.allocation.buffer }];
}

export function encodeNumbers(type: TensorType, numbers: readonly number[]): Uint8Array {
  if (type === "f16" || type === "bf16") return bytesOf(encodeAs(type, numbers));
  const array = new dataTypes[type].array(new ArrayBuffer(bytesFor(type, numbers.length)));
  const isWide = type === "i64" || type === "u64";
  for (const [at, number] of numbers.entries()) array[at] = isWide ? toBigInt(number) : number;
  return bytesOf(array);
}

/** The greatest int64 has no exact double, and its nearest one would wrap around. */
function toBigInt(number: number): bigint {
  return number >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.trunc(number));
}
