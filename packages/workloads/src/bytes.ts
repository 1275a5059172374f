import { limits } from "./limits.js";
import { WorkloadError } from "./workload-error.js";

export type Chunks = AsyncIterable<Uint8Array>;

const chunkBytes = 2 ** 16;

/** Not every browser can iterate over a stream. */
async function* streamChunks(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    // A stream that failed has thrown already, and would throw the same again here.
    await reader.cancel().catch(() => {});
  }
}

export type Content = Uint8Array | Blob | Chunks;

/** Text and bare buffers are contents too, although the types do not offer them. */
export function asContent(given: unknown): Content | undefined {
  if (typeof given === "string") return new TextEncoder().encode(given);
  if (given instanceof ArrayBuffer) return new Uint8Array(given);
  if (ArrayBuffer.isView(given))
    return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  const isStreamed = "stream" in Object(given) || Symbol.asyncIterator in Object(given);
  return isStreamed ? (given as Content) : undefined;
}

export async function* chunksOf(content: Content): Chunks {
  if ("stream" in content) yield* streamChunks(content.stream());
  else if (Symbol.asyncIterator in content) yield* content;
  else {
    for (let start = 0; start < content.length; start += chunkBytes) {
      yield content.subarray(start, start + chunkBytes);
    }
  }
}

/** The first bytes, and all the chunks again. */
export async function peek(
  chunks: Chunks,
  length: number,
): Promise<{ head: Uint8Array; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const seen: Uint8Array[] = [];
  const head = new Uint8Array(length);
  let filled = 0;
  while (filled < length) {
    const next = await iterator.next();
    if (next.done) break;
    seen.push(next.value);
    const part = next.value.subarray(0, length - filled);
    head.set(part, filled);
    filled += part.length;
  }
  async function* all(): Chunks {
    try {
      yield* seen;
      yield* { [Symbol.asyncIterator]: (): AsyncIterator<Uint8Array> => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head: head.subarray(0, filled), all: all() };
}

export async function* gunzip(chunks: Chunks, name: string): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  let packedBytes = 0;
  let unpackedBytes = 0;
  const packed = new ReadableStream<BufferSource>({
    async pull(controller: ReadableStreamDefaultController<BufferSource>): Promise<void> {
      const next = await iterator.next();
      if (next.done) return controller.close();
      packedBytes += next.value.length;
      controller.enqueue(new Uint8Array(next.value));
    },
    async cancel(): Promise<void> {
      await iterator.return?.();
    },
  });
  const isBomb = (): boolean => unpackedBytes > limits.gzipGrace + packedBytes * limits.gzipRatio;
  try {
    for await (const chunk of streamChunks(packed.pipeThrough(new DecompressionStream("gzip")))) {
      unpackedBytes += chunk.length;
      if (isBomb()) break;
      yield chunk;
    }
  } catch (cause) {
    throw new WorkloadError(`${name}: the gzip data is damaged or cut short`, { cause });
  }
  if (isBomb()) {
    throw new WorkloadError(
      `${name} unpacks to over ${limits.gzipRatio} times its size; if that is right, unpack it first`,
    );
  }
}

export async function* decode(chunks: Chunks, encoding: string): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export async function* atMost(
  chunks: Chunks,
  expectedLength: number,
  limit: number,
  refusal: string,
): Chunks {
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (Math.max(length, expectedLength) > limit) throw new WorkloadError(refusal);
    yield chunk;
  }
}

/** With the right `expectedLength`, the bytes are held only once. */
export async function concatenate(chunks: Chunks, expectedLength: number): Promise<Uint8Array> {
  let bytes = new Uint8Array(0);
  let length = 0;
  for await (const chunk of chunks) {
    const needed = length + chunk.length;
    if (needed > bytes.length) {
      const larger = new Uint8Array(
        needed <= expectedLength ? expectedLength : Math.ceil(1.5 * needed),
      );
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(chunk, length);
    length = needed;
  }
  return bytes.subarray(0, length);
}
