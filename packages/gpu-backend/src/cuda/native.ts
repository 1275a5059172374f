import { createRequire } from "node:module";
import type { LibraryHandle } from "koffi";
import { DeviceError } from "../device-error.js";

/** An opaque pointer or a device address. All of them travel as 64-bit integers. */
export type Handle = bigint;

/** A C function that returns a status. */
export type NativeFunction = ((...values: unknown[]) => number) & {
  async(...values: unknown[]): void;
};

/** koffi is an optional peer, so it is loaded on first use. */
export function koffi(): typeof import("koffi") {
  try {
    return require("koffi");
  } catch (cause) {
    throw new DeviceError("unavailable", "the package koffi is not installed", { cause });
  }
}

const require = createRequire(import.meta.url);
const stackBytes = 8 * 2 ** 20;

/** Loads a library by its path or its name, or gives nothing if the system's loader cannot. */
export function loadNative(path: string): LibraryHandle | undefined {
  const { load } = koffi();
  enlargeStack();
  try {
    return load(path);
  } catch {
    return undefined;
  }
}

/** koffi runs an asynchronous call on a stack of 128 KiB, which NVRTC overflows on some kernels. */
function enlargeStack(): void {
  try {
    koffi().config({ ...koffi().config(), async_stack_size: stackBytes });
  } catch {
    // The settings are fixed once a library is loaded. `hasLargeStack` tells how they stand.
  }
}

/** False if the host program used koffi first, and left its stack small. */
export function hasLargeStack(): boolean {
  return Number(koffi().config().async_stack_size) >= stackBytes;
}

/** Binds functions that return a status, each given by its parameter types. */
export function bindFunctions<Name extends string>(
  library: LibraryHandle,
  signatures: Readonly<Record<Name, string>>,
): Record<Name, NativeFunction> {
  const bound = Object.entries<string>(signatures).map(([name, parameters]) => [
    name,
    library.func(`int ${name}(${parameters})`),
  ]);
  return Object.fromEntries(bound);
}

/** Binds functions as {@link bindFunctions} does, and makes a status other than 0 an error. */
export function bindChecked<Name extends string>(
  library: LibraryHandle,
  signatures: Readonly<Record<Name, string>>,
  errorFor: (name: string, status: number) => Error,
): Record<Name, (...values: unknown[]) => void> {
  const bound = Object.entries<NativeFunction>(bindFunctions(library, signatures));
  const checked = bound.map(([name, call]) => [
    name,
    (...values: unknown[]): void => {
      const status = call(...values);
      if (status !== 0) throw errorFor(name, status);
    },
  ]);
  return Object.fromEntries(checked);
}

/** The handle or size that `call` writes to its output parameter. */
export function receiveHandle(call: (output: BigUint64Array) => void): Handle {
  const output = new BigUint64Array(1);
  call(output);
  return output[0] as Handle;
}

/** The integer that `call` writes to its output parameter. */
export function receiveInteger(call: (output: Int32Array) => void): number {
  const output = new Int32Array(1);
  call(output);
  return output[0] as number;
}

/** The C string that `call` writes to a buffer of `bytes`. */
export function receiveText(bytes: number, call: (output: Buffer) => void): string {
  const output = Buffer.alloc(bytes + 1);
  call(output);
  return output.toString("utf8", 0, output.indexOf(0));
}
