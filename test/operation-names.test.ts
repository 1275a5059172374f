import { expect, test } from "vitest";
import { strayNames } from "../scripts/operation-names.mjs";

const names = ["gemm", "fft", "gridSample"];
const learner = "packages/selector/src/learn/features.ts";

test.each([
  'if (problem.op === "gemm") run();',
  "const op = `gemm`;",
  "type Op = 'gemm';",
  "const line = /^(gemm|blur):/;",
])("%s is rejected", (line) => {
  expect(strayNames(learner, `\n${line}`, names)).toEqual([
    `${learner}:2: names the operation "gemm"`,
  ]);
});

test("comments, identifiers and examples in messages are no literal names", () => {
  const source = `// "gemm"\nconst hint = "such as gemm:m=64"; gemm({}); type Field = \`\${"fft"}Size\`;`;
  expect(strayNames(learner, source, names)).toEqual([]);
});

test("an operation's own files may name it, and no other", () => {
  const source = 'const ops = ["gridSample", "fft"];';
  for (const path of ["operations/grid-sample.ts", "operations/grid-sample/family.ts"]) {
    expect(strayNames(`packages/kernels/src/${path}`, source, names)).toEqual([
      expect.stringContaining('"fft"'),
    ]);
  }
  expect(strayNames("packages/workloads/src/logs/bench.ts", source, names)).toEqual([]);
});
