import type { ElementType } from "./problem.js";

const traits: Record<ElementType, { bytes: number; aliases: readonly string[] }> = {
  f16: { bytes: 2, aliases: ["fp16", "float16", "half"] },
  bf16: { bytes: 2, aliases: ["bfloat16"] },
  tf32: { bytes: 4, aliases: [] },
  f32: { bytes: 4, aliases: ["fp32", "float32", "float", "single"] },
  f64: { bytes: 8, aliases: ["fp64", "float64", "double"] },
  c32: { bytes: 8, aliases: ["complex64"] },
  c64: { bytes: 16, aliases: ["complex128"] },
  f8: { bytes: 1, aliases: ["fp8", "e4m3"] },
  bf8: { bytes: 1, aliases: ["e5m2"] },
  i8: { bytes: 1, aliases: ["int8"] },
  u8: { bytes: 1, aliases: ["uint8"] },
  i32: { bytes: 4, aliases: ["int32"] },
  i64: { bytes: 8, aliases: ["int64"] },
  q4: { bytes: 0.5, aliases: [] },
  q8: { bytes: 1, aliases: [] },
};

/** Every element type. */
export const elementTypes = Object.keys(traits) as readonly ElementType[];

/** The type that a word such as `f16` or `Half` stands for. */
export function usualType(word: string): ElementType | undefined {
  const spelling = word.toLowerCase();
  return elementTypes.find((type) => type === spelling || traits[type].aliases.includes(spelling));
}

/** The bytes that one element takes; a half for `q4`, whose scales are not counted. */
export function elementBytes(type: ElementType): number {
  return traits[type].bytes;
}

export function isComplex(type: ElementType): boolean {
  return type === "c32" || type === "c64";
}

export function isBlockQuantised(type: ElementType): boolean {
  return type === "q4" || type === "q8";
}
