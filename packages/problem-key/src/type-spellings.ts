// Apart from `element-type.ts`, so that a bundle which reads no one's text does not carry it.
import { usualType } from "./element-type.js";
import type { ElementType, Fields } from "./problem.js";
import type { Schema } from "./schema.js";

/** Each rewrites one tool's habit, in turn, towards a usual name. */
const rewrites: readonly (readonly [RegExp, string])[] = [
  [/^(\w+(\.|::)|cuda_|hip_|rocblas_datatype_)+/, ""],
  [/_?fnuz|_[rt]$/g, ""],
  [/^r_(\d+)([a-z]+)/, "$2$1"],
  [/^(?:c_(\d+)f|f(\d+)_c|cf(\d+))$/, "c$1$2$3"],
  [/^complex<(float|double)>$/, "complex$1"],
  [/^(complex|c)float$/, "c32"],
  [/^(complex|c)double$/, "c64"],
  [/^(?:f|fp|float)8_?(e\dm\d)/, "$1"],
  [/^e4m3fn$/, "f8"],
  [/^(xf32|tfloat32)$/, "tf32"],
  [/^s(8|32|64)$/, "i$1"],
];

/**
 * The type that a word stands for, in the spelling of any usual tool: `f16`, `half`,
 * `torch.float16`, `c10::Half`, `CUDA_R_16F`, `f16_r` or `float8_e4m3fn`.
 *
 * @param word - A type's name, in any case.
 * @example
 * ```js
 * import { typeNamed } from "@kernelpick/problem-key";
 *
 * console.log(typeNamed("torch.bfloat16")); // → bf16
 * ```
 */
export function typeNamed(word: string): ElementType | undefined {
  const rewritten = rewrites.reduce(
    (spelling, [pattern, replacement]) => spelling.replace(pattern, replacement),
    word.toLowerCase(),
  );
  return usualType(rewritten);
}

/** The fields with other tools' spellings of types replaced. A user's own words are kept. */
export function withPlainTypes(schema: Schema, fields: Fields): Fields {
  if (schema.isOpen) return fields;
  const entries = Object.entries(fields).map(([name, value]) => {
    const { role = "type", values } = schema.fields[name] ?? {};
    const isForeign = role === "type" && typeof value === "string" && !values?.includes(value);
    return [name, isForeign ? (typeNamed(value) ?? value) : value];
  });
  return Object.fromEntries(entries);
}
