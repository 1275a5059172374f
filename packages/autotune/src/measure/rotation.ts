import { type BufferRange, type Device, rangeOf } from "@kernelpick/gpu-backend";
import type { Buffers } from "@kernelpick/kernels";
import type { Resources } from "../resources.js";
import { roundUp } from "../round-up.js";

/** How many times the cache's size the copies should cover. */
export const cacheMultiple = 3;
/** A problem so small that this many copies stay in the cache is bound by its launch anyway. */
export const mostCopies = 512;

/**
 * Enough copies of the operands that going through them in turn finds each one out of the cache.
 * Reusing one set makes a thin GEMM look twice as fast as it is inside a model.
 */
export async function rotationOf(
  device: Device,
  operands: Buffers,
  resources: Resources,
): Promise<Buffers[]> {
  const { cacheBytes, limits } = device.info;
  const spacingOf = ({ bytes }: BufferRange): number => roundUp(Math.max(bytes, 1), 256);
  const spacings = Object.values(operands).map(spacingOf);
  const count = Math.min(
    mostCopies,
    Math.ceil((cacheMultiple * cacheBytes) / spacings.reduce((sum, spacing) => sum + spacing, 0)),
    Math.floor(limits.bufferBytes / Math.max(...spacings)),
  );
  if (count <= 1) return [operands];
  const sets = Array.from({ length: count }, (): Record<string, BufferRange> => ({}));
  for (const [name, original] of Object.entries(operands)) {
    const spacing = spacingOf(original);
    const arena = resources.hold(await device.allocate(count * spacing));
    const words = roundUp(original.bytes, 4);
    device.copy({ ...original, bytes: words }, rangeOf(arena, 0, words));
    // Doubling takes few copies, each of which is a submission on WebGPU.
    for (let made = 1; made < count; made *= 2) {
      const bytes = Math.min(made, count - made) * spacing;
      device.copy(rangeOf(arena, 0, bytes), rangeOf(arena, made * spacing, bytes));
    }
    for (const [index, set] of sets.entries()) {
      set[name] = rangeOf(arena, index * spacing, original.bytes);
    }
  }
  return sets;
}
