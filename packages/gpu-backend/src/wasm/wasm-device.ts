import type {
  Argument,
  BufferRange,
  Command,
  CommandList,
  Device,
  DeviceBuffer,
  DeviceInfo,
  Dispatch,
  Program,
  Recording,
} from "../device.js";
import { DeviceError } from "../device-error.js";
import { checkFits, checkSize } from "../range-checks.js";
import { type Assembler, loadAssembler } from "./assembler.js";
import { describeEngine } from "./describe.js";
import { Heap } from "./heap.js";
import { type ThreadCall, ThreadPool } from "./thread-pool.js";
import { availableThreads } from "./workers.js";

/** How to open a WebAssembly device. */
export interface WasmOptions {
  /**
   * How many threads run recorded calls and sessions; 1 by default. `auto` takes one for every two
   * logical processors, up to 8. Without shared memory or workers, there is always just one.
   */
  readonly threads?: number | "auto";
}

const mostAutomaticThreads = 8;

/**
 * Opens this thread as a device. Its programs are WebAssembly text, and reach its buffers through
 * `(import "device" "memory" (memory 1))`.
 *
 * @param options - How many threads share the work of recorded calls.
 * @example
 * ```js
 * import { rangeOf } from "@kernelpick/gpu-backend";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 *
 * const device = await openWasmDevice();
 * const range = rangeOf(await device.allocate(8));
 * device.write(range, Float32Array.of(1, 2));
 * console.log([...new Float32Array(await device.read(range))]); // → [ 1, 2 ]
 * ```
 */
export async function openWasmDevice({ threads = 1 }: WasmOptions = {}): Promise<Device> {
  if (threads !== "auto" && !(Number.isInteger(threads) && threads >= 1)) {
    throw new RangeError(`threads must be "auto" or a whole number of at least 1, not ${threads}`);
  }
  const available = threads === 1 ? 1 : availableThreads();
  const automatic = Math.min(mostAutomaticThreads, Math.ceil(available / 2));
  const count = Math.min(available, threads === "auto" ? automatic : threads);
  const [assemble, threaded] = await Promise.all([loadAssembler(), count > 1 && startPool(count)]);
  return new WasmDevice(assemble, threaded || { threads: 1, heap: new Heap(false) });
}

interface Resources {
  readonly threads: number;
  readonly heap: Heap;
  readonly pool?: ThreadPool;
}

/** A page's security policy may forbid workers, and a phone may refuse to reserve the memory. */
async function startPool(threads: number): Promise<Resources | undefined> {
  let pool: ThreadPool | undefined;
  try {
    const heap = new Heap(true);
    pool = new ThreadPool(threads - 1);
    await pool.start(heap.memory);
    return { threads, heap, pool };
  } catch {
    pool?.dispose();
    return undefined;
  }
}

/** A program's exports by name, each with its number in the thread pool. */
type Exports = ReadonlyMap<string, { entry: WebAssembly.ExportValue; number: number }>;

class WasmDevice implements Device {
  readonly info: DeviceInfo;
  readonly threads: number;
  readonly #assemble: Assembler;
  readonly #heap: Heap;
  #pool: ThreadPool | undefined;
  readonly #exports = new WeakMap<Program, Exports>();

  constructor(assemble: Assembler, { threads, heap, pool }: Resources) {
    this.info = describeEngine(assemble);
    this.threads = threads;
    this.#assemble = assemble;
    this.#heap = heap;
    this.#pool = pool;
  }

  async allocate(bytes: number): Promise<DeviceBuffer> {
    checkSize(bytes);
    return this.#heap.allocate(bytes);
  }

  write(range: BufferRange, data: ArrayBufferView): void {
    checkFits(data.byteLength, range);
    this.view(range).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  }

  async read(range: BufferRange): Promise<ArrayBuffer> {
    return this.view(range).slice().buffer;
  }

  copy(from: BufferRange, to: BufferRange): void {
    this.write(to, this.view(from));
  }

  fill(range: BufferRange, word: number): void {
    const { buffer, byteOffset } = this.view(range);
    new Uint32Array(buffer, byteOffset, Math.floor(range.bytes / 4)).fill(word);
  }

  view(range: BufferRange): Uint8Array<ArrayBuffer> {
    return this.#heap.view(range);
  }

  async compile(source: string): Promise<Program> {
    try {
      const imports = { device: { memory: this.#heap.memory } };
      const binary = this.#assemble(this.#heap.importedBy(source));
      const { instance, module } = await WebAssembly.instantiate(binary, imports);
      const entries = Object.entries(instance.exports);
      const first = (await this.#pool?.share(module, entries.length)) ?? 0;
      const numbered = entries.map(
        ([name, entry], at) => [name, { entry, number: first + at }] as const,
      );
      const program: Program = {
        dispose: (): void => {
          if (this.#exports.delete(program))
            this.#pool?.forget(numbered.map(([, { number }]) => number));
        },
      };
      this.#exports.set(program, new Map(numbered));
      return program;
    } catch (cause) {
      throw new DeviceError("compile-failed", String(cause), { cause });
    }
  }

  async run(commands: readonly Command[]): Promise<void> {
    execute(this.#prepare(commands));
  }

  async record(commands: readonly Command[]): Promise<Recording> {
    const calls = this.#prepare(commands);
    return {
      async measureMicros(): Promise<number> {
        const start = performance.now();
        execute(calls);
        return 1000 * (performance.now() - start);
      },
      dispose(): void {},
    };
  }

  createCommandList(): CommandList {
    let calls: readonly (() => void)[] = [];
    const bound = new WeakMap<Dispatch, ThreadCall>();
    return {
      set: (commands): void => {
        calls = this.#prepare(commands, bound);
      },
      submit: async (reads): Promise<ArrayBuffer[]> => {
        execute(calls);
        return reads.map((range) => this.view(range).slice().buffer);
      },
      dispose(): void {},
    };
  }

  /** A linear memory cannot be released by hand: it goes when the device is collected. */
  dispose(): void {
    this.#pool?.dispose();
    this.#pool = undefined;
  }

  /** The parts of one problem make one function, which has the pool's threads run them. */
  #prepare(commands: readonly Command[], bound?: WeakMap<Dispatch, ThreadCall>): (() => void)[] {
    const pool = this.#pool;
    const stages: ((() => void) | ThreadCall[][])[] = [];
    let current: { whole: object; parts: ThreadCall[][] } | undefined;
    for (const command of commands) {
      const part = pool && "program" in command ? command.part : undefined;
      if (part?.whole !== current?.whole) current = part && { whole: part.whole, parts: [] };
      if ("enqueue" in command) {
        stages.push(() => command.enqueue());
        continue;
      }
      const call = bound?.get(command) ?? this.#bind(command);
      bound?.set(command, call);
      if (!part || !current) stages.push(call.run);
      else {
        if (stages.at(-1) !== current.parts) stages.push(current.parts);
        current.parts[part.index] = [...(current.parts[part.index] ?? []), call];
      }
    }
    return stages.map((stage) =>
      Array.isArray(stage) ? (pool as ThreadPool).prepare(stage.filter(Boolean)) : stage,
    );
  }

  #bind(command: Dispatch): ThreadCall {
    const { entry, number = 0 } = this.#exports.get(command.program)?.get(command.entry) ?? {};
    if (typeof entry !== "function") {
      throw new DeviceError("launch-failed", `the program exports no function "${command.entry}"`);
    }
    const values = command.arguments.map((argument) => this.#valueOf(argument));
    if (values.length !== entry.length) {
      const counts = `${entry.length} arguments, not ${values.length}`;
      throw new DeviceError("launch-failed", `"${command.entry}" takes ${counts}`);
    }
    return { number, values, run: entry.bind(undefined, ...values) };
  }

  #valueOf(argument: Argument): number | bigint {
    if ("range" in argument) return this.#heap.addressOf(argument.range);
    if ("tensorMap" in argument) throw new DeviceError("launch-failed", "tensor maps need CUDA");
    return argument.scalar === "i64" ? BigInt(argument.value) : argument.value;
  }
}

function execute(calls: readonly (() => void)[]): void {
  try {
    for (const call of calls) call();
  } catch (cause) {
    // A TypeError is an argument of the wrong kind. Anything else is a trap or a stack overflow.
    const fault = cause instanceof TypeError ? "launch-failed" : "crashed";
    throw new DeviceError(fault, String(cause), { cause });
  }
}
