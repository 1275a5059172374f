import { type Model, ModelError } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { bytesOf } from "./data-types.js";

/**
 * Gives `length` bytes from `offset` in a file that a model names, or the reason that it cannot.
 * The name comes from the model, so it must not be trusted.
 */
export type ExternalDataReader = (
  file: string,
  offset: number,
  length: number,
) => Uint8Array | string | Promise<Uint8Array | string>;

/**
 * The files that hold a model's weights, by the names that the model gives them. A `Blob` or a
 * reader is read a piece at a time, so its contents are never in memory all at once.
 */
export type ExternalData =
  Readonly<Record<string, ArrayBufferView | ArrayBuffer | Blob>> | ExternalDataReader;

export function readerOf(data: ExternalData = {}): ExternalDataReader {
  if (typeof data === "function") return data;
  const plain = (file: string): string => file.replace(/^(\.\/)+/, "");
  const files = new Map(Object.entries(data).map(([file, held]) => [plain(file), held]));
  return (file, offset, length) => {
    const held = files.get(plain(file));
    if (!held) return "which is not in the option externalData";
    const end = offset + length;
    if (end > ("size" in held ? held.size : held.byteLength)) return "which is too short";
    if (!("size" in held)) return toBytes(held).subarray(offset, end);
    return held.slice(offset, end).arrayBuffer().then(toBytes);
  };
}

export function toBytes(data: ArrayBufferView | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(data) ? bytesOf(data) : new Uint8Array(data);
}

/** Decoding cannot wait, so if it asks for small constants that take time, it is done twice. */
export async function readModel(bytes: Uint8Array, read: ExternalDataReader): Promise<Model> {
  const answers = new Map<string, Uint8Array | string>();
  const waits: Promise<unknown>[] = [];
  const readExternal = (file: string, offset: number, length: number): Uint8Array | string => {
    const key = `${offset} ${length} ${file}`;
    const answer = answers.get(key) ?? read(file, offset, length);
    if (!(answer instanceof Promise)) return answer;
    waits.push(answer.then((arrived) => answers.set(key, arrived)));
    return "which is still being read";
  };
  const model = decodeModel(bytes, { keepData: true, readExternal });
  if (waits.length === 0) return model;
  await Promise.all(waits);
  return decodeModel(bytes, { keepData: true, readExternal });
}

/** Reads a part of a weight that lies in a file. */
export async function readPiece(
  read: ExternalDataReader,
  weight: string,
  ...[file, offset, length]: Parameters<ExternalDataReader>
): Promise<Uint8Array> {
  const piece = await read(file, offset, length);
  if (typeof piece !== "string" && piece.length === length) return piece;
  const reason = typeof piece === "string" ? piece : "which is too short";
  throw new ModelError(`the weight "${weight}" is stored in "${file}", ${reason}`);
}
