import { expect, test } from "vitest";
import { publicDeclarations } from "./declarations.js";
import { released } from "./fixture.js";

/** Released facts that now read differently, although programs that relied on them still work. */
const restated: Record<string, string[]> = {};

const current = publicDeclarations();

test.each(Object.entries<string[]>(released("declarations.json")))(
  "%s keeps its released declarations",
  (entry, facts) => {
    const kept = new Set(current[entry]);
    expect(facts.filter((fact) => !kept.has(fact))).toEqual(restated[entry] ?? []);
  },
);
