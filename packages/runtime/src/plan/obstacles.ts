/** What keeps a kernel from using a buffer where it lies. */
import type { Backend, BufferRange } from "@kernelpick/gpu-backend";
import { bindingAlignment } from "../backend/mover.js";
import { CallError } from "../call-error.js";
import type { Home } from "./homes.js";
import type { Place } from "./shape.js";

/** CUDA kernels move vectors of up to 32 bytes. WebAssembly loads from anywhere. */
const alignments: Readonly<Record<Backend, number>> = {
  webgpu: bindingAlignment,
  cuda: 32,
  wasm: 1,
};

/** An operand in one of the caller's buffers. */
type Resident = Home & { readonly range: BufferRange };

export function isResident(home: Home): home is Resident {
  return home.range !== undefined && home.place.bytes > 0;
}

/** A CUDA buffer may be any part of any allocation, so it is known by its address. */
function startOf({ buffer, offset }: BufferRange): number {
  return ("address" in buffer ? Number(buffer.address) : 0) + offset;
}

function overlap({ range: one }: Resident, { range: other }: Resident): boolean {
  if (one.buffer !== other.buffer && !("address" in one.buffer)) return false;
  return startOf(one) < startOf(other) + other.bytes && startOf(other) < startOf(one) + one.bytes;
}

/** How far a range starts past the last byte where a kernel's argument may. */
export function leadBytes(range: BufferRange, backend: Backend): number {
  return startOf(range) % alignments[backend];
}

/**
 * The operands that must go through a copy. `shiftable` names those that the kernel can take at
 * any offset.
 */
export function obstructed(
  homes: readonly Home[],
  backend: Backend,
  shiftable: readonly string[],
): Place[] {
  const residents = homes.filter(isResident);
  const outputs = residents.filter(({ place }) => place.access !== "read");
  for (const [position, first] of outputs.entries()) {
    const second = outputs.slice(position + 1).find((other) => overlap(first, other));
    if (!second) continue;
    const labels = `${first.place.label} and ${second.place.label}`;
    throw new CallError(`operands ${labels} overlap, and both are written`);
  }

  // WGSL stores whole words, so an output that ends within one could spoil its neighbour.
  const isRagged = ({ access, bytes }: Place): boolean =>
    backend === "webgpu" && access !== "read" && bytes % 4 !== 0;
  const copied = residents.filter(
    ({ place, range }) =>
      !shiftable.includes(place.name) && (leadBytes(range, backend) > 0 || isRagged(place)),
  );

  // WebGPU refuses to read and write one buffer in a dispatch, even in parts that lie apart.
  const clash = (one: Resident, other: Resident): boolean =>
    backend === "webgpu" ? one.range.buffer === other.range.buffer : overlap(one, other);
  for (const output of outputs) {
    if (copied.includes(output)) continue;
    const inputs = residents.filter(
      (input) => input.place.access === "read" && clash(input, output) && !copied.includes(input),
    );
    const inputBytes = inputs.reduce((sum, { place }) => sum + place.bytes, 0);
    const { isLive, bytes } = output.place;
    copied.push(...(inputBytes <= (isLive ? 2 : 1) * bytes ? inputs : [output]));
  }
  return copied.map(({ place }) => place);
}
