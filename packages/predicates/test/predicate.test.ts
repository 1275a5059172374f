import {
  always,
  and,
  describePredicate,
  equal,
  evaluateExpression,
  explain,
  holds,
  includes,
  inRange,
  multipleOf,
  never,
  not,
  oneOf,
  or,
  PredicateError,
  parsePredicate,
  satisfies,
} from "@kernelpick/predicates";
import fc from "fast-check";
import { expect, test } from "vitest";

const subject = { m: 64, k: 1023, zero: 0, type: "f16", device: { features: ["mma"] } };

test.each([
  [always, true],
  [never, false],
  [{ kind: "and", operands: [] }, true],
  [{ kind: "or", operands: [] }, false],
  [inRange("m", { min: 64 }), true],
  [inRange("m", { max: 64 }), false],
  [inRange("m * k", { min: 0, max: 2 ** 63 }), true],
  [inRange("type", {}), false],
  [multipleOf("zero", 8), true],
  [multipleOf("k + 1", 8), true],
  [multipleOf("k", 8), false],
  [oneOf("type", ["f32", "f16"]), true],
  [includes("device.features", "mma"), true],
  [includes("device.features", "wgmma"), false],
  [includes("type", "f"), false],
  [equal("absent", 0), false],
  [not(equal("absent", 0)), true],
  [satisfies("m % zero == 0"), false],
  [satisfies("constructor"), false],
])("%j gives %s", (predicate, verdict) => {
  expect(holds(predicate, subject)).toBe(verdict);
});

test("a verdict names the first clause that failed", () => {
  const clause = multipleOf("k", 4);
  expect(explain(and(equal("type", "f16"), clause, never), subject)).toEqual({
    holds: false,
    clause,
    reason: "needs k % 4 == 0, but k is 1023",
  });
});

test.each([
  [or(equal("m", 1), inRange("m", { min: 2, max: 9 })), "needs m == 1 or 2 <= m < 9, but m is 64"],
  [
    includes("device.features", "tma"),
    'needs "tma" in device.features, but device.features is ["mma"]',
  ],
  [not(equal("type", "f16")), 'needs not (type == "f16"), but type is "f16"'],
  [satisfies("m > k"), "needs m > k, but m is 64 and k is 1023"],
  [equal("device.vendor", "amd"), 'needs device.vendor == "amd", but device.vendor is absent'],
  [satisfies("m / zero > 1"), "division by zero"],
])("%j says why", (predicate, reason) => {
  expect(explain(predicate, subject).reason).toContain(reason);
});

test("joining flattens, and infinite bounds survive JSON", () => {
  const [a, b] = [equal("m", 1), equal("k", 1)];
  expect(and(always, and(a, b), a)).toEqual({ kind: "and", operands: [a, b, a] });
  expect(or(never, a)).toBe(a);
  expect(inRange("m", { min: 1, max: Infinity })).toEqual({
    kind: "inRange",
    property: "m",
    min: 1,
  });
});

const property = fc.constantFrom("m", "k", "m + k", "m if k else 2");
const small = fc.integer({ min: -2, max: 6 });
const { predicates } = fc.letrec((tie) => ({
  predicates: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(always, never, satisfies("m < k or k == 2"), satisfies("not m")),
    fc.tuple(property, small).map((parts) => equal(...parts)),
    fc.tuple(property, fc.array(small)).map((parts) => oneOf(...parts)),
    fc
      .tuple(property, fc.record({ min: small, max: small }, { requiredKeys: [] }))
      .map((parts) => inRange(...parts)),
    fc.tuple(property, fc.integer({ min: 1, max: 3 })).map((parts) => multipleOf(...parts)),
    tie("predicates").map(not),
    fc
      .tuple(fc.constantFrom(and, or), fc.array(tie("predicates"), { maxLength: 3 }))
      .map(([join, parts]) => join(...parts)),
  ),
}));

test("a predicate, its JSON, its description and its verdict all agree", () => {
  fc.assert(
    fc.property(predicates, fc.record({ m: small, k: small }), (predicate, sizes) => {
      const verdict = holds(predicate, sizes);
      expect(parsePredicate(JSON.parse(JSON.stringify(predicate)))).toEqual(predicate);
      expect(Boolean(evaluateExpression(describePredicate(predicate), sizes))).toBe(verdict);
      expect(holds(explain(predicate, sizes).clause ?? always, sizes)).toBe(verdict);
    }),
    { numRuns: 500 },
  );
});

const nested = Array.from({ length: 10_000 }).reduce((inner) => not(inner), always);

test.each([
  [null, "predicate is null"],
  [{ kind: "constructor" }, 'predicate.kind is "constructor"; expected one of'],
  [
    { kind: "and", operands: [always, { kind: "equal", property: "m" }] },
    "predicate.operands[1].value is absent",
  ],
  [{ kind: "inRange", property: "m", maximum: 4 }, 'no field "maximum"'],
  [{ kind: "inRange", property: "m", max: null }, "predicate.max is null"],
  [{ kind: "multipleOf", property: "m", value: 0 }, "a number above 0"],
  [{ kind: "satisfies", expression: "m +" }, 'predicate.expression: in "m +"'],
  [nested, "nests more than 100 deep"],
])("malformed JSON %# is refused by place", (json, message) => {
  expect(() => parsePredicate(json)).toThrow(PredicateError);
  expect(() => parsePredicate(json)).toThrow(message);
});
