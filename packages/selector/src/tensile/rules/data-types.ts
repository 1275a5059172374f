import type { Field } from "../read/field.js";

/** Tensile serves rocBLAS, and its fork TensileLite serves hipBLASLt. */
export type Dialect = "Tensile" | "TensileLite";

/** Our names for a type as that of A and as that of B, which differ only for the mixed pairs. */
export type TypePair = readonly [a: string, b: string];

const eightBitFloats = {
  Float8: ["f8", "f8"],
  BFloat8: ["bf8", "bf8"],
  Float8BFloat8: ["f8", "bf8"],
  BFloat8Float8: ["bf8", "f8"],
} as const;

const shared = {
  Float: ["f32", "f32"],
  Double: ["f64", "f64"],
  ComplexFloat: ["c32", "c32"],
  ComplexDouble: ["c64", "c64"],
  Half: ["f16", "f16"],
  Int8x4: ["i8x4", "i8x4"],
  Int32: ["i32", "i32"],
  BFloat16: ["bf16", "bf16"],
  Int8: ["i8", "i8"],
} as const;

const byName: Readonly<Record<string, TypePair>> = {
  ...shared,
  Int64: ["i64", "i64"],
  XFloat32: ["f32", "f32"],
  ...eightBitFloats,
  ...Object.fromEntries(
    Object.entries(eightBitFloats).map(([name, pair]) => [`${name}_fnuz`, pair]),
  ),
};

const eightBitNames = Object.keys(eightBitFloats);
const byCode: Readonly<Record<Dialect, readonly string[]>> = {
  Tensile: [...Object.keys(shared), "XFloat32", ...eightBitNames],
  // Later versions tell two encodings of the 8-bit floats apart, which our problems do not.
  TensileLite: [...Object.keys(shared), "Int64", "XFloat32", ...eightBitNames, ...eightBitNames],
};

export function typeNamed(name: Field): TypePair {
  return name.choice("data type", byName);
}

export function nameOfCode(code: Field, dialect: Dialect): string {
  return code.choice("data type code", byCode[dialect]);
}

export function typeCoded(code: Field, dialect: Dialect): TypePair {
  return byName[nameOfCode(code, dialect)] as TypePair;
}

/** A pair as one word, such as `f16` or `f8_bf8`. */
export function pairText([a, b]: TypePair): string {
  return a === b ? a : `${a}_${b}`;
}
