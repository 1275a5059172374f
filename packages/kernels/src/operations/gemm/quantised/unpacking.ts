/** How the tensor-core kernels turn quantised numbers into 16-bit floats, in registers. */
import { code } from "../../../source-text.js";
import type { Signature } from "./signature.js";

/** The type that the tensor cores multiply. An f32 is taken as three bf16 terms. */
export function factorType({ type }: Pick<Signature, "type">): "f16" | "bf16" {
  return type === "f16" ? "f16" : "bf16";
}

/** Each type's largest power of two, its last exponent bit, and their product with its least number. */
const formats = {
  f16: { largest: 0x7800, doubling: 0x400, unit: 512 },
  bf16: { largest: 0x7f00, doubling: 0x80, unit: 64 },
};

/** Defines `BITS`, `Unpacker`, and `WEIGHT_UNIT`, by which its pairs are too small. */
export function unpacker(signature: Pick<Signature, "type" | "typeA">): string {
  const type = factorType(signature);
  const { largest, doubling, unit } = formats[type];
  const isNibble = signature.typeA === "q4";
  const hex = (high: number, low: number): string => `0x${(high * 0x10000 + low).toString(16)}`;
  return code`
    constexpr int BITS = ${isNibble ? 4 : 8};
    constexpr float WEIGHT_UNIT = ${unit};

    __device__ unsigned multiplyAddPairs(unsigned a, unsigned b, unsigned c) {
      asm("fma.rn.${type}x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
      return a;
    }

    // Masked where it lies, a number is a subnormal float. One exact multiply-add then raises it
    // and subtracts the zero point.
    struct Unpacker {
      unsigned gain = ${hex(isNibble ? largest - 4 * doubling : largest, largest)}, offset;

      __device__ explicit Unpacker(int zero = 0)
          : offset(multiplyAddPairs(zero * 0x10001, ${hex(largest + 0x8000, largest + 0x8000)}, 0)) {}

      __device__ void multiplyBy(unsigned factors) {
        gain = multiplyAddPairs(gain, factors, 0), offset = multiplyAddPairs(offset, factors, 0);
      }

      // The selector that makes pair() take numbers 2i and 2i + 1 of a word.
      __device__ static constexpr unsigned select(int i) { return ${isNibble ? "0x0101 * i" : "0x0100 + 0x0202 * i"}; }

      __device__ unsigned pair(unsigned word, unsigned selector) const {
        unsigned halves;
        asm("prmt.b32 %0, %1, 0, %2;" : "=r"(halves) : "r"(word), "r"(selector));
        return multiplyAddPairs(halves & ${isNibble ? "0x00f0000f" : "0x00ff00ff"}, gain, offset);
      }
    };`;
}
