/** The matrix instructions of one warp, on sm_80 and later. */
import { code, times } from "../../source-text.js";

/** The 8-bit types, by their names in PTX. `f8` needs sm_89. */
export const byteTypes = { f8: "e4m3", i8: "s8", u8: "u8" } as const;
export type ByteType = keyof typeof byteTypes;

export type MmaType = "f16" | "bf16" | "tf32" | "f64" | ByteType;

export function isByteType(type: string): type is ByteType {
  return type in byteTypes;
}

export function isMmaType(type: string): type is Exclude<MmaType, ByteType> {
  return ["f16", "bf16", "tf32", "f64"].includes(type);
}

/**
 * Defines `Word` and `multiplyBlock(sums, a, b)`, which adds the product of four words of A and two
 * of B to a thread's four accumulators of a 16 × 8 block. Its depth is 32 in 8 bits, 16 in 16 bits,
 * and else 8. Integers of A may differ from B's in having a sign.
 */
export function multiplyBlock(type: MmaType, typeA: MmaType = type): string {
  if (type === "f8") return promotedBlock;
  if (type === "f64") {
    return code`
      using Word = double;

      __device__ void multiplyQuarter(double* d, double a, double b) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(d[0]), "+d"(d[1]) : "d"(a), "d"(b));
      }

      __device__ void multiplyBlock(Sum* sums, const Word* a, const Word* b) {
      #if __CUDA_ARCH__ >= 900
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
            : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
      #else
        #pragma unroll
        for (int i = 0; i < 4; i++) multiplyQuarter(sums + i % 2 * 2, a[i], b[i / 2]);
      #endif
      }`;
  }
  const [form, sum] =
    isByteType(type) && isByteType(typeA)
      ? [`k32.row.col.s32.${byteTypes[typeA]}.${byteTypes[type]}.s32`, "+r"]
      : [`k${type === "tf32" ? 8 : 16}.row.col.f32.${type}.${type}.f32`, "+f"];
  return code`
    using Word = unsigned;

    __device__ void multiplyBlock(Sum* sums, const Word* a, const Word* b) {
      asm("mma.sync.aligned.m16n8${form} "
          "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : ${times(4, (index) => `"${sum}"(sums[${index}])`).join(", ")}
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    }`;
}

const promotedBlock = code`
  using Word = unsigned;

  // The matrix units keep only about 14 bits of an fp8 sum, so each product starts from zero.
  __device__ void multiplyBlock(Sum* sums, const Word* a, const Word* b, float2 scales = {1, 1}) {
    float d[4];
    asm("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %10, %10, %10};"
        : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "f"(0.0f));
    #pragma unroll
    for (int i = 0; i < 4; i++) sums[i] += d[i] * (i % 2 ? scales.y : scales.x);
  }`;

/** Defines `loadMatrices<TRANSPOSE>`, which is `ldmatrix` of four matrices. Expects `Word`. */
export const loadMatrices = code`
  template <bool TRANSPOSE>
  __device__ void loadMatrices(Word* words, const void* line) {
    const unsigned address = (unsigned)__cvta_generic_to_shared(line);
    if constexpr (TRANSPOSE) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(address));
    } else {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(address));
    }
  }`;

function matrixStore(name: string, modifier: string): string {
  return code`
    __device__ void ${name}(unsigned line, const unsigned* pairs) {
      asm volatile("stmatrix.sync.aligned.m8n8.x4${modifier}.shared.b16 [%0], {%1, %2, %3, %4};"
                   :: "r"(line), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
    }`;
}

/** Defines `storeMatrices`, which is sm_90's `stmatrix` of four matrices. */
export const storeMatrices: string = matrixStore("storeMatrices", "");

/** Defines `storeTransposed`, which also transposes each of them. */
export const storeTransposed: string = matrixStore("storeTransposed", ".trans");
