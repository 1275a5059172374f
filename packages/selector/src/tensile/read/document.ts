import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { CORE_SCHEMA, load, mergeTag, YAMLException } from "js-yaml";
import { SelectorError } from "../../selector.js";
import { Field } from "./field.js";
import { limits } from "./limits.js";
import { decodeMessagePack, isMessagePack } from "./message-pack.js";

/** Makes whatever the file system or a decoder throws a fault of the input. */
export function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const reason =
      cause instanceof YAMLException
        ? `${cause.reason}${cause.mark ? ` at line ${cause.mark.line + 1}` : ""}`
        : (cause as Error).message;
    throw new SelectorError(`cannot read ${path}: ${reason}`, { cause });
  }
}

function readBytes(path: string): Buffer {
  const status = statSync(path);
  if (!status.isFile()) throw new Error("it is not a file");
  if (status.size > limits.fileBytes) throw new Error(`it is over ${limits.fileBytes >> 20} MiB`);
  const bytes = readFileSync(path);
  const isGzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
  return isGzipped ? gunzipSync(bytes, { maxOutputLength: limits.fileBytes }) : bytes;
}

/** An alias costs the parser nothing, but every later walk pays for all that it stands for. */
function checkExpansion(document: unknown, allowance: number): void {
  let left = allowance;
  const visit = (value: unknown, depth: number): void => {
    left -= typeof value === "string" ? 1 + (value.length >> 6) : 1;
    if (left < 0) throw new Error(`its aliases expand to more than ${allowance} values`);
    if (typeof value !== "object" || value === null) return;
    if (depth >= limits.nesting) throw new Error(`it nests more than ${limits.nesting} deep`);
    for (const part of Array.isArray(value) ? value : Object.values(value)) visit(part, depth + 1);
  };
  visit(document, 0);
}

/** Each of YAML's values comes with one of these marks, so counting them needs no parser. */
function checkValueCount(bytes: Buffer): void {
  let marks = 0;
  for (const mark of Buffer.from("-:,[{?")) {
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
      marks += 1;
      if (marks > limits.values) throw new Error(`it holds over ${limits.values} values`);
    }
  }
}

function decodeYaml(bytes: Buffer): unknown {
  if (bytes.length > limits.values) checkValueCount(bytes);
  const document = load(legacyHookDecode(bytes), {
    schema: CORE_SCHEMA.withTags(mergeTag),
    // As for Tensile's own reader, the last of two equal keys counts.
    json: true,
    maxDepth: limits.nesting,
    maxTotalMergeKeys: limits.aliasedValues,
  });
  if (bytes.includes("*")) checkExpansion(document, bytes.length + limits.aliasedValues);
  return document;
}

/** The content of a YAML or MessagePack file, gzipped or not. */
export function readDocument(path: string): Field {
  return reading(path, () => {
    const bytes = readBytes(path);
    return new Field(isMessagePack(bytes) ? decodeMessagePack(bytes) : decodeYaml(bytes), path);
  });
}
