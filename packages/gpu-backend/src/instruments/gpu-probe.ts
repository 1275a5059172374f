import type { Argument, BufferRange, Command, Device, Dispatch, Program } from "../device.js";
import { rangeOf } from "../range.js";
import {
  axesOf,
  countElements,
  countPositions,
  isFloating,
  type Pattern,
  type StorageType,
} from "./pattern.js";
import {
  type Codec,
  emptyTally,
  type LoadedPattern,
  type Probe,
  type Rule,
  type Step,
} from "./probe.js";
import {
  encodeLayout,
  groupThreads,
  recordBytes,
  ruleCodes,
  totalOf,
  typeCodes,
} from "./probe-layout.js";
import { upload } from "./upload.js";

/** A probe's kernels in one language, with the widest types that the language has. */
export interface ProbeKernels {
  readonly source: string;
  readonly size: "i64" | "u32";
  readonly real: "f64" | "f32";
}

/** A dispatch that still lacks its records, which go between its ranges and its scalars. */
interface Launch {
  readonly entry: "poison" | "expand" | "compare" | "checksum";
  readonly groups: number;
  readonly ranges: readonly BufferRange[];
  readonly scalars: readonly Argument[];
}

interface GpuStep extends Step {
  readonly launches: readonly Launch[];
}

const mostGroups = 2048;
const leastPerThread = 16;
const bindingAlignment = 256;

/** The probe for a GPU, whose kernels do the work. */
export class GpuProbe implements Probe<GpuStep> {
  readonly #device: Device;
  readonly #codec: Codec;
  readonly #kernels: ProbeKernels;
  readonly #program: Program;
  #records: BufferRange | undefined;

  private constructor(device: Device, codec: Codec, kernels: ProbeKernels, program: Program) {
    this.#device = device;
    this.#codec = codec;
    this.#kernels = kernels;
    this.#program = program;
  }

  static async open(device: Device, codec: Codec, kernels: ProbeKernels): Promise<Probe> {
    return new GpuProbe(device, codec, kernels, await device.compile(kernels.source));
  }

  poison(range: BufferRange): GpuStep {
    return this.#overWords("poison", range, 0);
  }

  checksum(range: BufferRange): GpuStep {
    return this.#overWords("checksum", range, range.bytes / 4);
  }

  writer(type: StorageType, pattern: Pattern): Promise<LoadedPattern<GpuStep>> {
    return this.#load(type, pattern, { entry: "expand", valuesAs: type, visits: 0, scalars: [] });
  }

  comparer(type: StorageType, pattern: Pattern, rule: Rule): Promise<LoadedPattern<GpuStep>> {
    const { real } = this.#kernels;
    return this.#load(type, pattern, {
      entry: "compare",
      // An f32 cannot hold every 32-bit integer.
      valuesAs: real === "f32" && !isFloating(type) ? "u32" : real,
      visits: countElements(pattern),
      scalars: [
        { scalar: "u32", value: ruleCodes.indexOf(rule.kind) },
        { scalar: real, value: rule.absolute },
        { scalar: real, value: rule.relative },
      ],
    });
  }

  async run(batches: readonly (readonly (GpuStep | Command)[])[]): Promise<void> {
    const steps = batches.flat().filter((item) => "launches" in item);
    const offsets = new Map<Launch, number>();
    let bytes = 0;
    for (const launch of steps.flatMap(({ launches }) => launches).filter(leavesRecords)) {
      offsets.set(launch, bytes);
      bytes += bindingAlignment * Math.ceil((launch.groups * recordBytes) / bindingAlignment);
    }
    const records = await this.#recordsOf(Math.max(bytes, bindingAlignment));
    const commandsOf = (item: GpuStep | Command): Command[] =>
      "launches" in item
        ? item.launches.map((launch) => this.#dispatch(launch, records, offsets.get(launch)))
        : [item];
    // Records left by an earlier run must not pass for those of a launch that never happened.
    this.#device.fill(records, 0);
    const running = batches.map((batch) => this.#device.run(batch.flatMap(commandsOf)));
    const reading = this.#device.read(records);
    await Promise.all([...running, reading]);
    const read = await reading;
    for (const { tally, launches } of steps) {
      const own = launches
        .filter(leavesRecords)
        .map(
          (launch) => new Uint32Array(read, offsets.get(launch), (launch.groups * recordBytes) / 4),
        );
      Object.assign(tally, totalOf(own));
    }
  }

  async #recordsOf(bytes: number): Promise<BufferRange> {
    if (!this.#records || this.#records.bytes < bytes) {
      const larger = rangeOf(await this.#device.allocate(2 * bytes));
      this.#records?.buffer.dispose();
      this.#records = larger;
    }
    return { ...this.#records, bytes };
  }

  #dispatch(launch: Launch, { buffer }: BufferRange, offset: number | undefined): Dispatch {
    const { entry, groups, ranges, scalars } = launch;
    const records = offset === undefined ? [] : [rangeOf(buffer, offset, groups * recordBytes)];
    return {
      program: this.#program,
      entry,
      arguments: [...[...ranges, ...records].map((range) => ({ range })), ...scalars],
      grid: [groups, 1, 1],
      block: [groupThreads, 1, 1],
    };
  }

  #overWords(entry: Launch["entry"], whole: BufferRange, visits: number): GpuStep {
    const launches = this.#windowsOf(whole).map((window) => ({
      entry,
      groups: groupsFor(window.bytes / 4),
      ranges: [window],
      scalars: [this.#size(window.bytes / 4)],
    }));
    return { tally: emptyTally(), visits, launches };
  }

  async #load(
    type: StorageType,
    pattern: Pattern,
    call: Pick<Launch, "entry" | "scalars"> & { valuesAs: StorageType; visits: number },
  ): Promise<LoadedPattern<GpuStep>> {
    const { entry, valuesAs, visits } = call;
    const { encodeAs, storageBytes } = this.#codec;
    const tables = [
      await upload(this.#device, encodeLayout(pattern)),
      await upload(this.#device, encodeAs(valuesAs, pattern.values)),
    ];
    const count = countPositions(axesOf(pattern));
    const launchOver = (window: BufferRange, whole: BufferRange): Launch => ({
      entry,
      groups: groupsFor(count),
      ranges: [window, ...tables],
      scalars: [
        { scalar: "u32", value: typeCodes.indexOf(type) },
        this.#size(count),
        this.#size((window.offset - whole.offset) / storageBytes[type]),
        this.#size(window.bytes / storageBytes[type]),
        ...call.scalars,
      ],
    });
    return {
      over: (whole): GpuStep => {
        const windows = count === 0 ? [] : this.#windowsOf(whole);
        const launches = windows.map((window) => launchOver(window, whole));
        return { tally: emptyTally(), visits, launches };
      },
      dispose(): void {
        for (const { buffer } of tables) buffer.dispose();
      },
    };
  }

  #windowsOf({ buffer, offset, bytes }: BufferRange): BufferRange[] {
    const { bindingBytes } = this.#device.info.limits;
    const most = bindingAlignment * Math.floor(bindingBytes / bindingAlignment);
    return Array.from({ length: Math.ceil(bytes / most) }, (_, index) =>
      rangeOf(buffer, offset + index * most, Math.min(most, bytes - index * most)),
    );
  }

  #size(value: number): Argument {
    return { scalar: this.#kernels.size, value };
  }
}

function leavesRecords({ entry }: Launch): boolean {
  return entry === "compare" || entry === "checksum";
}

function groupsFor(count: number): number {
  return Math.min(mostGroups, Math.ceil(count / (groupThreads * leastPerThread)));
}
