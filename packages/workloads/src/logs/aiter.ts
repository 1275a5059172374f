import { makeProblem, typeNamed } from "@kernelpick/problem-key";
import { WorkloadError } from "../workload-error.js";
import { type Call, type LogFormat, notedCall, unknownType } from "./log-format.js";
import { ltScales } from "./scales.js";

const note = /shape is (?:B: ?(\d+), )?M: ?(\d+), N: ?(\d+), K: ?(\d+)/;

/** The operands' type, by the name of a table of tuned shapes or of a kernel. The first counts. */
const typesByName: readonly (readonly [RegExp, string])[] = [
  [/a4w4|f4gemm|fp4/, "fp4"],
  [/blockscale|bpreshuffle_tuned|a8w8_bpreshuffle|fp8/, "f8"],
  [/a8w8|i8gemm/i, "i8"],
];

const fileOf = (path: string): string => path.replace(/.*[/\\]/, "");

/** The name of one of aiter's tables, which is all that tells its types if it has only M, N and K. */
export function aiterTableAt(path: string): string | undefined {
  const name = fileOf(path);
  return /^(a8w8(_blockscale)?(_bpreshuffle)?|bf16)_(un)?tuned_(batched_)?gemm/.test(name)
    ? name
    : undefined;
}

/**
 * What aiter leaves unsaid. It multiplies M tokens by N × K weights as PyTorch's linear layer does,
 * and works in bf16, also for the result of 8-bit operands. Its general table says by `scaleAB`
 * whether each of those has one scale. In the others they have one for each row, or for each block.
 */
export function aiterFields(
  stated: string | undefined,
  name: string,
  scaleAB: string | undefined,
): Record<string, string> {
  const type = stated ?? typesByName.find(([pattern]) => pattern.test(name))?.[1] ?? "bf16";
  const isNarrow = typeNamed(type)?.endsWith("8");
  const ofTable = name.includes("blockscale") ? "block" : "row";
  const scales = scaleAB === undefined ? ofTable : ltScales(scaleAB);
  return { order: "row", transB: "T", type, ...(isNarrow && { typeC: "bf16", scales }) };
}

function read(record: string): Call[] {
  const [, batch, m, n, k] = note.exec(record) ?? [];
  const [, name] = /(?:config|cu_num = \d+) in (\S+)/.exec(record) ?? [];
  if (name === undefined) throw new WorkloadError("the note names no table of tuned shapes");
  const setting = (key: string): string | undefined =>
    new RegExp(`\\b${key}[=:] ?'?([\\w.]+)`).exec(record)?.[1];
  const stated = setting("q_dtype_w") ?? setting("dtype");
  const implied = aiterFields(stated, fileOf(name), setting("scaleAB"));
  const typeC = setting("otype") ?? implied.typeC;
  const unknown = [implied.type, typeC].find((type) => type !== undefined && !typeNamed(type));
  if (unknown) return [unknownType(unknown, 1)];
  const problem = makeProblem("gemm", { ...implied, m, n, k, batch, typeC, bias: setting("bias") });
  const losesScales = !implied.scales && setting("scaleAB") === "True";
  return [notedCall(problem, 1, [losesScales && "scaled operands"])];
}

/** What aiter prints in a server's log, once for each shape that it looks up in its tuned tables. */
export const aiterLog: LogFormat = {
  name: "log of aiter's shapes",
  givesWay: true,
  recognises: (line: string): boolean => line.includes("shape is ") && note.test(line),
  essence: (record: string): string => record.slice(record.search(note)),
  outline: (essence: string) => ({ parts: essence.includes(".csv") ? ["table"] : [] }),
  read,
};
