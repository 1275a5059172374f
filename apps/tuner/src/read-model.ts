import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type Model, ModelError } from "@kernelpick/shape-inference";
import { externalDataBeside } from "@kernelpick/shape-inference/node";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { UsageError } from "./usage-error.js";

export async function readBytes(path: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

export async function readModel(path: string): Promise<Model> {
  return decodeModelAt(path, await readBytes(path));
}

export function decodeModelAt(path: string, bytes: Uint8Array): Model {
  try {
    return decodeModel(bytes, { readExternal: externalDataBeside(path) });
  } catch (error) {
    throw error instanceof ModelError ? new UsageError(`${path}: ${error.message}`) : error;
  }
}

/** JSON has no way to write 64-bit integers and non-finite floats but as strings. */
const spelledNumber = /^(-?\d+|NaN|-?Infinity)$/;

function toElement(value: unknown, place: string): number | string {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  if (typeof value === "string") return spelledNumber.test(value) ? Number(value) : value;
  throw new UsageError(`${place} must be a flat list of numbers, booleans or strings`);
}

/** Reads a JSON object that maps inputs' names to their elements in row-major order. */
export async function readInputValues(path: string): Promise<Record<string, (number | string)[]>> {
  const text = legacyHookDecode(await readBytes(path));
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (cause) {
    throw new UsageError(`${path} is not JSON: ${(cause as Error).message}`, { cause });
  }
  if (typeof document !== "object" || document === null || Array.isArray(document)) {
    throw new UsageError(`${path} must map inputs' names to their values, as in {"k": [5]}`);
  }
  return Object.fromEntries(
    Object.entries(document).map(([name, values]: [string, unknown]) => [
      name,
      [values].flat().map((value) => toElement(value, `${path}: "${name}"`)),
    ]),
  );
}
