/** The launch that splits both f32 inputs into their three bf16 parts. */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { bfloatParts, partFragments, parts } from "../../../toolkit/cuda/bf16-parts.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { type Input, inputParameters, inputsOf } from "./inputs.js";
import { placementOf } from "./packing.js";
import type { Signature } from "./signature.js";
import { lineBytes } from "./tensor-maps.js";

const stepK = lineBytes / 2;
const rowsAtOnce = 32;
const threads = (rowsAtOnce * stepK) / 8;

const splitting = code`
  ${narrowPair("bf16")}

  ${bfloatParts}

  ${partFragments}

  // A block splits one step of ${rowsAtOnce} rows. In \`packed\`, a row has the middle, high and low parts of each step in turn.
  template <bool ALONG_K>
  __device__ void splitStep(unsigned block, const Input* input, long long leading, long long stride, uint4* packed,
                            int rows, int k, float (&staged)[${rowsAtOnce}][TILE_K + 1]) {
    const unsigned steps = (k + TILE_K - 1) / TILE_K, bands = (rows + ${rowsAtOnce - 1}) / ${rowsAtOnce};
    const int step = block % steps, firstRow = block / steps % bands * ${rowsAtOnce}, firstK = step * TILE_K;
    const long long batch = block / steps / bands;
    input += batch * stride + (ALONG_K ? firstRow * leading + firstK : firstK * leading + firstRow);
    awaitPreviousLaunch();
    admitNextLaunch();
    #pragma unroll
    for (int pass = 0; pass < 8; pass++) {
      constexpr int LENGTH = ALONG_K ? TILE_K : ${rowsAtOnce};
      const int line = pass * (${threads} / LENGTH) + threadIdx.x / LENGTH, place = threadIdx.x % LENGTH;
      const int row = ALONG_K ? line : place, inner = ALONG_K ? place : line;
      staged[row][inner] = firstRow + row < rows && firstK + inner < k ? input[line * leading + place] : 0;
    }
    __syncthreads();

    const int row = threadIdx.x / 8, chunk = threadIdx.x % 8;
    if (firstRow + row >= rows) return;
    const float* values = staged[row] + 8 * chunk;
    Fragment parts;
    #pragma unroll
    for (int i = 0; i < 4; i++) parts.set(i, splitPair({values[2 * i], values[2 * i + 1]}));
    packed += ((batch * rows + firstRow + row) * steps + step) * ${parts} * 8 + chunk;
    parts.store(packed + 8, packed, packed + 16);
  }`;

const copiesOf = ({ stride }: Input): string => `(batch if ${stride} != 0 else 1)`;
const blocksFor = (input: Input): string =>
  `ceil(k / ${stepK}) * ceil(${input.outer} / ${rowsAtOnce}) * ${copiesOf(input)}`;

/** Expects TILE_K. The parts lie along k, in lines that are padded with zeros to whole steps. */
export function splitInputs(signature: Signature): KernelCode {
  const inputs = inputsOf(signature);
  const [a, b] = inputs;
  const parameters = [
    ...inputs.map((input) => [
      ...inputParameters(input, "long long"),
      buffer("uint4*", placementOf(input, true).buffer),
    ]),
    [
      ...["m", "n", "k"].map((size) => scalar("int", size)),
      scalar("int", "blocksForA", blocksFor(a)),
    ],
  ];
  const split = (input: Input, block: string): string => {
    const { name, alongK, leading, stride, outer } = input;
    const packed = placementOf(input, true).buffer;
    return `splitStep<${alongK}>(${block}, ${name}, ${leading}, ${stride}, ${packed}, ${outer}, k, staged);`;
  };
  const body = code`
    __shared__ float staged[${rowsAtOnce}][TILE_K + 1];
    if (blockIdx.x < blocksForA) ${split(a, "blockIdx.x")}
    else ${split(b, "blockIdx.x - blocksForA")}`;
  return {
    source: code`
      ${splitting}

      ${entryPoint("split", `${threads}`, parameters, body)}`,
    derived: Object.fromEntries(
      inputs.flatMap((input) => {
        const { leading, stride } = placementOf(input, true);
        return [
          [leading, `ceil(k / ${stepK}) * ${parts * stepK}`],
          [stride, `${leading} * ${input.outer} if ${input.stride} != 0 else 0`],
        ];
      }),
    ),
    scratch: inputs.map((input) => {
      const packed = placementOf(input, true);
      const bytes = `2 * ${packed.leading} * ${input.outer} * ${copiesOf(input)}`;
      return { name: packed.buffer, bytes };
    }),
    launches: [
      {
        entry: "split",
        arguments: argumentsOf(parameters),
        grid: [inputs.map(blocksFor).join(" + "), 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: signature.overlap,
      },
    ],
  };
}
