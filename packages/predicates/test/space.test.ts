import { readFileSync } from "node:fs";
import { buildSpace, evaluateExpression, SpaceError } from "@kernelpick/predicates";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";

const random = (state) => () => {
  state = (state * 48271) % 0x7fffffff;
  return state / 0x7fffffff;
};

const combinations = (parameters) =>
  Object.entries(parameters).reduce(
    (partial, [name, values]) =>
      partial.flatMap((each) => values.map((value) => ({ ...each, [name]: value }))),
    [{}],
  );

/** A division by zero rules a configuration out, wherever in the constraint it stands. */
function isMet(constraint, scope) {
  try {
    return Boolean(evaluateExpression(constraint, scope));
  } catch (error) {
    if (/zero/.test(error.message)) return false;
    throw error;
  }
}

const billion = Object.fromEntries(
  [..."abcdefghi"].map((name) => [name, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]),
);

test.skipIf(lacksData)("the recorded spaces have exactly their valid counts", () => {
  const spaces = Object.values(
    JSON.parse(readFileSync(dataPath("search-spaces", "spaces.json"), "utf8")),
  );
  const sizes = spaces.map(
    ({ parameters, conditions }) => buildSpace({ parameters, constraints: conditions }).size,
  );
  expect(sizes).toEqual([4362, 11130, 17956, 6768]);
});

test("pruning and merging leave just what filtering would, in the same order", () => {
  const values = fc.uniqueArray(fc.integer({ min: -1, max: 4 }), { minLength: 1, maxLength: 4 });
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3, depthSize: "max" },
      fc.constantFrom("a", "b", "c", "d", "limit", "2"),
      {
        weight: 3,
        arbitrary: fc
          .tuple(tie("term"), fc.constantFrom("+", "*", "%", "<=", "!=", "or", "and"), tie("term"))
          .map((parts) => `(${parts.join(" ")})`),
      },
      fc
        .tuple(tie("term"), tie("term"), tie("term"))
        .map(([x, y, z]) => `(${x} if ${y} else max(${z}, 0))`),
    ),
  }));
  fc.assert(
    fc.property(
      fc.record({ a: values, b: values, c: values, d: values }),
      fc.array(term, { maxLength: 3 }),
      (parameters, constraints) => {
        const space = buildSpace({ parameters, constraints, constants: { limit: 3 } });
        const all = combinations(parameters);
        const valid = all.filter((each) =>
          constraints.every((text) => isMet(text, { ...each, limit: 3 })),
        );
        expect([...space]).toEqual(valid);
        expect(space.size).toBe(valid.length);
        expect(all.filter((each) => space.contains(each))).toEqual(valid);
      },
    ),
    { numRuns: 300 },
  );
});

test("text parameters are not merged with look-alikes", () => {
  const space = buildSpace({
    parameters: { a: [1, "1", "xy", "z"], b: ["x", 1] },
    constraints: ["a == b or (a != 1 and b != 1 and b in a)"],
  });
  expect([...space]).toEqual([
    { a: 1, b: 1 },
    { a: "xy", b: "x" },
  ]);
});

test("a configuration with a parameter missing, added or off the list is not contained", () => {
  const space = buildSpace({ parameters: { a: [1, 2, 2], b: [true] } });
  expect(space.size).toBe(2);
  const asked = [{ b: true, a: 2 }, { a: 2 }, { a: 2, b: true, c: 0 }, { a: 3, b: true }];
  expect(asked.map((each) => space.contains(each))).toEqual([true, false, false, false]);
});

test("no parameters make one empty configuration", () => {
  expect([...buildSpace({ parameters: {} })]).toEqual([{}]);
});

test("samples are uniform over configurations, not over branches", () => {
  const space = buildSpace({
    parameters: { a: [1, 2], b: [1, 2, 3, 4, 5, 6, 7, 8, 9] },
    constraints: ["a == 2 or b == 1"],
  });
  const next = random(5);
  const lone = Array.from({ length: 10_000 }, () => space.sample(next)).filter(({ a }) => a === 1);
  expect(lone.length / 10_000).toBeCloseTo(0.1, 1);
});

test("a constraint over all of 10^9 combinations is counted exactly", () => {
  const space = buildSpace({ parameters: billion, constraints: ["a+b+c+d+e+f+g+h+i <= 9"] });
  // Stars and bars: 18 choose 9.
  expect(space.size).toBe(48620);
  expect(Object.values(space.sample(random(1))).reduce((x, y) => x + y)).toBeLessThanOrEqual(9);
});

test("an entangled constraint is still met by every sample, and the size is an estimate", () => {
  const constraint = "(i + h + g + f + e + d + c + b + a) % 2 == 0";
  const space = buildSpace({ parameters: billion, constraints: [constraint, "a < 8"] });
  expect(space.estimated).toBe(true);
  expect(space.size / 4e8).toBeCloseTo(1, 1);
  const next = random(2);
  const [first, second] = space;
  for (const sample of [first, second, ...Array.from({ length: 50 }, () => space.sample(next))]) {
    expect(evaluateExpression(`${constraint} and a < 8`, sample)).toBe(true);
    expect([space.contains(sample), space.contains({ ...sample, i: sample.i ^ 1 })]).toEqual([
      true,
      false,
    ]);
  }
});

test("the order in which parameters are declared does not decide whether a space can be counted", () => {
  const space = buildSpace({
    parameters: billion,
    constraints: ["a == i", "b == h", "c == g", "d == f"],
  });
  expect([space.size, space.estimated]).toEqual([100_000, undefined]);
});

test("an empty space names what emptied it", () => {
  const parameters = { a: [1, 2, 3], b: [1, 2, 3] };
  const space = buildSpace({ parameters, constraints: ["a > b", "b > 0", "a == 1", "b < 9"] });
  expect([space.size, space.emptiedBy, [...space]]).toEqual([0, "a == 1", []]);
  expect(() => space.sample(Math.random)).toThrow('"a == 1"');
  expect(buildSpace({ parameters, constraints: ["m > 4"], constants: { m: 1 } }).emptiedBy).toBe(
    "m > 4",
  );
  expect(buildSpace({ parameters: { a: [1], b: [] } }).emptiedBy).toBe("b");
});

test.each([
  [
    { parameters: { tile: [1] }, constraints: ["tile or tlie"] },
    'unknown name "tlie"; there are tile',
  ],
  [{ parameters: { tile: 4 } }, "expected a list"],
  [{ parameters: { tile: [1, null] } }, "has the value null"],
  [{ parameters: JSON.parse('{"__proto__": [1]}') }, "cannot be named"],
])("%j is refused", (definition, message) => {
  expect(() => buildSpace(definition)).toThrow(SpaceError);
  expect(() => buildSpace(definition)).toThrow(message);
});
