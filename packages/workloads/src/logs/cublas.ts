import { type ElementType, gemm, typeNamed } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { blasLetters, type Call, type LogFormat, notedCall, unknownType } from "./log-format.js";

const opening = /I! cuBLAS \([^)]{0,40}\) function \w+ (cublas\w+)\(/;
const gemmFunction =
  /^cublas(?:([HSDCZ])gemm|Gemm)(?:3m)?(StridedBatched|Batched)?(?:Ex)?(?:_v2)?(?:_64)?$/;
const housekeeping = /^cublas(Create|Destroy|Set|Get|Logger|Lt|Init|Shutdown)/;

/** By name in lower case. An enumeration is logged as its name and then its number in brackets. */
function argumentsOf(record: string): Map<string, string> {
  const found = record.matchAll(/i! +(\w+): type=[^;\n]*; val=([^(\s]*)/g);
  return new Map([...found].map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
}

function read(record: string): Call[] {
  const [, name = ""] = opening.exec(record) ?? [];
  if (housekeeping.test(name)) return [];
  const [isGemm, letter, batching] = gemmFunction.exec(name) ?? [];
  if (!isGemm) return [{ skipped: `${excerpt(name)} is not a GEMM`, count: 1 }];
  const given = argumentsOf(record);
  const required = (key: string): string => {
    const value = given.get(key.toLowerCase());
    if (value) return value;
    throw new WorkloadError(`the call has no ${key}`);
  };
  const spellings = ["Atype", "Btype", "Ctype"].map(
    (key) =>
      given.get(key.toLowerCase()) ?? blasLetters.get(letter?.toLowerCase() ?? "") ?? required(key),
  );
  const unknown = spellings.find((spelling) => !typeNamed(spelling));
  if (unknown !== undefined) return [unknownType(unknown, 1)];
  const sums = given.get("computetype") ?? "";
  const usesTf32 = sums.endsWith("FAST_TF32") || /MathMode=[^;\n]*TF32/.test(record);
  const [typeA, typeB, typeC] = spellings
    .map(typeNamed)
    .map((type): ElementType | undefined => (type === "f32" && usesTf32 ? "tf32" : type));
  const problem = gemm({
    ...Object.fromEntries(["m", "n", "k"].map((size) => [size, required(size)])),
    ...Object.fromEntries(
      ["lda", "ldb", "ldc", "strideA", "strideB", "strideC"].map((key) => [
        key,
        given.get(key.toLowerCase()),
      ]),
    ),
    transA: required("transa").replace("CUBLAS_OP_", ""),
    transB: required("transb").replace("CUBLAS_OP_", ""),
    batch: batching && required("batchCount"),
    typeA,
    typeB,
    typeC,
  });
  return [
    notedCall(problem, 1, [
      batching === "Batched" && "a batch of pointers",
      (letter === "H" || /_16F/.test(sums)) && "f16 sums",
    ]),
  ];
}

/** `CUBLAS_LOGINFO_DBG=1`. A call takes a line for each argument, and beta is only an address. */
export const cublasLog: LogFormat = {
  name: "cuBLAS log",
  givesWay: true,
  recognises: (line: string): boolean => line.includes("I! cuBLAS") && opening.test(line),
  continues: (_: readonly string[], line: string): boolean => /(^|[\s\]:])i!|^i$/.test(line),
  essence: (record: string): string =>
    record
      .slice(record.search(opening))
      .replace(/\n[^\n]*?i!/g, "\ni!")
      .replace(/0x[\da-fx]+|Time:.*|(Process|Thread)=\d+/gi, ""),
  outline: (essence: string) => ({
    routine: opening.exec(essence)?.[1],
    parts: [...argumentsOf(essence).keys(), ...(essence.includes("COMPILED") ? ["footer"] : [])],
  }),
  read,
};
