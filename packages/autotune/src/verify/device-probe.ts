import {
  type Argument,
  type BufferRange,
  type Device,
  type Dispatch,
  rangeOf,
} from "@kernelpick/gpu-backend";
import { encodeAs, type Pattern, type StorageType, storageBytes } from "@kernelpick/kernels";
import { type Applier, type Comparison, fourAxes, isFloating, type Probe } from "./probe.js";
import { cudaProbeSource } from "./probe-cuda.js";
import { groupThreads, record, typeCodes } from "./probe-layout.js";
import { wgslProbeSource } from "./probe-wgsl.js";
import { upload } from "./upload.js";

const mostGroups = 2048;
const leastPerThread = 16;

/** The probe for a GPU, whose kernels do the work. */
export async function deviceProbe(device: Device): Promise<Probe> {
  const wide = device.info.language === "cuda";
  const program = await device.compile(wide ? cudaProbeSource : wgslProbeSource);
  const records = await device.allocate(4 * record.words * mostGroups);
  const size = (value: number): Argument => ({ scalar: wide ? "i64" : "u32", value });
  const real = (value: number): Argument => ({ scalar: wide ? "f64" : "f32", value });

  function dispatch(entry: string, count: number, given: Argument[]): Dispatch {
    const groups = Math.min(mostGroups, Math.ceil(count / (groupThreads * leastPerThread)));
    return { program, entry, arguments: given, grid: [groups, 1, 1], block: [groupThreads, 1, 1] };
  }

  async function collect(command: Dispatch): Promise<ArrayBuffer> {
    await device.run([command]);
    return device.read(rangeOf(records, 0, 4 * record.words * command.grid[0]));
  }

  function windowsOf({ buffer, offset, bytes }: BufferRange): BufferRange[] {
    const most = 256 * Math.floor(device.info.limits.bindingBytes / 256);
    return Array.from({ length: Math.ceil(bytes / most) }, (_, index) =>
      rangeOf(buffer, offset + index * most, Math.min(most, bytes - index * most)),
    );
  }

  /** Puts a pattern on the device, and makes the dispatches that go over a buffer with it. */
  async function load(
    type: StorageType,
    pattern: Pattern,
    values: ArrayBufferView,
    call: { entry: string; outputs: Argument[]; scalars: Argument[] },
  ): Promise<{ over(range: BufferRange): Dispatch[]; dispose(): void }> {
    const tables = [await upload(device, encodeAxes(pattern)), await upload(device, values)];
    const count = fourAxes(pattern).reduce((product, { extent }) => product * extent, 1);
    const over = (whole: BufferRange): Dispatch[] =>
      windowsOf(whole).map((range) =>
        dispatch(call.entry, count, [
          ...[range, ...tables].map((bound) => ({ range: bound })),
          ...call.outputs,
          { scalar: "u32", value: typeCodes.indexOf(type) },
          size(count),
          size((range.offset - whole.offset) / storageBytes[type]),
          size(range.bytes / storageBytes[type]),
          ...call.scalars,
        ]),
      );
    return {
      over: count === 0 ? () => [] : over,
      dispose(): void {
        for (const { buffer } of tables) buffer.dispose();
      },
    };
  }

  return {
    async writer(type, pattern): Promise<Applier<void>> {
      const call = { entry: "expand", outputs: [], scalars: [] };
      const { over, dispose } = await load(type, pattern, encodeAs(type, pattern.values), call);
      return { apply: (range) => device.run(over(range)), dispose };
    },
    async comparer(type, pattern, { absolute, relative }): Promise<Applier<Comparison>> {
      const expected = encodeAs(wide ? "f64" : isFloating(type) ? "f32" : "u32", pattern.values);
      const { over, dispose } = await load(type, pattern, expected, {
        entry: "compare",
        outputs: [{ range: rangeOf(records) }],
        scalars: [real(absolute), real(relative)],
      });
      async function apply(range: BufferRange): Promise<Comparison> {
        const collected: ArrayBuffer[] = [];
        for (const command of over(range)) collected.push(await collect(command));
        return totalOf(collected);
      }
      return { apply, dispose };
    },
    async checksum(whole): Promise<number> {
      const collected: ArrayBuffer[] = [];
      for (const range of windowsOf(whole)) {
        const given = [{ range }, { range: rangeOf(records) }, size(range.bytes / 4)];
        collected.push(await collect(dispatch("checksum", range.bytes / 4, given)));
      }
      return totalOf(collected).mismatches % 2 ** 32;
    },
  };
}

function encodeAxes(pattern: Pattern): Uint32Array {
  const axes = fourAxes(pattern);
  const lists = axes.map(({ offsets }) => (typeof offsets === "number" ? [] : offsets));
  let next = 4 * axes.length;
  const words = new Uint32Array(lists.reduce((length, list) => length + list.length, next));
  for (const [index, { extent, stride, offsets }] of axes.entries()) {
    const stepped = typeof offsets === "number";
    words.set([extent, stride, stepped ? offsets : 0, stepped ? 0 : next], 4 * index);
    if (stepped) continue;
    words.set(offsets, next);
    next += offsets.length;
  }
  return words;
}

function totalOf(collected: readonly ArrayBuffer[]): Comparison {
  const total = { mismatches: 0, squaredError: 0, squaredExpected: 0 };
  let example: Comparison["example"];
  for (const bytes of collected) {
    const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
    for (let start = 0; start < words.length; start += record.words) {
      const word = (field: number): number => words[start + field] as number;
      const float = (field: number): number => floats[start + field] as number;
      total.mismatches += word(record.count);
      total.squaredError += float(record.squaredError);
      total.squaredExpected += float(record.squaredExpected);
      if (example || word(record.count) === 0) continue;
      const element = word(record.elementLow) + 2 ** 32 * word(record.elementHigh);
      example = { element, actual: float(record.actual), expected: float(record.expected) };
    }
  }
  return { ...total, example };
}
