/** The running softmax of a warp's rows. `mma` and `wgmma` lay out their accumulators alike. */
import { code } from "../../../source-text.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import { scoreFloors } from "../signature.js";
import { maskElements } from "./parameters.js";
import { factorType, type MatrixSignature } from "./signature.js";

const helpers = code`
  __device__ float minusInfinity() { return __uint_as_float(0xff800000); }

  __device__ float powerOfTwo(float exponent) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
  }

  // Combines a value across the four lanes that share a row.
  template <class Combine>
  __device__ float acrossRow(float value, Combine combine) {
    value = combine(value, __shfl_xor_sync(~0u, value, 1));
    return combine(value, __shfl_xor_sync(~0u, value, 2));
  }

  // Swaps word i of lane j with word j of lane i, among those four lanes.
  __device__ void transposeWords(unsigned* words) {
    #pragma unroll
    for (int step = 1; step <= 2; step *= 2) {
      const bool isUpper = threadIdx.x & step;
      #pragma unroll
      for (int i = 0; i < 4; i++) {
        if (i & step) continue;
        const unsigned got = __shfl_xor_sync(~0u, isUpper ? words[i] : words[i + step], step);
        words[i] = isUpper ? got : words[i];
        words[i + step] = isUpper ? words[i + step] : got;
      }
    }
  }`;

const maskEntries = code`
  MaskEntry entries[KEYS / 2] = {};
  #pragma unroll
  for (int i = 0; i < KEYS / 2; i++) {
    if (column(i) < problem.keys - key) entries[i] = (maskRows[half(i)] + key)[column(i)];
  }`;

const maskings = {
  none: undefined,
  boolean: "if (!entries[i]) scores[i] = minusInfinity();",
  additive: code`
    // The floor falls to minus infinity with the entry, and is otherwise unmoved by it.
    const float entry = widen(entries[i]);
    scores[i] += fmaxf(entry * ${Math.LOG2E}f, fmaf(entry, 1e-30f, ${scoreFloors.lowest}f));`,
};

/** Statements that scale, cap and mask the scores, where that takes more than one factor. */
function adjustment({ mask, capped }: MatrixSignature): string | false {
  return (
    (capped || mask !== "none") &&
    code`
      ${mask !== "none" && maskEntries}
      #pragma unroll
      for (int i = 0; i < KEYS / 2; i++) {
        scores[i] *= problem.factor;
        ${capped && "scores[i] = problem.cap - __fdividef(2 * problem.cap, powerOfTwo(fminf(scores[i], 64)) + 1);"}
        ${maskings[mask]}
      }`
  );
}

/** Statements that store the sixteen columns from `first`, eight to a thread. */
const storeShort = code`
  unsigned words[4];
  #pragma unroll
  for (int i = 0; i < 4; i++) {
    const float* pair = sums + first / 2 + i % 2 * 4 + i / 2 * 2;
    words[i] = narrowPair(pair[0] * scale[i / 2], pair[1] * scale[i / 2]);
  }
  transposeWords(words);
  const int column = first + threadIdx.x % 2 * 8;
  if (isInside && column < VALUE_SIZE) __stwb((uint4*)(storedRow + column), {words[0], words[1], words[2], words[3]});`;

const storeWide = code`
  unsigned even[4], odd[4];
  #pragma unroll
  for (int i = 0; i < 4; i++) {
    const float* pair = sums + first / 2 + i % 2 * 4 + i / 2 * 2;
    even[i] = __float_as_uint(pair[0] * scale[i / 2]), odd[i] = __float_as_uint(pair[1] * scale[i / 2]);
  }
  transposeWords(even), transposeWords(odd);
  const int column = first + threadIdx.x % 2 * 8;
  if (isInside && column < VALUE_SIZE) {
    __stwb((uint4*)(storedRow + column), {even[0], odd[0], even[1], odd[1]});
    __stwb((uint4*)(storedRow + column + 4), {even[2], odd[2], even[3], odd[3]});
  }`;

/** Defines `Strip`. Expects `Problem` and `KeyRange`. */
export function softmaxStrip(signature: MatrixSignature): string {
  const isMasked = signature.mask !== "none";
  const adjusted = adjustment(signature);
  return code`
    ${narrowPair(factorType(signature))}

    ${helpers}

    // Sixteen rows. A thread has two of them, eight apart, and two columns in every eight.
    struct Strip {
      // A maximum may lag by this power of two, which saves nearly all rescaling.
      static constexpr float SLACK = 8;
      float sums[PADDED_VALUE / 2] = {};
      float most[2] = {${scoreFloors.start}f, ${scoreFloors.start}f}, total[2] = {}, kept[2];
      bool isRaised;
      KeyRange seen[2];
      ${isMasked && `using MaskEntry = ${maskElements[signature.maskType]};`}
      ${isMasked && "const MaskEntry* maskRows[2];"}

      __device__ static constexpr int half(int i) { return i / 2 % 2; }
      __device__ static constexpr int column(int i) { return i / 4 * 8 + i % 2; }
      __device__ static int row(int half) { return threadIdx.x % 32 / 4 + 8 * half; }
      __device__ static int firstColumn() { return threadIdx.x % 4 * 2; }
      // The row of which this thread stores whole vectors.
      __device__ static int storedRow() { return row(threadIdx.x % 4 / 2); }

      __device__ void place(const Problem& problem, int half, int sequence, int head, int query, KeyRange keys) {
        seen[half] = keys;
        ${
          isMasked &&
          code`
            maskRows[half] = problem.mask + problem.maskOffset + sequence * problem.maskBatchStride +
                             head * problem.maskHeadStride + query * problem.maskQueryStride;`
        }
      }

      // Turns the products with some keys into weights. The sums must be rescaled before they are added.
      template <int KEYS>
      __device__ void weigh(const Problem& problem, float* scores, int firstKey) {
        const int key = firstKey + firstColumn();
        ${adjusted}
        const float factor = ${adjusted ? 1 : "problem.factor"};
        if (__any_sync(~0u, firstKey < seen[1].first || firstKey + KEYS > seen[0].end)) {
          #pragma unroll
          for (int i = 0; i < KEYS / 2; i++) {
            const KeyRange& keys = seen[half(i)];
            if (column(i) < keys.first - key || column(i) >= keys.end - key) scores[i] = minusInfinity();
          }
        }

        // Two chains for each row hide the instruction's latency.
        float tops[4] = {scores[0], scores[1], scores[2], scores[3]};
        #pragma unroll
        for (int i = 4; i < KEYS / 2; i++) tops[i % 4] = fmaxf(tops[i % 4], scores[i]);
        const float top[2] = {fmaxf(tops[0], tops[1]) * factor, fmaxf(tops[2], tops[3]) * factor};
        isRaised = __any_sync(~0u, top[0] > most[0] + SLACK || top[1] > most[1] + SLACK);
        if (isRaised) {
          #pragma unroll
          for (int half = 0; half < 2; half++) {
            const float raised = acrossRow(fmaxf(most[half], top[half]), [](float a, float b) { return fmaxf(a, b); });
            kept[half] = powerOfTwo(most[half] - raised);
            total[half] *= kept[half];
            most[half] = raised;
          }
        }

        #pragma unroll
        for (int i = 0; i < KEYS / 2; i++) {
          scores[i] = powerOfTwo(fmaf(scores[i], factor, -most[half(i)]));
          total[half(i)] += scores[i];
        }
      }

      __device__ void rescale() {
        if (!isRaised) return;
        #pragma unroll
        for (int i = 0; i < PADDED_VALUE / 2; i++) sums[i] *= kept[half(i)];
      }

      __device__ float wholeTotal(int half) const {
        return acrossRow(total[half], [](float a, float b) { return a + b; });
      }

      // A row that saw no key has a total of 0, and gives zeros.
      __device__ void store(Output* storedRow, bool isInside) const {
        const float scale[2] = {__fdividef(1, fmaxf(wholeTotal(0), 1e-30f)), __fdividef(1, fmaxf(wholeTotal(1), 1e-30f))};
        #pragma unroll
        for (int first = 0; first < PADDED_VALUE; first += 16) {
          ${signature.type === "f32" ? storeWide : storeShort}
        }
      }
    };

    // The accumulators of one product lie just as the next one wants its first factor.
    template <int KEYS>
    __device__ void narrowWeights(unsigned* weights, const float* scores) {
      #pragma unroll
      for (int i = 0; i < KEYS / 4; i++) weights[i] = narrowPair(scores[2 * i], scores[2 * i + 1]);
    }

    __device__ Output* outputRow(const Problem& problem, int sequence, int head, int query) {
      return problem.o + problem.oOffset + sequence * problem.oBatchStride + head * problem.oHeadStride +
             query * problem.oTokenStride;
    }`;
}
