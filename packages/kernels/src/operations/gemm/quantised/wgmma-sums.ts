/**
 * How a consumer applies each group's scales to its sums. Both forms of `Sums` are called alike: `enter`
 * a group, `prepare` for its products, which go to `target`, and `add` them once they have ended.
 */
import { code } from "../../../source-text.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";

export const factors = code`
  // What turns a row's masked numbers into weights.
  struct Factors { unsigned gain, offset; };`;

export const twoSets = code`
  // The cores sum each group afresh, and its sums are scaled as they are added to the whole.
  struct Sums {
    static constexpr bool ACCUMULATES = false;
    Sum whole[SUMS] = {}, target[SUMS] = {};
    float entered[2], scales[2];

    __device__ Factors enter(int row, float scale, Factors factors) { return entered[row] = scale, factors; }
    __device__ void prepare() { scales[0] = entered[0], scales[1] = entered[1]; }

    __device__ void add() {
      #pragma unroll
      for (int i = 0; i < SUMS; i++) pinSum(target[i]);
      #pragma unroll
      for (int i = 0; i < SUMS; i++) pinSum(whole[i] += target[i] * scales[i / 2 % 2]);
    }

    __device__ void finish(Sum* sums) const {
      #pragma unroll
      for (int i = 0; i < SUMS; i++) sums[i] = whole[i];
    }
  };`;

/** For tiles that leave no registers for a second set. */
export function oneSet(type: "f16" | "bf16"): string {
  return code`
    ${narrowPair(type)}

    // The sums count in units of the current group's scale, and are converted for each new one. A unit
    // is at least 2^-24. What a smaller scale leaves over, a power of two or a zero, goes into the weights.
    struct Sums {
      static constexpr bool ACCUMULATES = true;
      Sum target[SUMS] = {};
      float entered[2], units[2] = {1, 1}, ratios[2];

      __device__ Factors enter(int row, float scale, Factors factors) {
        constexpr unsigned LEAST = 0x33800000;
        const unsigned bits = __float_as_uint(scale), power = min(bits & 0x7f800000, LEAST);
        entered[row] = __uint_as_float(bits - power + LEAST);
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(ratios[row]) : "f"(entered[row]));
        ratios[row] *= units[row];
        const unsigned rest = narrowPair(__uint_as_float(power) * 0x1p24f, __uint_as_float(power) * 0x1p24f);
        return {multiplyAddPairs(factors.gain, rest, 0), multiplyAddPairs(factors.offset, rest, 0)};
      }

      __device__ void prepare() {
        units[0] = entered[0], units[1] = entered[1];
        #pragma unroll
        for (int i = 0; i < SUMS; i++) pinSum(target[i] *= ratios[i / 2 % 2]);
      }

      __device__ void add() {
        #pragma unroll
        for (int i = 0; i < SUMS; i++) pinSum(target[i]);
      }

      __device__ void finish(Sum* sums) const {
        #pragma unroll
        for (int i = 0; i < SUMS; i++) sums[i] = target[i] * units[i / 2 % 2];
      }
    };`;
}
