import { PbfReader } from "pbf";
import { ModelError } from "../errors.js";
import { limits } from "../limits.js";

const wire = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 } as const;

interface Field {
  readonly type: number;
  /** Where the value begins, with its length if it has one. */
  readonly start: number;
}

const damaged = (position: number): ModelError =>
  new ModelError(`not an ONNX model, or one that is damaged or cut short near byte ${position}`);

function append<Entry>(list: Entry[], entry: Entry): void {
  if (list.push(entry) <= limits.listEntries) return;
  throw new ModelError(`a list in the model has over ${limits.listEntries} entries, the limit`);
}

/**
 * A protobuf message whose fields have been located and checked against its bounds, but not
 * decoded. Weights are therefore stepped over, however they are stored.
 */
export class Message {
  readonly #reader: PbfReader;
  readonly #fields: (Field[] | undefined)[] = [];

  static of(bytes: Uint8Array): Message {
    return new Message(new PbfReader(bytes)).#scan(bytes.length);
  }

  private constructor(reader: PbfReader) {
    this.#reader = reader;
  }

  /** Adds the fields from the reader's position up to `end`. */
  #scan(end: number): this {
    const reader = this.#reader;
    while (reader.pos < end) {
      const position = reader.pos;
      const tag = this.#varint();
      const field = { type: tag % 8, start: reader.pos };
      const length = this.#valueLength(field.type);
      reader.pos += length;
      if (tag < 8 || !(reader.pos <= end)) throw damaged(position);
      // ONNX numbers its fields below 32.
      if (tag >= 32 * 8) continue;
      const earlier = this.#fields[tag >> 3];
      if (earlier) append(earlier, field);
      else this.#fields[tag >> 3] = [field];
    }
    return this;
  }

  #varint(signed = false): number {
    const position = this.#reader.pos;
    try {
      return this.#reader.readVarint(signed);
    } catch {
      throw damaged(position);
    }
  }

  /** Reads up to a value's payload and gives its length; NaN for a wire type that ONNX lacks. */
  #valueLength(type: number): number {
    if (type === wire.bytes) return this.#varint();
    if (type === wire.fixed32) return 4;
    if (type === wire.fixed64) return 8;
    if (type !== wire.varint) return Number.NaN;
    this.#varint();
    return 0;
  }

  #read<Value>(field: Field, type: number, read: (reader: PbfReader) => Value): Value {
    if (field.type !== type) throw damaged(field.start);
    this.#reader.pos = field.start;
    return read(this.#reader);
  }

  #all<Value>(number: number, read: (reader: PbfReader) => Value): Value[] {
    return this.#fields[number]?.map((field) => this.#read(field, wire.bytes, read)) ?? [];
  }

  /** Numbers that may be packed into one field or spread over many. */
  #numbers(number: number, type: number, read: (reader: PbfReader) => number): number[] {
    const reader = this.#reader;
    const values: number[] = [];
    const width = type === wire.varint ? 1 : this.#valueLength(type);
    for (const field of this.#fields[number] ?? []) {
      if (field.type !== wire.bytes) {
        values.push(this.#read(field, type, read));
        continue;
      }
      const end = this.#read(field, wire.bytes, () => reader.readVarint() + reader.pos);
      while (reader.pos + width <= end) append(values, read(reader));
      if (reader.pos !== end) throw damaged(field.start);
    }
    return values;
  }

  has(number: number): boolean {
    return this.#fields[number] !== undefined;
  }

  integers(number: number, signed = true): number[] {
    return this.#numbers(number, wire.varint, () => this.#varint(signed));
  }

  /** Integers of 64 bits as pairs of words, the low one first, so that none is rounded. */
  words(number: number): number[] {
    const words: number[] = [];
    this.#numbers(number, wire.varint, (reader) => {
      const start = reader.pos;
      this.#varint();
      const value = reader.buf
        .subarray(start, reader.pos)
        .reduceRight((high, byte) => (high << 7n) | BigInt(byte & 127), 0n);
      return words.push(Number(value & 0xffffffffn), Number(value >> 32n));
    });
    return words;
  }

  floats(number: number): number[] {
    return this.#numbers(number, wire.fixed32, (reader) => reader.readFloat());
  }

  doubles(number: number): number[] {
    return this.#numbers(number, wire.fixed64, (reader) => reader.readDouble());
  }

  strings(number: number): string[] {
    return this.#all(number, (reader) => reader.readString());
  }

  /** Decodes each message in turn, so that a graph's nodes are never all held undecoded. */
  messages<Value>(number: number, decode: (message: Message) => Value): Value[] {
    return this.#all(number, (reader) =>
      decode(new Message(reader).#scan(reader.readVarint() + reader.pos)),
    );
  }

  // Of a plain field that is written more than once, the last counts.

  integer(number: number): number {
    return this.integers(number).at(-1) ?? 0;
  }

  string(number: number): string {
    return this.strings(number).at(-1) ?? "";
  }

  /** A view, not a copy. */
  bytes(number: number): Uint8Array | undefined {
    return this.#all(number, (reader) => reader.readBytes()).at(-1);
  }

  /** A view of a list of numbers, if it is written in one piece. */
  packed(number: number): Uint8Array | undefined {
    const [first, second] = this.#fields[number] ?? [];
    return first?.type === wire.bytes && !second ? this.bytes(number) : undefined;
  }

  /** A message that is written in several pieces is their union. */
  message(number: number): Message | undefined {
    if (!this.has(number)) return undefined;
    const merged = new Message(this.#reader);
    this.#all(number, (reader) => merged.#scan(reader.readVarint() + reader.pos));
    return merged;
  }
}
