import type { Attribute } from "../graph.js";
import { fields } from "./fields.js";
import type { Message } from "./message.js";

const plainReaders = {
  float: (message: Message): Attribute => message.floats(fields.attribute.float).at(-1) ?? 0,
  integer: (message: Message): Attribute => message.integer(fields.attribute.integer),
  string: (message: Message): Attribute => message.string(fields.attribute.string),
  floats: (message: Message): Attribute => message.floats(fields.attribute.floats),
  integers: (message: Message): Attribute => message.integers(fields.attribute.integers),
  strings: (message: Message): Attribute => message.strings(fields.attribute.strings),
};
type PlainKind = keyof typeof plainReaders;

/** By their numbers in `AttributeProto.AttributeType`. */
const attributeKinds: Readonly<Record<number, PlainKind>> = {
  1: "float",
  2: "integer",
  3: "string",
  6: "floats",
  7: "integers",
  8: "strings",
};

const firstPresentKind = (message: Message): PlainKind | undefined =>
  Object.values(attributeKinds).find((kind) => message.has(fields.attribute[kind]));

/** An attribute that is numbers or text. Some writers omit a zero, and the oldest omit the kind. */
export function decodePlainAttribute(message: Message): Attribute | undefined {
  const kind = attributeKinds[message.integer(fields.attribute.kind)] ?? firstPresentKind(message);
  return kind && plainReaders[kind](message);
}
