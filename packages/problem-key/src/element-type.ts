import type { ElementType } from "./problem.js";

const bytes: Record<ElementType, number> = {
  f16: 2,
  bf16: 2,
  tf32: 4,
  f32: 4,
  f64: 8,
  c32: 8,
  c64: 16,
  f8: 1,
  bf8: 1,
  i8: 1,
  u8: 1,
  i32: 4,
  i64: 8,
  q4: 0.5,
  q8: 1,
};

/** Other tools' spellings, after the prefixes and suffixes are gone and `float16` is `f16`. */
const spellings: Partial<Record<ElementType, RegExp>> = {
  f16: /^half$/,
  tf32: /^xf32$/,
  f32: /^(float|single)$/,
  f64: /^double$/,
  c32: /^(complex64|complex<float>|c_32f|f32_c)$/,
  c64: /^(complex128|complex<double>|c_64f|f64_c)$/,
  f8: /^(f8_?)?e4m3(fn)?$/,
  bf8: /^(f8_?)?e5m2$/,
  i8: /^(int|s)8$/,
  u8: /^uint8$/,
  i32: /^(int|s)32$/,
  i64: /^int64$/,
};

/** Every element type. */
export const elementTypes = Object.keys(bytes) as readonly ElementType[];

/**
 * The type that a word stands for, in the spelling of any usual tool: `f16`, `half`,
 * `torch.float16`, `c10::Half`, `CUDA_R_16F`, `f16_r` or `float8_e4m3fn`.
 */
export function typeNamed(word: string): ElementType | undefined {
  const spelling = word
    .toLowerCase()
    .replace(/^(\w+(\.|::)|cuda_|hip_)+|_?fnuz|_[rt]$/g, "")
    .replace(/^r_(\d+)([a-z]+)/, "$2$1")
    .replace(/(fp|float)(\d)/, "f$2");
  return elementTypes.find((type) => type === spelling || spellings[type]?.test(spelling));
}

/** The bytes that one element takes; a half for `q4`, whose scales are not counted. */
export function elementBytes(type: ElementType): number {
  return bytes[type];
}

export function isComplex(type: ElementType): boolean {
  return type === "c32" || type === "c64";
}

export function isBlockQuantised(type: ElementType): boolean {
  return type === "q4" || type === "q8";
}
