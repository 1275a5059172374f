import type { BufferRange, Device, LibraryCall } from "../device.js";
import { DeviceError } from "../device-error.js";
import {
  type Axis,
  axesOf,
  countElements,
  isFloating,
  type Pattern,
  type StorageType,
} from "../instruments/pattern.js";
import {
  type Codec,
  emptyTally,
  type Probe,
  type Rule,
  type Step,
  type Tally,
} from "../instruments/probe.js";

type HostStep = Step & LibraryCall;

/** The device's memory is this process's own, so each step is a call on the host. */
export async function openProbe(device: Device, codec: Codec): Promise<Probe> {
  const view = device.view?.bind(device);
  if (!view) throw new DeviceError("unavailable", "the device does not show its memory");
  const step = (visits: number, work: (tally: Tally) => void): HostStep => {
    const tally = emptyTally();
    return { tally, visits, enqueue: () => work(tally) };
  };
  const bitsIn = (range: BufferRange, type: StorageType): Bits =>
    bitsOf(view(range), codec.storageBytes[type]);

  const probe: Probe<HostStep> = {
    poison: (range) => step(0, () => view(range).fill(0xff)),
    checksum: (range) =>
      step(range.bytes / 4, (tally) => checksum(bitsIn(range, "u32") as Int32Array, tally)),
    async writer(type, pattern) {
      const values = bitsOf(codec.encodeAs(type, pattern.values), codec.storageBytes[type]);
      const over = (range: BufferRange): HostStep =>
        step(0, () => write(bitsIn(range, type), values, pattern));
      return { over, dispose(): void {} };
    },
    async comparer(type, pattern, rule) {
      const over = (range: BufferRange): HostStep =>
        step(countElements(pattern), (tally) => {
          const numbers = codec.decodeAs(type, view(range));
          compare({ type, numbers, bits: bitsIn(range, type) }, pattern, rule, tally);
        });
      return { over, dispose(): void {} };
    },
    run: (batches) => device.run(batches.flat()),
  };
  return probe;
}

/** Elements as signed bits, so that poison is -1 at every width. */
type Bits = Int8Array | Int16Array | Int32Array | BigInt64Array;

function bitsOf(bytes: ArrayBufferView, width: 1 | 2 | 4 | 8): Bits {
  const Signed = { 1: Int8Array, 2: Int16Array, 4: Int32Array, 8: BigInt64Array }[width];
  return new Signed(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.byteLength / width);
}

function offsetAt({ offsets }: Axis, position: number): number {
  return typeof offsets === "number" ? offsets * position : (offsets[position] as number);
}

function elementAt({ positions, stride }: Axis, position: number): number {
  return stride * (positions ? (positions[position] as number) : position);
}

/** Visits a line along the first axis, from where it starts in the buffer and in the values. */
type Visit = (line: Axis, from: number, to: number, element: number, value: number) => void;

function forEachLine(pattern: Pattern, visit: Visit): void {
  const axes = axesOf(pattern);
  const [line] = axes;
  const { ragged } = pattern;
  const at = axes.map(() => 0);
  const visitLine = (element: number, value: number): void => {
    if (!ragged) visit(line, 0, line.extent, element, value);
    for (let position = 0; ragged && position < line.extent; position++) {
      at[0] = position;
      const length = ragged.lengths[at[ragged.by] as number] as number;
      if ((at[ragged.axis] as number) < length) visit(line, position, position + 1, element, value);
    }
  };
  const descend = (level: number, element: number, value: number): void => {
    const axis = axes[level] as Axis;
    if (level === 0) visitLine(element, value);
    for (let position = 0; level > 0 && position < axis.extent; position++) {
      at[level] = position;
      descend(level - 1, element + elementAt(axis, position), value + offsetAt(axis, position));
    }
  };
  descend(axes.length - 1, pattern.offset ?? 0, 0);
}

function write(bits: Bits, values: Bits, pattern: Pattern): void {
  forEachLine(pattern, (line, from, to, element, value) => {
    for (let position = from; position < to; position++) {
      const given = values[value + offsetAt(line, position)] as number | bigint;
      bits[element + elementAt(line, position)] = given;
    }
  });
}

function compare(
  { type, numbers, bits }: { type: StorageType; numbers: ArrayLike<number>; bits: Bits },
  pattern: Pattern,
  { kind, absolute, relative }: Rule,
  tally: Tally,
): void {
  const poisoned = type === "f64" ? -1n : -1;
  const floating = isFloating(type);
  forEachLine(pattern, (line, from, to, start, value) => {
    let [squaredError, squaredExpected] = [0, 0];
    for (let position = from; position < to; position++) {
      const element = start + elementAt(line, position);
      const actual = numbers[element] as number;
      const expected = pattern.values[value + offsetAt(line, position)] as number;
      const error = Math.abs(actual - expected);
      let passes: boolean;
      if (kind === "written") {
        passes = Number.isFinite(actual) && bits[element] !== poisoned;
      } else if (Number.isFinite(error)) {
        passes = error <= absolute + relative * Math.abs(expected);
        squaredError += error * error;
        squaredExpected += expected * expected;
      } else {
        passes = Object.is(actual, expected) && !(floating && bits[element] === poisoned);
      }
      if (!passes) {
        tally.sum++;
        tally.example ??= { element, actual, expected };
      }
      if (kind !== "sample") bits[element] = poisoned;
    }
    tally.visited += to - from;
    tally.squaredError += squaredError;
    tally.squaredExpected += squaredExpected;
  });
}

function checksum(words: Int32Array, tally: Tally): void {
  let sum = 0;
  for (let index = 0; index < words.length; index++) {
    const mixed = Math.imul(~(words[index] as number), 2 * index + 1);
    sum = (sum + (mixed ^ (mixed >>> 15))) | 0;
  }
  tally.sum = sum >>> 0;
  tally.visited = words.length;
}
