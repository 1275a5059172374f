/** The conditions that serialised libraries name and logic files imply, over the fields of a call. */
import {
  always,
  and,
  equal,
  inRange,
  multipleOf,
  oneOf,
  or,
  type Predicate,
  satisfies,
} from "@kernelpick/predicates";
import type { Field } from "../read/field.js";

/** By Tensile's index. */
export const sizeNames = ["m", "n", "batch", "k"] as const;

/** By tensor and index. A problem has one layout for C and D. */
export const strideNames = {
  A: ["1", "lda", "strideA"],
  B: ["1", "ldb", "strideB"],
  C: ["1", "ldc", "strideC"],
  D: ["1", "ldc", "strideC"],
} as const;

/** A rule about one size or stride. */
export interface IndexedRule {
  readonly names: readonly string[];
  make(name: string, value: Field): Predicate;
}

export function atLeast(name: string, min: number): Predicate {
  return inRange(name, { min });
}

export function divisible(name: string, divisor: Field): Predicate {
  if (divisor.integer() < 1) divisor.expect("a divisor of at least 1");
  return divisor.value === 1 ? always : multipleOf(name, divisor.integer());
}

function equalTo(name: string, value: Field): Predicate {
  return equal(name, value.integer());
}

/** Logic files have these too, with `Assert` in front. */
export const indexedRules: Readonly<Record<string, IndexedRule>> = {
  SizeEqual: { names: sizeNames, make: equalTo },
  SizeGreaterThan: { names: sizeNames, make: (name, value) => atLeast(name, value.number() + 1) },
  SizeLessThan: { names: sizeNames, make: (name, value) => inRange(name, { max: value.number() }) },
  SizeMultiple: { names: sizeNames, make: divisible },
  StrideAEqual: { names: strideNames.A, make: equalTo },
  StrideBEqual: { names: strideNames.B, make: equalTo },
  StrideCEqual: { names: strideNames.C, make: equalTo },
  StrideDEqual: { names: strideNames.D, make: equalTo },
};

export function scalarClass(name: "alpha" | "beta", value: Field): Predicate {
  if (value.value === "Any") return always;
  const scalar = value.isList || value.isMap ? Number.NaN : Number(value.value);
  return Math.abs(scalar) === 1 ? equal(name, scalar) : value.expect("Any, 1 or -1");
}

export function intensity(comparison: ">=" | "<=", bound: Field): Predicate {
  if (!Number.isFinite(bound.number())) bound.expect("a finite number");
  return satisfies(`flopsPerByte ${comparison} ${bound.number()}`);
}

export function askedForOrAny(name: string, value: Field): Predicate {
  return oneOf(name, ["Any", value.text()]);
}

const offsetLimit = { max: 2 ** 32 };

/** Buffer instructions take 32-bit offsets, which must reach across the columns of one tile. */
export function loadOffsetFits(operand: "A" | "B", columns: number, shift: number): Predicate {
  const leading = strideNames[operand][1];
  return inRange(`(${leading} * ${columns} + ${shift}) * bytes${operand}`, offsetLimit);
}

export function storeOffsetFits(columns: number): Predicate {
  return inRange(`ldc * bytesC * ${columns}`, offsetLimit);
}

export function deepEnoughToSplit(minK: number, splits: number): Predicate {
  return splits === 1 ? always : atLeast("k", minK * splits);
}

/** When the logic made for a metric is asked. The default metric's logic always is. */
export function metricSelected(metric: string): Predicate {
  if (metric === "DeviceEfficiency") return always;
  if (metric !== "CUEfficiency") return equal("metric", metric);
  const isSmall = inRange("flops", { max: 2 * 1500 ** 3 });
  return or(equal("metric", metric), and(equal("metric", "Auto"), isSmall));
}
