/** How the tensor-core kernels turn quantised numbers into 16-bit floats, in registers. */
import { code } from "../../../source-text.js";
import type { Signature } from "./signature.js";

/** The type that the tensor cores multiply. An f32 is taken as three bf16 terms. */
export function factorType({ type }: Pick<Signature, "type">): "f16" | "bf16" {
  return type === "f16" ? "f16" : "bf16";
}

/**
 * The bits of each type's largest power of two, of its 1, and of a step in its exponent. The largest
 * power times the least subnormal is 1 / `unit`.
 */
const formats = {
  f16: { largest: 0x7800, one: 0x3c00, doubling: 0x400, unit: 512 },
  bf16: { largest: 0x7f00, one: 0x3f80, doubling: 0x80, unit: 64 },
};

/** Defines `BITS`, the means to unpack pairs, and `WEIGHT_UNIT`, the factor by which they come out too small. */
export function unpacker(signature: Signature): string {
  const type = factorType(signature);
  const { largest, one, doubling, unit } = formats[type];
  const isNibble = signature.typeA === "q4";
  const middle = 0x8000 + one + doubling * Math.log2((isNibble ? 8 : 128) / unit);
  const pairOf = (half: number): string => `0x${(half * 0x10001).toString(16)}`;
  return code`
    constexpr int BITS = ${isNibble ? 4 : 8};
    constexpr float WEIGHT_UNIT = ${unit};

    __device__ unsigned multiplyAddPairs(unsigned a, unsigned b, unsigned c) {
      asm("fma.rn.${type}x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
      return a;
    }

    // Masked where it lies in the low byte of a 16-bit float, a number is a multiple of the least
    // subnormal. One exact multiply-add, by a gain and an offset, raises it and subtracts the zero
    // point. The first number of a byte and the last differ in their masks and gains.
    constexpr unsigned FIRST_MASK = ${pairOf(isNibble ? 0x0f : 0xff)}, FIRST_GAIN = ${pairOf(largest)};
    constexpr unsigned LAST_MASK = ${pairOf(isNibble ? 0xf0 : 0xff)}, LAST_GAIN = ${pairOf(isNibble ? largest - 4 * doubling : largest)};

    __device__ unsigned offsetFor(int zero) {
      return ${signature.zeroPoints ? "multiplyAddPairs(zero * 0x10001, FIRST_GAIN | 0x80008000, 0)" : pairOf(middle)};
    }

    // Number i of each half of a word, which one mask yields, and the gain that goes with it.
    __device__ unsigned maskPair(unsigned word, int i) { return word >> BITS * i / 8 * 8 & (BITS * i % 8 ? LAST_MASK : FIRST_MASK); }
    __device__ constexpr unsigned gainOfPair(int i) { return BITS * i % 8 ? LAST_GAIN : FIRST_GAIN; }
    __device__ unsigned unpackPair(unsigned word, int i, unsigned offset) { return multiplyAddPairs(maskPair(word, i), gainOfPair(i), offset); }`;
}
