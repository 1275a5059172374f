import type {
  Argument,
  BufferRange,
  Command,
  Device,
  DeviceBuffer,
  DeviceInfo,
  Program,
  Recording,
} from "../device.js";
import { DeviceError } from "../device-error.js";
import { checkFits, checkSize } from "../range-checks.js";
import { type Assembler, loadAssembler } from "./assembler.js";
import { describeEngine } from "./describe.js";
import { Heap } from "./heap.js";

/**
 * Opens this thread as a device. Its programs are WebAssembly text, and reach its buffers through
 * `(import "device" "memory" (memory 1))`.
 */
export async function openWasmDevice(): Promise<Device> {
  return new WasmDevice(await loadAssembler());
}

class WasmDevice implements Device {
  readonly info: DeviceInfo;
  readonly #assemble: Assembler;
  readonly #heap = new Heap();
  readonly #exports = new WeakMap<Program, WebAssembly.Exports>();

  constructor(assemble: Assembler) {
    this.#assemble = assemble;
    this.info = describeEngine(assemble);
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
      const { instance } = await WebAssembly.instantiate(this.#assemble(source), imports);
      const program: Program = { dispose: (): void => void this.#exports.delete(program) };
      this.#exports.set(program, instance.exports);
      return program;
    } catch (cause) {
      throw new DeviceError("compile-failed", String(cause), { cause });
    }
  }

  async run(commands: readonly Command[]): Promise<void> {
    execute(commands.map((command) => this.#bind(command)));
  }

  async record(commands: readonly Command[]): Promise<Recording> {
    const calls = commands.map((command) => this.#bind(command));
    return {
      async measureMicros(): Promise<number> {
        const start = performance.now();
        execute(calls);
        return 1000 * (performance.now() - start);
      },
      dispose(): void {},
    };
  }

  /** A linear memory cannot be released by hand: it goes when the device is collected. */
  dispose(): void {}

  #bind(command: Command): () => void {
    if ("enqueue" in command) return () => command.enqueue();
    const entry = this.#exports.get(command.program)?.[command.entry];
    if (typeof entry !== "function") {
      throw new DeviceError("launch-failed", `the program exports no function "${command.entry}"`);
    }
    const values = command.arguments.map((argument) => this.#valueOf(argument));
    if (values.length !== entry.length) {
      const counts = `${entry.length} arguments, not ${values.length}`;
      throw new DeviceError("launch-failed", `"${command.entry}" takes ${counts}`);
    }
    return entry.bind(undefined, ...values);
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
