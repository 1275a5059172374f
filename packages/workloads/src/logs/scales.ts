/** The scales of 8-bit factors, which libraries state for each factor and a problem for both. */
import { elementBytes, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { type Call, notedCall } from "./log-format.js";

/**
 * What shares a scale in a problem's A and in its B: `none`, `tensor`, `row`, `1x128` or `128x128`.
 * Any other word is a library's own, for scales that no problem holds.
 */
export type FactorScales = readonly [ofA: string, ofB: string];

type Kind = Required<GemmProblem>["scales"];

/** From coarse to fine. Each can stand in for those before it. */
const kinds: readonly (readonly [Kind, FactorScales])[] = [
  ["none", ["none", "none"]],
  ["tensor", ["tensor", "tensor"]],
  ["row", ["row", "row"]],
  ["block", ["128x128", "1x128"]],
];

/** The finer of the two factors' kinds, or `none` if one is unknown. */
export function nearestScales(given: FactorScales): Kind {
  const ranks = given.map((own) => kinds.findIndex(([, pair]) => pair.includes(own)));
  return (ranks.includes(-1) ? undefined : kinds[Math.max(...ranks)]?.[0]) ?? "none";
}

/** A call with the scales that come nearest, and a note where they are not the very same. */
export function scaledCall(
  problem: GemmProblem,
  given: FactorScales,
  count: number,
  omissions: readonly (string | false)[] = [],
): Call {
  const hasBytes = elementBytes(problem.type) === 1 && elementBytes(problem.typeA) === 1;
  const scales = hasBytes ? nearestScales(given) : "none";
  const isSame = kinds.some(([kind, pair]) => kind === scales && `${pair}` === `${given}`);
  return notedCall(scales === "none" ? problem : gemm({ ...problem, scales }), count, [
    ...omissions,
    !isSame && `the scales ${given.join(" by ")}`,
  ]);
}

/** hipBLASLt's `scaleA` or `scaleB`, which has been a switch, then a letter, and is now a number. */
export function ltScales(value: string = "0"): string {
  if (/^(0|false|none)$/i.test(value)) return "none";
  if (/^(|1|true|s|scalar)$/i.test(value)) return "tensor";
  return /^(2|v|vector)$/i.test(value) ? "row" : `of format ${value}`;
}
