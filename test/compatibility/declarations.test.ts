import { expect, test } from "vitest";
import { publicDeclarations } from "./declarations.js";
import { released } from "./fixture.js";

/** Released facts that now read differently, although programs that relied on them still work. */
const restated: Record<string, string[]> = {};

/** The checker prints a union's members in the order in which it first met them, anywhere. */
const inAnyOrder = (fact: string) =>
  fact.replace(/(?<= returns ).*/, (type) => type.split(" | ").sort().join(" | "));

const current = publicDeclarations();

test.each(Object.entries<string[]>(released("declarations.json")))(
  "%s keeps its released declarations",
  (entry, facts) => {
    const kept = new Set(current[entry]?.map(inAnyOrder));
    expect(facts.filter((fact) => !kept.has(inAnyOrder(fact)))).toEqual(restated[entry] ?? []);
  },
);
