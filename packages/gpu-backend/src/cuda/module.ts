import type { Program } from "../device.js";
import { DeviceError } from "../device-error.js";
import { type Driver, ignoringFaults } from "./driver.js";
import { type Handle, receiveHandle } from "./native.js";

const maxDynamicSharedBytes = 8;

/** A loaded cubin. */
export class CudaModule implements Program {
  readonly #driver: Driver;
  readonly #module: Handle;
  readonly #entries = new Map<string, { handle: Handle; sharedBytes: number }>();

  constructor(driver: Driver, cubin: Uint8Array) {
    this.#driver = driver;
    this.#module = receiveHandle((module) => driver.cuModuleLoadData(module, cubin));
  }

  /** An entry point, allowed to ask for this much dynamic shared memory. */
  entry(name: string, sharedBytes: number): Handle {
    const entry = this.#entries.get(name) ?? { handle: this.#find(name), sharedBytes: 0 };
    this.#entries.set(name, entry);
    if (sharedBytes > entry.sharedBytes) {
      this.#driver.cuFuncSetAttribute(entry.handle, maxDynamicSharedBytes, sharedBytes);
      entry.sharedBytes = sharedBytes;
    }
    return entry.handle;
  }

  dispose(): void {
    ignoringFaults(() => this.#driver.cuModuleUnload(this.#module));
  }

  #find(name: string): Handle {
    try {
      return receiveHandle((found) => this.#driver.cuModuleGetFunction(found, this.#module, name));
    } catch (cause) {
      if (!(cause instanceof DeviceError) || cause.fault !== "launch-failed") throw cause;
      const message = `the source has no extern "C" kernel named ${name}`;
      throw new DeviceError("launch-failed", message, { cause });
    }
  }
}
