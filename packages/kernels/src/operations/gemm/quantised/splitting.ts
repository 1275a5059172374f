/** An f32 is exactly the sum of three bf16, so the tensor cores can multiply it without loss. */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "./signature.js";

const threads = 256;

export function termsOf({ type }: Pick<Signature, "type">): number {
  return type === "f32" ? 3 : 1;
}

/** Defines `takeTerm`. */
export const takeTerm = code`
  // Gives the leading bf16 terms of two floats as a pair, and leaves the rest in them.
  __device__ unsigned takeTerm(float& low, float& high) {
    const unsigned pair = __byte_perm(__float_as_uint(low), __float_as_uint(high), 0x7632);
    low = isinf(low) ? 0 : low - __uint_as_float(pair << 16);
    high = isinf(high) ? 0 : high - __uint_as_float(pair & 0xffff0000);
    return pair;
  }`;

/** A launch that writes B's terms to the scratch buffer `terms`, as three matrices of [n][k]. */
export function splitting({ overlap }: Signature): KernelCode {
  const parameters = [
    [buffer("const Input*", "b"), scalar("long long", "ldb"), buffer("uint2*", "terms")],
    [scalar("int", "quads", "n * k / 4"), scalar("int", "quadsPerColumn", "k / 4")],
  ];
  const body = code`
    const int quad = blockIdx.x * blockDim.x + threadIdx.x;
    admitNextLaunch();
    awaitPreviousLaunch();
    if (quad >= quads) return;
    float4 rest = ((const float4*)(b + quad / quadsPerColumn * ldb))[quad % quadsPerColumn];
    #pragma unroll
    for (int term = 0; term < TERMS; term++, terms += quads) {
      terms[quad] = {takeTerm(rest.x, rest.y), takeTerm(rest.z, rest.w)};
    }`;
  return {
    source: code`
      ${takeTerm}

      ${entryPoint("splitB", `${threads}`, parameters, body)}`,
    scratch: [{ name: "terms", bytes: "max(256, 6 * n * k)" }],
    launches: [
      {
        entry: "splitB",
        arguments: argumentsOf(parameters),
        grid: [`ceil(n * k / ${4 * threads})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: overlap,
      },
    ],
  };
}
