/**
 * The fields of operations that walk up to six axes. Axis 0 is the innermost. A view says where an
 * operand's element for each position lies: at its offset, plus each coordinate times its stride.
 */
import type { Field } from "../field.js";
import type { Problem } from "../problem.js";

const axes = [0, 1, 2, 3, 4, 5] as const;

/** A field for each axis: `n0` to `n5`, for the prefix `n`. */
export type PerAxis<Prefix extends string> = {
  readonly [Name in `${Prefix}${(typeof axes)[number]}`]: number;
};

/** The extents that are walked. Those from `rank` on are 1. */
export type Extents = PerAxis<"n"> & { readonly rank: number };

/** An operand's strides and offset, in elements. */
export type View<Name extends string> = PerAxis<Name> & {
  readonly [Offset in `${Name}Offset`]: number;
};

/** A further axis of an operand, whose coordinate is data: its extent and its stride. */
export type IndexedAxis<Name extends string> = {
  readonly [Part in `${Name}Count` | `${Name}Step`]: number;
};

export type FieldsOf<Part> = { readonly [Name in keyof Part]: Field };

export const signed = { least: -(2 ** 31), default: 0 } as const;

export function perAxis<Prefix extends string>(
  prefix: Prefix,
  field: (axis: number) => Field,
): FieldsOf<PerAxis<Prefix>> {
  const entries = axes.map((axis) => [`${prefix}${axis}`, field(axis)]);
  return Object.fromEntries(entries);
}

export const extentFields: FieldsOf<Extents> = {
  rank: { role: "setting", least: 1, default: 1 },
  ...perAxis("n", () => ({ role: "parallel", default: 1 })),
};

/** Strides are 0 unless given, which broadcasts. */
export function viewFields<Name extends string>(name: Name): FieldsOf<View<Name>> {
  const stride: Field = { role: "stride", ...signed };
  return { ...perAxis(name, () => stride), [`${name}Offset`]: stride } as FieldsOf<View<Name>>;
}

export function indexedAxisFields<Name extends string>(name: Name): FieldsOf<IndexedAxis<Name>> {
  return {
    [`${name}Count`]: { role: "setting", default: 0 },
    [`${name}Step`]: { role: "stride", ...signed },
  } as FieldsOf<IndexedAxis<Name>>;
}

/** Why the rank does not fit the extents with these prefixes, if it does not. */
export function checkRank(problem: Problem & Extents, ...prefixes: string[]): string | undefined {
  const { rank } = problem;
  if (rank > axes.length) return `rank must be at most ${axes.length}, not ${rank}`;
  const beyond = prefixes
    .flatMap((prefix) => axes.slice(rank).map((axis) => `${prefix}${axis}`))
    .find((name) => problem[name] !== 1);
  return beyond && `${beyond}=${problem[beyond]} needs a rank above ${rank}`;
}

export function countPositions({ n0, n1, n2, n3, n4, n5 }: Extents): number {
  return n0 * n1 * n2 * n3 * n4 * n5;
}
