/** What differs between Node and a browser: where onnxruntime, files and WebGPU are found. */
import { type ExternalDataReader, readerOf } from "../external-data.js";
import { importInNode, isNode } from "../in-node.js";
import type { Ort, OrtSessionOptions } from "./types.js";

/** In a browser, the entry that transformers.js uses. In Node, whichever are installed. */
export async function findRuntimes(): Promise<Ort[]> {
  // @ts-expect-error: The package is the application's, and is not installed here.
  if (!isNode) return [await import("onnxruntime-web/webgpu")];
  const names = ["onnxruntime-node", "onnxruntime-web"];
  const tried = await Promise.allSettled(names.map(importInNode<Ort & { default?: Ort }>));
  const found = tried.flatMap((one) => ("value" in one ? (one.value.default ?? one.value) : []));
  if (found.length > 0) return found;
  throw new Error(`neither ${names.join(" nor ")} loads; pass yours as the option onnxruntime`);
}

async function openFile(place: string): Promise<Blob> {
  if (isNode && !/^(https?|data|blob):/.test(place)) {
    return (await importInNode<typeof import("node:fs")>("node:fs")).openAsBlob(place);
  }
  const response = await fetch(place);
  if (!response.ok) throw new Error(`${place} answers with status ${response.status}`);
  return response.blob();
}

export async function modelBytes(model: string | Uint8Array): Promise<Uint8Array | ArrayBuffer> {
  return typeof model === "string" ? (await openFile(model)).arrayBuffer() : model;
}

/** Under Node, a model that is given by its path finds its external data beside itself. */
export async function externalDataOf(
  model: string | Uint8Array,
  { externalData = [] }: OrtSessionOptions,
): Promise<ExternalDataReader> {
  if (isNode && typeof model === "string" && externalData.length === 0) {
    type Module = typeof import("@kernelpick/shape-inference/node");
    const { externalDataBeside } = await importInNode<Module>("@kernelpick/shape-inference/node");
    return externalDataBeside(model);
  }
  const files = externalData.map(async (file) => {
    const { path, data } = typeof file === "string" ? { path: file, data: file } : file;
    return [path, typeof data === "string" ? await openFile(data) : data] as const;
  });
  return readerOf(Object.fromEntries(await Promise.all(files)));
}
