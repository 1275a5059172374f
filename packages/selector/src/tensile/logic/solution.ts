/** Logic files hold no predicates. A solution's follow from its parameters. */

import { always, and, equal, never, type Predicate } from "@kernelpick/predicates";
import type { FieldValue } from "@kernelpick/problem-key";
import type { TensileSolution } from "../catalogue.js";
import type { Field } from "../read/field.js";
import { type Tolerance, UnknownName } from "../read/unknown.js";
import {
  atLeast,
  deepEnoughToSplit,
  divisible,
  type IndexedRule,
  indexedRules,
  intensity,
  loadOffsetFits,
  scalarClass,
  storeOffsetFits,
} from "../rules/conditions.js";
import type { Dialect } from "../rules/data-types.js";
import type { ProblemType } from "./problem-type.js";

/** What a file's solutions share. */
export interface SolutionContext {
  readonly file: string;
  readonly dialect: Dialect;
  readonly problemType: ProblemType;
  /** Holds the parameters that solutions leave out. */
  readonly defaults?: Field;
  readonly defaultAssertions: readonly string[];
  readonly tolerate: Tolerance;
}

type Parameters = (name: string) => Field;
type Assertion = (value: Field) => Predicate;

function perIndex({ names, make }: IndexedRule): Assertion {
  return (map) => {
    if (map.isList && map.list().length === 0) return always;
    const rules = map.names().map((index) => {
      const value = map.get(index);
      const name = names.find((_, position) => String(position) === index);
      if (name === undefined) return value.refuse("a GEMM has no such index");
      return value.value === -1 ? always : make(name, value);
    });
    return and(...rules);
  };
}

const assertions: Readonly<Record<string, Assertion>> = {
  ...Object.fromEntries(
    Object.entries(indexedRules).map(([type, rule]) => [`Assert${type}`, perIndex(rule)]),
  ),
  AssertFree0ElementMultiple: (value) => divisible("m", value),
  AssertFree1ElementMultiple: (value) => divisible("n", value),
  AssertSummationElementMultiple: (value) => divisible("k", value),
  AssertAlphaValue: (value) => (value.value ? scalarClass("alpha", value) : always),
  AssertBetaValue: (value) => (value.value ? scalarClass("beta", value) : always),
  AssertCEqualsD: (value) => (value.flag() ? equal("cEqualsD", true) : always),
  AssertAIGreaterThanEqual: (value) => (value.number() > 0 ? intensity(">=", value) : always),
  AssertAILessThanEqual: (value) => (value.number() > 0 ? intensity("<=", value) : always),
  AssertMinApproxSize: () => always,
};

export function assertionsIn(solution: Field): string[] {
  return solution.names().filter((name) => name.startsWith("Assert"));
}

function asserted(name: string, value: Field): Predicate {
  const assertion = assertions[name];
  if (!assertion) throw new UnknownName(value.place, `unknown assertion ${name.slice(0, 80)}`);
  return value.isAbsent ? always : assertion(value);
}

const freeSizes = { A: ["m", 0], B: ["n", 1] } as const;

/** An operand is loaded in vectors, and through a buffer whose offsets are limited. */
function loading(operand: "A" | "B", get: Parameters, context: SolutionContext): Predicate {
  const { dialect, problemType } = context;
  const [size, axis] = freeSizes[operand];
  const isContiguous = problemType.freeSizeIsContiguous[operand];
  const older = get(`GlobalLoadVectorWidth${operand}`);
  const named = dialect === "Tensile" ? older : get(`GlobalReadVectorWidth${operand}`).or(older);
  const width = named.integer(1);
  const fillsVector = isContiguous && problemType.typeA !== "i8x4" ? atLeast(size, width) : always;
  if (!get("BufferLoad").flag(false)) return fillsVector;
  const columns = get(isContiguous ? "DepthU" : `MacroTile${axis}`).integer();
  const isShifted = isContiguous && width > get(`AssertFree${axis}ElementMultiple`).integer(1);
  return and(fillsVector, loadOffsetFits(operand, columns, isShifted ? width : 0));
}

/** Splitting K sums by atomics unless each split has a buffer, and pays only for a long K. */
function splitting(get: Parameters, dialect: Dialect): Predicate {
  const splits = get("GlobalSplitU").integer(1);
  const { value: accumulation } = get("_GlobalAccumulation");
  const usesAtomics = (splits > 1 || splits === -1) && accumulation !== "MultipleBuffer";
  const order = usesAtomics ? equal("deterministic", false) : always;
  // Some files spell out Python's None.
  if (!accumulation || accumulation === "None" || get("StreamK").flag(false)) return order;
  const minK = get("MinKForGSU");
  return and(
    order,
    dialect === "Tensile"
      ? atLeast("k", minK.integer(256) * splits)
      : deepEnoughToSplit(minK.integer(32), splits),
  );
}

function mainParameters(get: Parameters): Record<string, FieldValue> {
  const names = ["MacroTile0", "MacroTile1", "DepthU", "GlobalSplitU"];
  const present = names.filter((name) => !get(name).isAbsent);
  return Object.fromEntries(present.map((name) => [name, get(name).number()]));
}

export function readSolution(
  field: Field,
  position: number,
  context: SolutionContext,
): TensileSolution {
  const { file, dialect, problemType, defaults } = context;
  const get: Parameters = (name) => (field.has(name) ? field : (defaults ?? field)).get(name);
  const names = new Set([...assertionsIn(field), ...context.defaultAssertions]);
  const name = get("SolutionNameMin");
  return {
    name: name.isAbsent ? `solution ${position}` : name.text(),
    file,
    position,
    parameters: mainParameters(get),
    predicate: and(
      problemType.demands,
      ...[...names].map((assertion) =>
        context.tolerate(
          () => asserted(assertion, get(assertion)),
          never,
          "solutions that have it are never chosen",
        ),
      ),
      loading("A", get, context),
      loading("B", get, context),
      splitting(get, dialect),
      get("BufferStore").flag(false) ? storeOffsetFits(get("MacroTile1").integer()) : always,
    ),
  };
}
