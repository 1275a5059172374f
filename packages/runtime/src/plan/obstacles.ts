/** What keeps a kernel from using a buffer where it lies. */
import type { Backend, BufferRange } from "@kernelpick/gpu-backend";
import { bindingAlignment } from "../backend/mover.js";
import { CallError } from "../call-error.js";
import type { Place } from "./places.js";

/** CUDA kernels move vectors of up to 32 bytes. WebAssembly loads from anywhere. */
const alignments: Readonly<Record<Backend, number>> = {
  webgpu: bindingAlignment,
  cuda: 32,
  wasm: 1,
};

/** An operand in one of the caller's buffers. */
export type Resident = Place & { readonly range: BufferRange };

export function isResident(place: Place): place is Resident {
  return place.range !== undefined && place.bytes > 0;
}

/** A CUDA buffer may be any part of any allocation, so it is known by its address. */
function startOf({ buffer, offset }: BufferRange): number {
  return ("address" in buffer ? Number(buffer.address) : 0) + offset;
}

function overlap({ range: one }: Resident, { range: other }: Resident): boolean {
  if (one.buffer !== other.buffer && !("address" in one.buffer)) return false;
  return startOf(one) < startOf(other) + other.bytes && startOf(other) < startOf(one) + one.bytes;
}

export function isMisaligned({ range }: Resident, backend: Backend): boolean {
  return startOf(range) % alignments[backend] !== 0;
}

/**
 * The operands that must go through a copy. `shiftable` names those that the kernel can take at
 * any offset.
 */
export function obstructed(
  residents: readonly Resident[],
  backend: Backend,
  shiftable: readonly string[],
): Set<Place> {
  const outputs = residents.filter(({ access }) => access !== "read");
  const [first, second] = outputs;
  if (first && second && overlap(first, second)) {
    throw new CallError(
      `operands ${first.label} and ${second.label} overlap, and both are written`,
    );
  }

  // WGSL stores whole words, so an output that ends within one could spoil its neighbour.
  const isRagged = ({ access, bytes }: Resident): boolean =>
    backend === "webgpu" && access !== "read" && bytes % 4 !== 0;
  const copied = new Set<Place>(
    residents.filter(
      (place) =>
        !shiftable.includes(place.name) && (isMisaligned(place, backend) || isRagged(place)),
    ),
  );

  // WebGPU refuses to read and write one buffer in a dispatch, even in parts that lie apart.
  const clash = (one: Resident, other: Resident): boolean =>
    backend === "webgpu" ? one.range.buffer === other.range.buffer : overlap(one, other);
  for (const output of outputs.filter((place) => !copied.has(place))) {
    const inputs = residents.filter(
      (place) => place.access === "read" && !copied.has(place) && clash(place, output),
    );
    const inputBytes = inputs.reduce((sum, { bytes }) => sum + bytes, 0);
    const cheaper = inputBytes <= (output.isLive ? 2 : 1) * output.bytes ? inputs : [output];
    for (const place of cheaper) copied.add(place);
  }
  return copied;
}
