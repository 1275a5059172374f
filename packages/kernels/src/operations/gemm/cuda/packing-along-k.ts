import { elementBytes } from "@kernelpick/problem-key";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { type Input, inputParameters } from "./inputs.js";
import { placementOf } from "./packing.js";
import type { Signature } from "./signature.js";

const side = 32;
const linesAtOnce = 4;

/**
 * A launch that lays an input along k in lines padded with zeros, the only way that `wgmma` takes
 * TF32 and that any matrix unit takes 8 bits. It also rounds TF32.
 */
export function packingAlongK(input: Input, { type, overlap }: Signature): KernelCode {
  const [stored, convert, summary] =
    type === "tf32"
      ? ["unsigned", "roundForTf32", `Rounds ${input.suffix} to TF32 and lays it`]
      : ["Input", "unsigned", `Lays ${input.suffix}`];
  const { name, suffix, outer, alongK, leading, stride } = input;
  const packed = placementOf(input, true);
  const copies = `(batch if ${stride} != 0 else 1)`;
  const parameters = [
    inputParameters(input, "long long"),
    [buffer(`${stored}*`, "packed", packed.buffer), scalar("int", "pitch", packed.leading)],
    [scalar("int", "rows", outer), scalar("int", "k")],
  ];
  const [row, inner] = alongK ? ["line", "threadIdx.x"] : ["threadIdx.x", "line"];
  const body = code`
    __shared__ unsigned square[${side}][${side + 1}];
    const int across = pitch / ${side}, down = (rows + ${side - 1}) / ${side};
    const long long batch = blockIdx.x / across / down;
    const int firstK = blockIdx.x % across * ${side}, firstRow = blockIdx.x / across % down * ${side};
    awaitPreviousLaunch();
    admitNextLaunch();
    #pragma unroll
    for (int pass = 0; pass < ${side / linesAtOnce}; pass++) {
      const int line = pass * ${linesAtOnce} + threadIdx.y, row = firstRow + ${row}, inner = firstK + ${inner};
      const Input* source = ${name} + batch * ${stride} + ${alongK ? `row * ${leading} + inner` : `inner * ${leading} + row`};
      square[${row}][${inner}] = ${convert}(row < rows && inner < k ? *source : 0);
    }
    __syncthreads();
    for (int line = threadIdx.y; line < min(${side}, rows - firstRow); line += ${linesAtOnce}) {
      packed[(batch * rows + firstRow + line) * pitch + firstK + threadIdx.x] = square[line][threadIdx.x];
    }`;
  return {
    source: code`
      // ${summary} along k, a square to a block.
      ${entryPoint(`pack${suffix}`, `${side * linesAtOnce}`, parameters, body)}`,
    derived: {
      [packed.leading]: `ceil(k / ${side}) * ${side}`,
      [packed.stride]: `${packed.leading} * ${outer} if ${stride} != 0 else 0`,
    },
    scratch: [
      {
        name: packed.buffer,
        bytes: `max(256, ${elementBytes(type)} * ${packed.leading} * ${outer} * ${copies})`,
      },
    ],
    launches: [
      {
        entry: `pack${suffix}`,
        arguments: argumentsOf(parameters),
        grid: [`ceil(k / ${side}) * ceil(${outer} / ${side}) * ${copies}`, 1, 1],
        block: [side, linesAtOnce, 1],
        overlapsPrevious: overlap,
      },
    ],
  };
}
