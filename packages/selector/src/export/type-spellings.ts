import { elementTypes, typeNamed } from "@kernelpick/problem-key";

const spellings = [
  ...elementTypes.map((type) => type.replace(/f(?=\d)/, "float").replace(/^(?:i|(u))/, "$1int")),
  ...["fp16", "fp32", "fp64", "half", "float", "double", "complex64", "complex128"],
  ...["float8_e4m3fn", "float8_e5m2"],
];

/** What PyTorch, NumPy and C call the element types, which an export takes beside our own names. */
export const typeSpellings: readonly (readonly [spelling: string, type: string])[] =
  spellings.flatMap((spelling) => {
    const type = typeNamed(spelling);
    return type && type !== spelling ? [[spelling, type] as const] : [];
  });
