// Kernels compile in their types, layout and epilogue, so each such kind of problem has its own.
import type { Split } from "@kernelpick/decision-tree";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Problem, Role, Schema } from "@kernelpick/problem-key";
import type { Cuts } from "./graft.js";

/** Types come first, since a kernel can be adapted to another layout but not to another type. */
const kindRoles: readonly Role[] = ["type", "text", "flag"];

/** Sorts problems into kinds. The cuts send a problem of any other kind to a like one. */
export function kindsOf(
  problems: readonly Problem[],
  { fields }: Schema,
): Cuts & { kinds: (readonly Problem[])[] } {
  const names = kindRoles.flatMap((role) =>
    Object.keys(fields).filter((name) => fields[name]?.role === role),
  );
  const features: string[] = [];
  const splits: Split[] = [];
  const kinds: (readonly Problem[])[] = [];

  function place(some: readonly Problem[]): number {
    const first = some[0] as Problem;
    const field = names.find((name) => some.some((problem) => problem[name] !== first[name]));
    if (field === undefined) return -kinds.push(some);
    const value = typeof first[field] === "boolean" || first[field];
    const sides = groupBy(some, (problem) => problem[field] === value);
    const at = features.push(value === true ? field : `${field} == ${JSON.stringify(value)}`) - 1;
    const [atMost, above] = [place(sides.get(false) ?? []), place(sides.get(true) ?? [])];
    splits[at] = { feature: at, threshold: 0.5, atMost, above };
    return at;
  }

  place(problems);
  return { features, splits, kinds };
}
