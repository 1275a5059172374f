import type { Language } from "@kernelpick/gpu-backend";
import type { TensorType } from "@kernelpick/problem-key";
import type { KernelCode, Scratch, Size } from "../../kernel.js";
import {
  type Buffer,
  type Dialect,
  type Entry,
  type Scalar,
  type Settings,
  type SharedArray,
  storedAs,
} from "./dialect.js";
import { cudaDialect } from "./dialects/cuda.js";
import { watDialect } from "./dialects/wat.js";
import { wgslDialect } from "./dialects/wgsl.js";
import { integer, type Operand, Value, type ValueType, valueLike } from "./value.js";

const dialects: Readonly<Record<Language, Dialect>> = {
  cuda: cudaDialect,
  wgsl: wgslDialect,
  wat: watDialect,
};

/** Where a GPU thread stands in its launch. WebAssembly has neither. */
export interface Place {
  readonly group: Value;
  readonly thread: Value;
}

/**
 * Writes one kernel, statement by statement, in the order of the calls. It optimises nothing:
 * what is given a name is computed once, and every other expression where it is used.
 */
export class Writer {
  readonly dialect: Dialect;
  readonly settings: Settings;
  readonly #buffers: Buffer[] = [];
  readonly #scalars = new Map<string, Scalar>();
  readonly #shared: SharedArray[] = [];
  readonly #entries: Entry[] = [];
  readonly #derived: Record<string, Size> = {};
  readonly #scratch: Scratch[] = [];
  #statements: string[] = [];
  #locals = new Map<string, Value>();
  #accessed = new Set<Buffer>();

  constructor(language: Language, { lanes, threads, overlap, resident }: Settings) {
    this.dialect = dialects[language];
    this.settings = { lanes, threads, overlap, resident };
  }

  /** One of the problem's operands. */
  buffer(name: string, type: TensorType): Buffer {
    const buffer = { name, type, isRead: false, isWritten: false, lanes: 0 };
    this.#buffers.push(buffer);
    return buffer;
  }

  scratch(name: string, type: TensorType, bytes: Size): Buffer {
    this.#scratch.push({ name, bytes });
    return this.buffer(name, type);
  }

  /** Names an expression over the problem's fields, for later sizes to use. */
  derive(sizes: Readonly<Record<string, Size>>): void {
    Object.assign(this.#derived, sizes);
  }

  /** An i32 argument: a field or a derived size, or else the expression that is given. */
  size(name: string, value: Size = name): Value {
    return this.#scalar({ name, type: "i32", value });
  }

  /** An f32 argument. */
  real(name: string, value: Size = name): Value {
    return this.#scalar({ name, type: "f32", value });
  }

  /** Declares an array that a group shares, and gives a way to reach its elements. */
  shared(
    array: string,
    element: Value,
    length: number = this.settings.threads,
  ): (index: Value) => Value {
    this.#shared.push({ name: array, element, length });
    return (index) => new Value(element.type, element.lanes, { kind: "element", array, index });
  }

  entry(name: string, launch: Pick<Entry, "groups" | "when">, write: (place: Place) => void): void {
    [this.#locals, this.#accessed] = [new Map(), new Set()];
    const place = { group: named("group", "i32", 1), thread: named("thread", "i32", 1) };
    const body = this.#block(() => write(place));
    const locals = [...this.#locals.values()];
    this.#entries.push({ name, ...launch, locals, buffers: this.#accessed, body });
  }

  /** Computes a value here, under a name, unless it is a constant or has a name that stays. */
  let(name: string, value: Value): Value {
    const { form } = value;
    if (form.kind === "constant" || (form.kind === "name" && !form.changes)) return value;
    return this.bind(name, value);
  }

  /** Like `let`, but for a constant too, which a compiler then cannot refuse to calculate with. */
  bind(name: string, value: Value): Value {
    return this.#declare(name, value, (local) => this.dialect.declare(local, value));
  }

  variable(name: string, initial: Value): Value {
    return this.#declare(name, initial, (local) => this.dialect.declare(local, initial), true);
  }

  /** Makes a vector of scalars. */
  pack(name: string, lanes: readonly Value[]): Value {
    const shape = { type: (lanes[0] as Value).type, lanes: lanes.length };
    return this.#declare(name, shape, (local) => this.dialect.declareLanes(local, lanes));
  }

  assign(target: Value, value: Value): void {
    const spread = valueLike(value, target.type).splat(target.lanes);
    this.#statements.push(this.dialect.assign(target, spread));
  }

  /** The stored bits of neighbouring elements. `load` in `storage.ts` gives their values. */
  loadBits(name: string, buffer: Buffer, index: Value, lanes: number): Value {
    this.#access(buffer, lanes);
    buffer.isRead = true;
    const shape = { type: storedAs(buffer.type), lanes };
    return this.#declare(name, shape, (local) => this.dialect.load(local, buffer, index));
  }

  storeBits(buffer: Buffer, index: Value, bits: Value): void {
    this.#access(buffer, bits.lanes);
    buffer.isWritten = true;
    const isNamed = bits.form.kind === "name" || bits.lanes === 1;
    const stored = isNamed ? bits : this.bind("result", bits);
    this.#statements.push(this.dialect.store(buffer, index, stored));
  }

  when(condition: Value, write: () => void): void {
    this.#statements.push(this.dialect.when(condition, this.#block(write)));
  }

  loop(
    name: string,
    { from = 0, to, by = 1 }: { from?: Operand; to: Operand; by?: Operand },
    write: (counter: Value) => void,
  ): void {
    const counter = this.#local(name, integer(0));
    const range = {
      from: valueLike(from, "i32"),
      to: valueLike(to, "i32"),
      by: valueLike(by, "i32"),
    };
    const body = this.#block(() => write(counter));
    this.#statements.push(this.dialect.loop(counter, range, body));
  }

  /** Waits for the whole group, whose threads must all arrive here. */
  barrier(): void {
    this.#statements.push(this.dialect.barrier);
  }

  finish(): KernelCode {
    const printed = this.dialect.print({
      ...this.settings,
      // WebGPU wants a binding for just the buffers that a shader uses.
      buffers: this.#buffers.filter((buffer) => buffer.lanes > 0),
      scalars: [...this.#scalars.values()],
      shared: this.#shared,
      entries: this.#entries,
    });
    return { ...printed, derived: this.#derived, scratch: this.#scratch };
  }

  #scalar(scalar: Scalar): Value {
    if (this.#locals.has(scalar.name)) throw new Error(`${scalar.name} names a local already`);
    if (!this.#scalars.has(scalar.name)) this.#scalars.set(scalar.name, scalar);
    return named(this.dialect.scalarName(scalar.name), scalar.type, 1);
  }

  #access(buffer: Buffer, lanes: number): void {
    if (this.dialect.isGpu && buffer.lanes > 0 && buffer.lanes !== lanes) {
      throw new Error(`${buffer.name} is accessed with ${buffer.lanes} lanes and with ${lanes}`);
    }
    buffer.lanes = lanes;
    this.#accessed.add(buffer);
  }

  #declare(name: string, shape: Shape, print: (local: Value) => string, changes?: boolean): Value {
    const local = this.#local(name, shape, changes);
    this.#statements.push(print(local));
    return local;
  }

  #local(wanted: string, { type, lanes }: Shape, changes?: boolean): Value {
    const isTaken = (name: string): boolean =>
      this.#locals.has(name) ||
      this.#scalars.has(name) ||
      this.#buffers.some((buffer) => buffer.name === name);
    let name = wanted;
    for (let number = 2; isTaken(name); number++) name = `${wanted}_${number}`;
    const local = named(name, type, lanes, changes);
    this.#locals.set(name, local);
    return local;
  }

  #block(write: () => void): string[] {
    const outer = this.#statements;
    const inner: string[] = [];
    this.#statements = inner;
    write();
    this.#statements = outer;
    return inner;
  }
}

type Shape = Pick<Value, "type" | "lanes">;

function named(name: string, type: ValueType, lanes: number, changes?: boolean): Value {
  return new Value(type, lanes, { kind: "name", name, changes });
}
