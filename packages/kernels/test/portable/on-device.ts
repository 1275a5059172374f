import { builtInFamilies, type Family } from "@kernelpick/kernels";
import { builtInSchemas } from "@kernelpick/problem-key";
import { describe, test } from "vitest";
import * as cases from "./cases.js";
import { expectAllCorrect } from "./support.js";

export const suites = Object.values(cases).map((problems) => ({
  family: builtInFamilies.find(({ name }) => name === problems[0]?.op) as Family,
  problems,
}));

/** Compares every case of every operation with its reference. */
export function testOperations(device) {
  describe.each(suites)("$family.name", ({ family, problems }) => {
    test.each(problems.map((problem) => [builtInSchemas.format(problem), problem] as const))(
      "%s agrees with the reference",
      (_, problem) => expectAllCorrect(device, family, problem),
    );
  });
}
