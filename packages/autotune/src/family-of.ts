import type { Family } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";

export function findFamily(op: string, families: readonly Family[]): Family | undefined {
  return families.find(({ name }) => name === op);
}

/** The family of a problem that is already known to have one. */
export function familyOf({ op }: Problem, families: readonly Family[]): Family {
  const family = findFamily(op, families);
  if (!family) throw new Error(`there are no kernels for ${op}`);
  return family;
}
