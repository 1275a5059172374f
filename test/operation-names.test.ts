import { expect, test } from "vitest";
import { strayNames } from "../scripts/operation-names.mjs";

const schemas = ["gemm", "fft", "gridSample", "pad"].map((op) => ({ op, names: ["pad"] }));
const learner = "packages/selector/src/learn/features.ts";

test.each([
  'if (problem.op === "gemm") run();',
  "const op = `gemm`;",
  "type Op = 'gemm';",
  "const line = /^(gemm|blur):/;",
])("%s is rejected", (line) => {
  expect(strayNames(learner, `\n${line}`, schemas)).toEqual([
    `${learner}:2: names the operation "gemm"`,
  ]);
});

test("comments, identifiers and examples in messages are no literal names", () => {
  const source = `// "gemm"\nconst hint = "such as gemm:m=64"; gemm({}); type Field = \`\${"fft"}Size\`;`;
  expect(strayNames(learner, source, schemas)).toEqual([]);
});

test("an operation's own files may name it and its fields, and no other", () => {
  const source = 'const ops = ["gridSample", "pad", "fft"];';
  for (const path of ["operations/grid-sample.ts", "operations/grid-sample/family.ts"]) {
    expect(strayNames(`packages/kernels/src/${path}`, source, schemas)).toEqual([
      expect.stringContaining('"fft"'),
    ]);
  }
  expect(strayNames("packages/workloads/src/logs/bench.ts", source, schemas)).toEqual([]);
});
