import { gemm, typeNamed } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { type Call, type LogFormat, unknownType } from "./log-format.js";
import { scaledCall } from "./scales.js";

const operatorPattern = /^(Gemm|GemmAndBias|GemmStridedBatched|ScaledGemm)TunableOp_(.+)_[NTC]{2}$/;
const parametersPattern =
  /^([ntc])([ntc])_(\d+)_(\d+)_(\d+)(?:_B_(\d+))?(?:_ld_(\d+)_(\d+)_(\d+))?(?:_rw_([01]))?(?:_bias_(.+))?$/;

function read(record: string): Call[] {
  const [operator = "", parameters = ""] = record.split(",");
  const [, kind, typeNames] = operatorPattern.exec(operator) ?? [];
  if (typeNames === undefined)
    return [{ skipped: `the unknown operator ${excerpt(operator)}`, count: 1 }];
  const [isValid, transA, transB, m, n, k, batch, lda, ldb, ldc, rowwise, biasType = "None"] =
    parametersPattern.exec(parameters) ?? [];
  if (
    !isValid ||
    (biasType !== "None" && !typeNamed(biasType)) ||
    (kind === "GemmStridedBatched" && batch === undefined)
  ) {
    throw new WorkloadError(
      `expected sizes such as tn_64_8_32 or nn_64_8_32_B_4_ld_64_32_64, not ${excerpt(parameters)}`,
    );
  }
  // A scaled GEMM names the types of A, B and C; the others name one for all three.
  const spellings = typeNames.split(/(?<!Float8)_/);
  const unknown = spellings.find((spelling) => !typeNamed(spelling));
  if (unknown !== undefined) return [unknownType(unknown, 1)];
  const [type, typeB, typeC] = spellings.map(typeNamed);
  const bias = kind === "GemmAndBias" || biasType !== "None";
  const problem = gemm({ m, n, k, batch, type, typeB, typeC, transA, transB, lda, ldb, ldc, bias });
  const scales = kind !== "ScaledGemm" ? "none" : rowwise === "1" ? "row" : "tensor";
  return [scaledCall(problem, [scales, scales], 1)];
}

/** PyTorch TunableOp's untuned and results files. Neither records strides, beta or repeats. */
export const tunableOpFile: LogFormat = {
  name: "TunableOp file",
  // Either cell will do, so that a row with the other damaged is reported and not passed over.
  recognises: (line: string): boolean =>
    /^\s*"?[A-Za-z]+TunableOp_|[,;\t]"?[ntc]{2}_\d+_\d+_\d/i.test(line),
  // The file ends in .csv, so it may have been through a spreadsheet.
  essence: (record: string): string =>
    record
      .split(/[,;\t]/, 2)
      .map((cell) => cell.replace(/["\s]/g, ""))
      .join(","),
  outline: (essence: string) => ({
    routine: essence.split("_", 1)[0],
    parts: essence.match(/(?<=_)(ld|rw|bias)(?=_)/g) ?? [],
    isFull: essence.includes("_ld_"),
  }),
  read,
};
