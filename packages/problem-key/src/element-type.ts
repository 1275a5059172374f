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

const otherNames: Readonly<Record<string, ElementType>> = {
  half: "f16",
  float: "f32",
  single: "f32",
  double: "f64",
  complex64: "c32",
  complex128: "c64",
  e4m3: "f8",
  e5m2: "bf8",
};

/** Every element type. */
export const elementTypes = Object.keys(bytes) as readonly ElementType[];

/** The type that a word such as `f16`, `float16`, `uint8` or `Half` stands for. */
export function usualType(word: string): ElementType | undefined {
  const spelling = word.toLowerCase().replace(/([fiu])(p|loat|i?nt)(\d)/, "$1$3");
  return elementTypes.find((type) => type === (otherNames[spelling] ?? spelling));
}

/**
 * The bytes that one element takes; a half for `q4`, whose scales are not counted.
 *
 * @param type - An element type, such as `f16`.
 * @example
 * ```js
 * import { elementBytes } from "@kernelpick/problem-key";
 *
 * console.log(elementBytes("bf16"), elementBytes("q4")); // → 2 0.5
 * ```
 */
export function elementBytes(type: ElementType): number {
  return bytes[type];
}

export function isComplex(type: ElementType): boolean {
  return type === "c32" || type === "c64";
}

export function isBlockQuantised(type: ElementType): boolean {
  return type === "q4" || type === "q8";
}

/** Whether a factor of this type may come with f32 scales. `q8` has a kind of its own. */
export function takesScales(type: ElementType): boolean {
  return bytes[type] === 1 && type !== "q8";
}
