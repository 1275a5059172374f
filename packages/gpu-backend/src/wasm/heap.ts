import type { BufferRange, DeviceBuffer } from "../device.js";
import { DeviceError } from "../device-error.js";
import { Allocator } from "./allocator.js";

const pageBytes = 2 ** 16;
const mostPages = 2 ** 16;
const alignment = 256;
/** The first and last pages are never handed out, so no pointer is null and no end wraps to 0. */
export const heapBytes = 2 ** 32 - 2 * pageBytes;

/** The one linear memory that all of a device's programs import, shared out as buffers. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly #isShared: boolean;
  readonly #allocator = new Allocator(pageBytes, pageBytes + heapBytes);
  readonly #addresses = new WeakMap<DeviceBuffer, number>();

  constructor(isShared: boolean) {
    const sharing = isShared && { maximum: mostPages, shared: true };
    this.memory = new WebAssembly.Memory({ initial: 1, ...sharing });
    this.#isShared = isShared;
  }

  /** A program's text, with its import of the memory restated if that is shared. */
  importedBy(source: string): string {
    if (!this.#isShared) return source;
    const memoryImport = /(\(\s*import\s+"device"\s+"memory"\s*\(\s*memory\s+(\$\S+\s+)?\d+)\s*\)/;
    return source.replace(memoryImport, `$1 ${mostPages} shared)`);
  }

  allocate(bytes: number): DeviceBuffer {
    const reserved = Math.max(1, Math.ceil(bytes / alignment)) * alignment;
    const address = this.#allocator.take(reserved);
    if (address === undefined) {
      throw new DeviceError("out-of-memory", `no room for ${bytes} bytes in WebAssembly's 4 GiB`);
    }
    const buffer: DeviceBuffer = {
      bytes,
      dispose: (): void => {
        if (this.#addresses.delete(buffer)) this.#allocator.release(address, reserved);
      },
    };
    this.#addresses.set(buffer, address);
    try {
      const missingBytes = address + reserved - this.memory.buffer.byteLength;
      if (missingBytes > 0) this.memory.grow(Math.ceil(missingBytes / pageBytes));
    } catch (cause) {
      buffer.dispose();
      throw new DeviceError("out-of-memory", `the engine refused ${bytes} more bytes`, { cause });
    }
    return buffer;
  }

  addressOf({ buffer, offset }: BufferRange): number {
    const address = this.#addresses.get(buffer);
    if (address === undefined) {
      throw new DeviceError("launch-failed", "the buffer is disposed, or is another device's");
    }
    return address + offset;
  }

  view(range: BufferRange): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, this.addressOf(range), range.bytes);
  }
}
