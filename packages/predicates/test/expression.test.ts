import { spawnSync } from "node:child_process";
import {
  ExpressionError,
  evaluateExpression,
  evaluateList,
  parseExpression,
} from "@kernelpick/predicates";
import fc from "fast-check";
import jsep from "jsep";
import { describe, expect, test } from "vitest";

const scope = {
  a: 7,
  b: -3,
  zero: 0,
  type: "f16",
  device: { features: ["mma"], limits: { x: 64 } },
};

const outcome = (evaluate) => {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof ExpressionError) return "error";
    throw error;
  }
};

test.each([
  ["-7 // 2", -4],
  ["7 % b", -2],
  ["-7 % 3", 2],
  ["7 / 2", 3.5],
  ["1 // 0.1", 9],
  ["-2 ** 2", -4],
  ["(-2) ** 2", 4],
  ["2 ** 3 ** 2", 512],
  ["2 ** -1", 0.5],
  ["2 ** 3 if a else 1", 8],
  ["not 2 ** 0 == 2", true],
  ["not not a", true],
  ["not(a)or(b)", -3],
  ["3 > 2 > 1", true],
  ["(3 > 2) > 1", false],
  ["32 <= a * 8 <= 1024", true],
  ["zero and 1 / zero", 0],
  ["1 if zero else 2 if zero else 3", 3],
  ["True + true == 2", true],
  ["True == 1", true],
  ["'1' == 1", false],
  ["0 * b", 0],
  ["1 << 40 | 1", 2 ** 40 + 1],
  ["a & a - 1", 6],
  ["type in ('f16', \"bf16\")", true],
  ["a not  in [1, 2,]", true],
  ["a in (7,)", true],
  ["'mma' in device.features", true],
  ["min(a, device.limits.x, 9) + max([1, 2])", 9],
  ["ceil(a / 2) + floor(-0.5) + abs(b) + log2(8) + sqrt(16)", 13],
  [" a\n+ 1 ", 8],
])("%s is %s", (text, value) => {
  expect(evaluateExpression(text, scope)).toBe(value);
});

test("names that begin like keywords are names", () => {
  expect(
    evaluateExpression("notes + order + index + this", { notes: 1, order: 2, index: 3, this: 4 }),
  ).toBe(10);
  expect(evaluateExpression("notü", { notü: 1 })).toBe(1);
});

test.each([
  ["", "ends too soon"],
  ["a b", 'unexpected "b"'],
  ["a; b", 'unexpected ";"'],
  ["(a", "ends too soon"],
  ["min(a b)", 'unexpected "b"'],
  ["a && b", 'write "and"'],
  ["!a", 'write "not"'],
  ["a = 1", 'write "=="'],
  ["a === 1", 'write "=="'],
  ["a ? 1 : 2", "a if condition else b"],
  ["1 if a", 'lacks its "else"'],
  ["a == not b", "not"],
  ["a and", "and"],
  ["[1, 2]", "list"],
  ["device['limits']", "expected a name"],
  ["pow(2, 3)", 'unknown function "pow"'],
  ["abs(1, 2)", "takes one number"],
  ["c + 1", 'unknown name "c"'],
  ["device + 1", "device is a record"],
  ["type * 2", "text where a number is needed"],
  ["a % zero", "division by zero"],
  ["sqrt(b)", "no finite value"],
  ["1e999", "too large"],
])("%j is refused: %s", (text, message) => {
  expect(() => evaluateExpression(text, scope)).toThrow(message);
  expect(outcome(() => evaluateExpression(text, scope))).toBe("error");
});

test.each([
  "constructor",
  "__proto__",
  "toString(1)",
  "constructor(1)",
  "type.length",
  "device.constructor.name",
  "device.features.map",
  "a.toFixed(1)",
])("%s reaches no prototype", (text) =>
  expect(outcome(() => evaluateExpression(text, scope))).toBe("error"),
);

test.each([
  ["brackets", `${"(".repeat(20_000)}1${")".repeat(20_000)}`, "nests"],
  ["signs", `${"-".repeat(50_000)}1`, "nests"],
  ["nots", `${"not ".repeat(20_000)}1`, "nests"],
  ["a sum", `${"1+".repeat(40_000)}1`, "nests"],
  ["powers", `${"1**".repeat(30_000)}1`, "nests"],
  ["chains that double", `${"0<(".repeat(40)}1${")<2".repeat(40)}`, "terms"],
  ["length", "1".repeat(100_001), "longer"],
])("too much of %s is refused", (_, text, message) => {
  expect(() => parseExpression(text)).toThrow(message);
});

test("the tree is JSON, with shorthands spelt out", () => {
  const tree = parseExpression("1 < a.b <= 4");
  expect(JSON.parse(JSON.stringify(tree))).toEqual(parseExpression("(1 < a.b) and (a.b <= 4)"));
});

test("jsep still reads JavaScript for its other users", () => {
  outcome(() => parseExpression("a and and"));
  expect(jsep("a && b ? null : !c").type).toBe("ConditionalExpression");
});

test("any run of tokens gives a value or our own error", () => {
  const tokens =
    `a b 1 2. ' " ( ) [ ] , . - ** // < == not in and if else for min range ? \\ é`.split(" ");
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...tokens), { maxLength: 9 }),
      fc.constantFrom("", " "),
      (parts, gap) => {
        expect(outcome(() => evaluateExpression(parts.join(gap), scope))).toBeDefined();
        expect(outcome(() => evaluateList(parts.join(gap)))).toBeDefined();
      },
    ),
    { numRuns: 3000 },
  );
});

const lacksPython = spawnSync("python3", ["--version"]).status !== 0 && !process.env.CI;

test.skipIf(lacksPython)(
  "Python agrees on generated expressions, and on which are malformed",
  () => {
    const operators = "+ - * / // % < <= > >= == != and or".split(" ");
    const { text } = fc.letrec((tie) => ({
      text: fc.oneof(
        { maxDepth: 4, depthSize: "max" },
        fc.constantFrom("a", "b", "0", "1", "2", "5", "0.5", "True", "a ** 2", "2 ** b"),
        {
          weight: 5,
          arbitrary: fc
            .tuple(tie("text"), fc.constantFrom(...operators), tie("text"))
            .map((parts) => parts.join(" ")),
        },
        fc.tuple(fc.constantFrom("-", "+", "not "), tie("text")).map((parts) => parts.join("")),
        tie("text").map((inner) => `(${inner})`),
        fc.tuple(tie("text"), tie("text")).map(([x, y]) => `min(${x}, ${y})`),
        fc.tuple(tie("text"), tie("text")).map(([x, y]) => `(${x} not in [${y.length % 3}, 7])`),
        fc
          .tuple(tie("text"), tie("text"), tie("text"))
          .map(([x, y, z]) => `${x} if ${y} else ${z}`),
      ),
    }));
    const texts = fc.sample(text, 2000);
    const program = `
import json, sys
def value(text):
    try: return float(eval(text, {"a": 7, "b": -3})) + 0.0
    except (SyntaxError, ZeroDivisionError): return "error"
print(json.dumps([value(text) for text in json.load(sys.stdin)]))`;
    const expected = JSON.parse(
      spawnSync("python3", ["-c", program], { input: JSON.stringify(texts) }).stdout,
    );
    const found = texts.map((each) => outcome(() => Number(evaluateExpression(each, scope))));
    expect(found.filter((value) => value !== "error").length).toBeGreaterThan(600);
    expect(
      texts
        .filter((_, index) => found[index] !== expected[index])
        .sort((x, y) => x.length - y.length)
        .slice(0, 5),
    ).toEqual([]);
  },
);

describe("lists", () => {
  test.each([
    ["[1, 2] + list(range(32, 96+1, 32))", [1, 2, 32, 64, 96]],
    ["[2**i for i in range(0, 4)]", [1, 2, 4, 8]],
    ["[i if i else 9 for i in range(5) if i % 2 == 0]", [9, 2, 4]],
    ["list(32 * i for i in [1, 3])", [32, 96]],
    ["range(3, -3, -2)", [3, 1, -1]],
    ["range(3, 1)", []],
    ["('a', True, -1.5)", ["a", true, -1.5]],
  ])("%s", (text, values) => expect(evaluateList(text)).toEqual(values));

  test.each([
    ["range(10**12)", "more than"],
    ["range(1, 5, 0)", "step"],
    ["range(1.5)", "whole"],
    ["4", "expected a list"],
    ["[j for i in range(2)]", 'unknown name "j"'],
    ["[i * j for i in range(2) for j in range(2)]", "for"],
    ["np.arange(4)", "expected a list"],
  ])("%s is refused", (text, message) => expect(() => evaluateList(text)).toThrow(message));
});
