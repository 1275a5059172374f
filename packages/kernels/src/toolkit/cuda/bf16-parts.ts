/**
 * f32 on the tensor cores, with no loss of accuracy. Three bf16 parts hold all 24 bits of an f32. Of
 * the nine products of two numbers' parts, the three smallest lie below f32's rounding.
 */
import { code } from "../../source-text.js";

export const parts = 3;
export const partProducts = 6;

/** Defines `Parts`, `splitPair` and `splitFinite`. Expects `narrowPair` for bf16. */
export const bfloatParts = code`
  // Two f32 values, each as the sum of three of bf16.
  struct Parts { unsigned high, middle, low; };

  // Rounds two values to bf16, and takes what that gave off the rests.
  __device__ unsigned takePart(float2& rests, float first, float second) {
    const unsigned pair = narrowPair(first, second);
    rests.x -= __uint_as_float(pair << 16), rests.y -= __uint_as_float(pair & 0xffff0000);
    return pair;
  }

  // For values that are known to be far from overflow.
  __device__ Parts splitFinite(float2 rests) {
    const unsigned high = takePart(rests, rests.x, rests.y), middle = takePart(rests, rests.x, rests.y);
    return {high, middle, narrowPair(rests.x, rests.y)};
  }

  // An infinity or NaN goes whole into the low part, which meets only the other factor's high part.
  // Its own high part is its sign, so that infinity times infinity is right too.
  __device__ Parts splitPair(float2 rests) {
    constexpr float LARGEST_BF16 = 0x1.fep127f;
    auto highOf = [](float value) { return copysignf(isfinite(value) ? fminf(fabsf(value), LARGEST_BF16) : 1, value); };
    auto middleOf = [](float rest) { return isfinite(rest) ? rest : 0; };
    const unsigned high = takePart(rests, highOf(rests.x), highOf(rests.y));
    const unsigned middle = takePart(rests, middleOf(rests.x), middleOf(rests.y));
    return {high, middle, narrowPair(rests.x, rests.y)};
  }`;

/** Defines `Fragment`, four words of each part, which is also eight neighbouring values. */
export const partFragments = code`
  struct Fragment {
    alignas(16) unsigned high[4], middle[4], low[4];
    __device__ void set(int word, Parts parts) { high[word] = parts.high, middle[word] = parts.middle, low[word] = parts.low; }
    __device__ void store(uint4* toHigh, uint4* toMiddle, uint4* toLow) const {
      *toHigh = {high[0], high[1], high[2], high[3]};
      *toMiddle = {middle[0], middle[1], middle[2], middle[3]};
      *toLow = {low[0], low[1], low[2], low[3]};
    }
  };`;
