/** What an elementwise kernel has compiled in: its formula, types and rank, and how rows are read. */
import {
  type ElementwiseProblem,
  type OperandName,
  parseTerm,
  subterms,
  type TensorType,
  type Term,
  tensorTypeBits,
} from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import { recent } from "../../recent.js";
import { times } from "../../source-text.js";
import type { Layouts, Tensor } from "../../toolkit/portable/operation.js";
import { hasLanes } from "../../toolkit/portable/storage.js";
import { isDense, viewLength } from "../../toolkit/portable/views.js";
import { literalType } from "./functions.js";

/** It also has the type of each operand that the formula names. */
export type Signature = Configuration & Pick<ElementwiseProblem, "formula" | "rank" | "yType">;

/** How the lanes of a vector lie in an operand: side by side, all in one place, or anyhow. */
export type Access = "dense" | "broadcast" | "strided";

export interface Input {
  readonly name: OperandName;
  /** The terms that it is indexed by. */
  readonly indices: readonly Term[];
}

const formulasKept = 512;
const remembered = recent<readonly Input[]>(formulasKept);

/** The operands that a formula names, in the order of their names. */
export function inputsOf(formula: string): readonly Input[] {
  return remembered(formula, () => {
    const reads = [...subterms(parseTerm(formula)).values()].filter((of) => of.kind === "operand");
    return [...new Set(reads.map(({ name }) => name))].sort().map((name) => ({
      name,
      indices: reads.flatMap((read) => (read.name === name && read.index) || []),
    }));
  });
}

export function typeOf(signature: Configuration, name: OperandName): TensorType | "index" {
  return signature[`${name}Type`] as TensorType | "index";
}

export function signatureOf(problem: ElementwiseProblem): Signature {
  const { formula, rank, yType } = problem;
  const types = inputsOf(formula).map(({ name }) => [`${name}Type`, problem[`${name}Type`]]);
  return Object.assign({ formula, rank, yType }, Object.fromEntries(types));
}

export function tensorsOf(signature: Signature): Tensor[] {
  const { formula, rank, yType } = signature;
  const inputs = inputsOf(formula).flatMap(({ name, indices }): Tensor[] => {
    const [type, length] = [typeOf(signature, name), viewLength(name, rank, indices.length > 0)];
    return type === "index" ? [] : [{ name, type, length, access: "read" }];
  });
  const length = viewLength("y", rank, false);
  return [...inputs, { name: "y", type: yType, length, access: "write" }];
}

export function layoutsOf(signature: Signature, lanes: number, isGpu: boolean): Layouts {
  if (lanes === 1) return {};
  const { formula, rank } = signature;
  const scalars = scalarOperands(signature, isGpu);
  if (!scalars) return { yAccess: {} };
  const inputs = inputsOf(formula).map(({ name, indices }) => {
    const type = typeOf(signature, name);
    const broadcast = `${name}0 == 0`;
    const dense = isDense(name, { rank, isIndexed: indices.length > 0 }, lanes, isGpu);
    const hasVectors = type !== "index" && tensorTypeBits[type] >= 8;
    const accesses = { broadcast, ...(hasVectors && { dense }), strided: "true" };
    return [`${name}Access`, scalars.has(name) ? { broadcast } : accesses];
  });
  const yAccess = { dense: isDense("y", { rank, isIndexed: false }, lanes, isGpu) };
  return { yAccess, tiledAxis: tiledAxes(signature), ...Object.fromEntries(inputs) };
}

/** The axes along which an operand may be contiguous although its rows are not. */
function tiledAxes(signature: Signature): Record<string, string> {
  const buffers = tensorsOf(signature).filter(({ access }) => access === "read");
  const axes = times(buffers.length > 0 ? signature.rank - 1 : 0, (below) => {
    const isTransposed = buffers.map(({ name }) => `${name}0 > 1 and ${name}${below + 1} == 1`);
    return [`n${below + 1}`, `n${below + 1} >= 8 and (${isTransposed.join(" or ")})`];
  });
  return { ...Object.fromEntries(axes), none: "true" };
}

/**
 * Where a vector cannot hold 64-bit values, they may still index whole rows. This gives the
 * operands that must then be the same along a row, or nothing if no vector kernel is possible.
 */
function scalarOperands(signature: Signature, isGpu: boolean): Set<string> | undefined {
  const isWide = (term: Term): boolean => {
    if (term.kind === "call") return term.operands.some(isWide);
    if (term.kind === "number") return !isGpu && literalType(term.value) === "i64";
    if (term.kind === "cast") return !hasLanes(isGpu, term.type) || isWide(term.operand);
    const type = typeOf(signature, term.name);
    return type !== "index" && !hasLanes(isGpu, type);
  };
  if (isWide(parseTerm(signature.formula))) return undefined;
  const indices = inputsOf(signature.formula).flatMap((input) => input.indices);
  return new Set(indices.filter(isWide).flatMap(({ text }) => inputsOf(text).map((of) => of.name)));
}
