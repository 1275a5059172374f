/** Copies an input whose lines are misaligned into scratch memory where they are not. */
import { elementBytes } from "@kernelpick/problem-key";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { type Input, inputParameters, type Placement } from "./inputs.js";
import type { Signature } from "./signature.js";

const threads = 256;
const sectorBytes = 32;

export function placementOf({ name, suffix, leading, stride }: Input, packed: boolean): Placement {
  return packed
    ? {
        buffer: `packed${suffix}`,
        leading: `packedLeading${suffix}`,
        stride: `packedStride${suffix}`,
      }
    : { buffer: name, leading, stride };
}

/** A launch that pads every line with zeros to a multiple of `padBytes`, reading `vector` elements at a time. */
export function packing(
  input: Input,
  vector: number,
  signature: Signature,
  padBytes: number = sectorBytes,
): KernelCode {
  const { name, suffix, contiguous, lines, leading, stride } = input;
  const packed = placementOf(input, true);
  const bytes = elementBytes(signature.type);
  const [perChunk, chunks] = [16 / bytes, `chunks${suffix}`];
  const parameters = [
    inputParameters(input, "long long"),
    [
      buffer(`Packet<${perChunk}>*`, "packed", packed.buffer),
      scalar("long long", "chunks", chunks),
    ],
    [
      scalar("int", "chunksPerLine", `${packed.leading} / ${perChunk}`),
      scalar("int", "length", contiguous),
      scalar("int", "lines", lines),
    ],
  ];
  const body = code`
    const long long chunk = (long long)blockIdx.x * blockDim.x + threadIdx.x, line = chunk / chunksPerLine;
    const int first = (chunk - line * chunksPerLine) * ${perChunk};
    const Input* source = ${name} + line / lines * ${stride} + line % lines * ${leading} + first;
    awaitPreviousLaunch();
    admitNextLaunch();
    if (chunk >= chunks) return;
    Vector<Packet<${vector}>, ${perChunk / vector}> parts = {};
    #pragma unroll
    for (int i = 0; i < ${perChunk / vector}; i++) {
      if (first + i * ${vector} < length) parts.elements[i] = ((const Packet<${vector}>*)source)[i];
    }
    *(decltype(parts)*)(packed + chunk) = parts;`;
  return {
    source: code`
      // Copies ${suffix} so that each line starts aligned, 16 bytes to a thread.
      ${entryPoint(`pack${suffix}`, `${threads}`, parameters, body)}`,
    derived: {
      [packed.leading]: `ceil(${contiguous} / ${padBytes / bytes}) * ${padBytes / bytes}`,
      [packed.stride]: `${packed.leading} * ${lines} if ${stride} != 0 else 0`,
      [chunks]: `${packed.leading} / ${perChunk} * ${lines} * (batch if ${stride} != 0 else 1)`,
    },
    scratch: [{ name: packed.buffer, bytes: `max(256, 16 * ${chunks})` }],
    launches: [
      {
        entry: `pack${suffix}`,
        arguments: argumentsOf(parameters),
        grid: [`ceil(${chunks} / ${threads})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: signature.overlap,
      },
    ],
  };
}
