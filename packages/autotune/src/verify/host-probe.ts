import type { BufferRange } from "@kernelpick/gpu-backend";
import {
  type Axis,
  decodeAs,
  encodeAs,
  type Pattern,
  type StorageType,
  storageBytes,
  type Tolerance,
} from "@kernelpick/kernels";
import { type Comparison, fourAxes, isFloating, type Probe } from "./probe.js";

type View = (range: BufferRange) => Uint8Array;

/** The probe for a device whose memory is this process's own. */
export function hostProbe(view: View): Probe {
  return {
    async writer(type, pattern) {
      const encoded = encodeAs(type, pattern.values);
      const apply = async (range: BufferRange): Promise<void> =>
        write(elementsOf(view(range), type), elementsOf(encoded, type), pattern);
      return { apply, dispose(): void {} };
    },
    async comparer(type, pattern, tolerance) {
      const apply = async (range: BufferRange): Promise<Comparison> =>
        compare(view(range), type, pattern, tolerance);
      return { apply, dispose(): void {} };
    },
    async checksum(range) {
      const { buffer, byteOffset, byteLength } = view(range);
      return checksum(new Int32Array(buffer, byteOffset, byteLength / 4));
    },
  };
}

type Elements = Int8Array | Int16Array | Int32Array | BigInt64Array;

/** Elements as signed bits, so that poison is -1 at every width. */
function elementsOf(bytes: ArrayBufferView, type: StorageType): Elements {
  const width = storageBytes[type];
  const Bits = { 1: Int8Array, 2: Int16Array, 4: Int32Array, 8: BigInt64Array }[width];
  return new Bits(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.byteLength / width);
}

function offsetAt({ offsets }: Axis, position: number): number {
  return typeof offsets === "number" ? offsets * position : (offsets[position] as number);
}

/** Visits each line along the first axis, with where it starts in the buffer and in the values. */
function forEachLine(
  pattern: Pattern,
  visit: (line: Axis, element: number, value: number) => void,
): void {
  const [line, ...outer] = fourAxes(pattern);
  const descend = (level: number, element: number, value: number): void => {
    const axis = outer[level];
    if (!axis) visit(line, element, value);
    for (let position = 0; axis && position < axis.extent; position++) {
      descend(level - 1, element + position * axis.stride, value + offsetAt(axis, position));
    }
  };
  descend(outer.length - 1, 0, 0);
}

function write(elements: Elements, values: Elements, pattern: Pattern): void {
  forEachLine(pattern, (line, element, value) => {
    for (let position = 0; position < line.extent; position++) {
      const bits = values[value + offsetAt(line, position)] as number | bigint;
      elements[element + position * line.stride] = bits;
    }
  });
}

function compare(
  bytes: Uint8Array,
  type: StorageType,
  pattern: Pattern,
  { absolute, relative }: Tolerance,
): Comparison {
  const [numbers, elements] = [decodeAs(type, bytes), elementsOf(bytes, type)];
  const poisoned = type === "f64" ? -1n : -1;
  const floating = isFloating(type);
  let example: Comparison["example"];
  const totals = { mismatches: 0, squaredError: 0, squaredExpected: 0 };
  forEachLine(pattern, (line, start, value) => {
    let [squaredError, squaredExpected] = [0, 0];
    for (let position = 0; position < line.extent; position++) {
      const element = start + position * line.stride;
      const actual = numbers[element] as number;
      const expected = pattern.values[value + offsetAt(line, position)] as number;
      const error = Math.abs(actual - expected);
      let passes: boolean;
      if (Number.isFinite(error)) {
        passes = error <= absolute + relative * Math.abs(expected);
        squaredError += error * error;
        squaredExpected += expected * expected;
      } else {
        passes = Object.is(actual, expected) && !(floating && elements[element] === poisoned);
      }
      if (!passes) {
        totals.mismatches++;
        example ??= { element, actual, expected };
      }
      elements[element] = poisoned;
    }
    totals.squaredError += squaredError;
    totals.squaredExpected += squaredExpected;
  });
  return { ...totals, example };
}

/** Each step is one-to-one, so no change to a single word goes unnoticed. */
function checksum(words: Int32Array): number {
  let sum = 0;
  for (let index = 0; index < words.length; index++) {
    const mixed = Math.imul(~(words[index] as number), 2 * index + 1);
    sum = (sum + (mixed ^ (mixed >>> 15))) | 0;
  }
  return sum >>> 0;
}
