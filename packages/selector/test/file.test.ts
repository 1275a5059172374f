import { readFileSync } from "node:fs";
import { parseProblem } from "@kernelpick/problem-key";
import {
  formatSelector,
  maxSelectorLength,
  nearestMatcher,
  parseSelector,
  select,
  selectorJsonSchema,
} from "@kernelpick/selector";
import fc from "fast-check";
import { expect, test } from "vitest";
import { selectorOf } from "./hand-built.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const text = read("fixtures/version-1.json");

const answers = [
  ["gemm:m=64,n=64,k=8", "theirs", "exact"],
  ["gemm:m=64,n=65,k=8", "small", "tree"],
  ["gemm:m=640,n=65,k=8", "large", "tree"],
  ["gemm:m=641,n=65,k=8", "small", "tree"],
  ["gemm:m=641,n=65,k=8,type=f16", "plain", "fallback"],
  ["gemm:m=256,n=1,k=8,batch=2", "large", "tree"],
  ["gemm:m=130,n=1,k=9,batch=2", "small", "nearest"],
  ["fft:n=8", undefined, "planner"],
  ["topk:n=8,k=1", undefined, "none"],
];

test.each(answers)("a file of version 1 answers %s with %s", (problem, name, via) => {
  const selection = select(parseSelector(text), parseProblem(problem));
  expect([selection.kernel?.name, selection.via]).toEqual([name, via]);
});

test("a file of version 1 opens whole, and is written back as it was", () => {
  expect(formatSelector(parseSelector(text))).toBe(text);
});

test("so does one with corrections, and with kernels that adapt", () => {
  const corrected = read("fixtures/version-1-corrected.json");
  const selector = parseSelector(corrected);
  const answer = (fields: string) => select(selector, parseProblem(`gemm:m=8,k=8,${fields}`));
  expect(formatSelector(selector)).toBe(corrected);
  expect(answer("n=8,transA=T,bias=true").kernel.name).toBe(
    "gemm.tiled:bias=true,tile=16,transA=T",
  );
  expect(answer("n=300")).toMatchObject({
    kernel: { parameters: { tile: 64 } },
    corrections: [
      [1, 1.02],
      [2, 0.8],
    ],
  });
});

test("the published schema is the one that loading uses", () => {
  expect(JSON.parse(read("../selector.schema.json"))).toEqual(selectorJsonSchema());
});

test.each([
  ['"version": 1', '"version": 2, "novelty": 1', /version 2.*upgrade/],
  ['"version": 1', '"version": "1"', /^version: /],
  ['"format"', '"other"', /not a selector file/],
  ["{", "", /not JSON/],
  ['"kernel":2', '"kernel":4', /rows\[0\]\.library\.rows\[0\]\.library: there is no kernel 4/],
  ['"kernels":[3]', '"kernels":[9]', /no kernel 9/],
  ["[1,0]", "[1,7]", /rows\[2\]\.library: leaf 1: there is no choice 7/],
  ['10000,"atMost":-1', '10000,"atMost":0', /rows\[2\]\.library: split 0: child 0/],
  ['"above":-2}],', '"above":-1}],', /rows\[1\]\.library: tree 0: the tree never says yes/],
  ['"m * n"', '"m * * n"', /rows\[2\]\.library\.features\[0\]: .*m \* \* n/],
  ['"tileGranularity"', '"luck"', /features\[0\]: unknown kind of property "luck"/],
  ['"multipleOf"', '"divides"', /kernels\[1\]\.predicate: .*divides/],
  ['"kind":"planner"', '"kind":"oracle"', /entries\[1\]\.library\.kind/],
  ['[64,64,"f32"]', "[64,64]", /key of 2 values, for 3 features/],
  ['"key":[8]', '"key":["8"]', /needs a key of numbers/],
  ['"value":"fft"', '"value":"gemm"', /"gemm" is listed twice/],
  ['"limit"', '"limits"', /limits/],
  ['"mma"]', `${"[".repeat(9999)}${"]".repeat(9999)}]`, /nests more than/],
])("fault %# is refused with its place", (from, to, message) => {
  expect(() => parseSelector(text.replace(from, to))).toThrow(message);
});

test("a file past the limit is refused", () => {
  expect(() => parseSelector(" ".repeat(maxSelectorLength + 1))).toThrow("at most 64 MiB");
});

test("a matcher of the caller's cannot be saved", () => {
  const library = {
    kind: "table",
    features: ["m"],
    match: nearestMatcher("mine", () => 0),
    rows: [],
  };
  expect(() => formatSelector(selectorOf(library))).toThrow("(mine) cannot be saved");
});

test("a mutated file answers, or is refused as bad input", () => {
  const tokens = [...text.matchAll(/"[^"]*"|-?[\d.]+|\[[^[\]]*\]|\{[^{}]*\}/g)];
  const replacement = fc.oneof(
    fc.json({ maxDepth: 1 }),
    fc.constantFrom("-1", "1e999", '"__proto__"', ...tokens.map(([token]) => token)),
  );
  fc.assert(
    fc.property(fc.constantFrom(...tokens), replacement, (token, next) => {
      try {
        const selector = parseSelector(
          text.slice(0, token.index) + next + text.slice(token.index + token[0].length),
        );
        for (const [problem] of answers)
          select(selector, parseProblem(problem), { top: 9, explain: true });
      } catch (error) {
        expect(error.badInput, error.stack).toBe(true);
      }
    }),
    { numRuns: 500 },
  );
});
