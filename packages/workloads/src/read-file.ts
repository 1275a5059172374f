import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { ExternalReader } from "@kernelpick/shape-inference/onnx";
import {
  asContent,
  atMost,
  type Chunks,
  chunksOf,
  concatenate,
  decode,
  gunzip,
  peek,
} from "./bytes.js";
import { type ConfigReading, isModelConfig, readModelConfig } from "./hugging-face/read-config.js";
import { limits, mebibytes } from "./limits.js";
import { readLines } from "./lines.js";
import { isTorchTrace, readTorchTrace } from "./logs/torch/trace.js";
import { TextReader } from "./text-reader.js";
import { WorkloadError } from "./workload-error.js";

/** A model or its config, a table, a list of problems, a log or a trace, gzipped or not. */
export interface WorkloadFile {
  /** What sources and messages call it. It plays no part in recognising the format. */
  readonly name: string;
  /** Its bytes: whole, as a `Blob` or `File`, or as a stream such as Node's `createReadStream`. */
  readonly content: Uint8Array | Blob | AsyncIterable<Uint8Array>;
  /** A stream's length. With it, too large a file is refused at once and a model is held once. */
  readonly byteLength?: number;
  /** Fetches the small constants that a model stores outside itself. Weights are never read. */
  readonly readExternal?: ExternalReader;
}

export type FileKind = "model" | "config" | "text";

function lengthOf({ content, byteLength = 0 }: WorkloadFile): number {
  if ("stream" in content) return content.size;
  return Symbol.asyncIterator in content ? byteLength : content.length;
}

/** The content, unpacked if need be, with its first byte and its length where that is known. */
async function open(
  file: WorkloadFile,
): Promise<{ chunks: Chunks; first?: number; length: number }> {
  const stored = await peek(chunksOf(file.content), 2);
  const isGzip = stored.head[0] === 0x1f && stored.head[1] === 0x8b;
  const { head, all } = isGzip ? await peek(gunzip(stored.all, file.name), 1) : stored;
  return { chunks: all, first: head[0], length: isGzip ? 0 : lengthOf(file) };
}

/** A JSON document shows what it is within this many bytes. */
const openingBytes = 2 ** 14;

async function readText(chunks: Chunks, reading: ConfigReading): Promise<FileKind> {
  const { head, all } = await peek(chunks, openingBytes);
  const encoding = getBOMEncoding(head) ?? "utf-8";
  const texts = decode(all, encoding);
  const opening = new TextDecoder(encoding).decode(head);
  if (isTorchTrace(opening)) await readTorchTrace(texts, reading);
  else if (isModelConfig(opening)) {
    await readModelConfig(texts, reading);
    return "config";
  } else await readLines(texts, reading.name, new TextReader(reading));
  return "text";
}

/** Reads a file of any format, and says which kind it was. */
export async function readFile(
  given: WorkloadFile,
  reading: Omit<ConfigReading, "name">,
): Promise<FileKind> {
  const { name, readExternal } = given;
  const content = asContent(given.content);
  if (!content)
    throw new WorkloadError("an input is a problem's text, or a file as { name, content }");
  const file = { ...given, content };
  const { chunks, first, length } = await open(file);
  // A model opens with the tag of its IR version, which is a control character in any text.
  const kind = first === 0x08 ? "model" : "text";
  const limit = kind === "model" ? limits.modelBytes : limits.textBytes;
  const bounded = atMost(
    chunks,
    length,
    limit,
    `${name} is larger than the limit of ${mebibytes(limit)}`,
  );
  if (kind === "text") return readText(bounded, { ...reading, name });
  const isAtHand = content instanceof Uint8Array && content[0] === first;
  reading.models.read(isAtHand ? content : await concatenate(bounded, length), name, readExternal);
  return kind;
}
