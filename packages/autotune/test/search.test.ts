import { createStrategy, strategyNames } from "@kernelpick/autotune";
import { buildSpace } from "@kernelpick/predicates";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const eight = [0, 1, 2, 3, 4, 5, 6, 7];
const small = buildSpace({
  parameters: { a: [4, 1, 2], b: ["x", "y", "z"], c: [true, false], d: [9] },
  constraints: ["a > 1 or c"],
});
const large = buildSpace({
  parameters: { a: eight, b: eight, c: eight, d: eight, e: eight },
  constraints: ["a + b < 13"],
});
const bowl = ({ a, b, c, d }) => 1 + (a - 5) ** 2 + (b - 2) ** 2 + (c - 6) ** 2 + (d - 3) ** 2;
const distinct = (configurations) =>
  new Set(configurations.map((each) => JSON.stringify(each))).size;

/** Asks for a batch before it tells the last one, as the tuner does. */
function search(strategy, time, trials, batch = 1) {
  const tried = strategy.ask(batch - 1);
  for (let told = 0; tried.length < trials; ) {
    const next = strategy.ask(batch);
    if (next.length === 0) break;
    tried.push(...next);
    for (; told <= tried.length - batch; told++) strategy.tell(tried[told], time(tried[told]));
  }
  return tried;
}

describe.each(strategyNames)("%s", (name) => {
  test("proposes every configuration once, however asks and tells interleave", () => {
    const step = fc.record({ ask: fc.nat(4), tell: fc.nat(4), time: fc.option(fc.nat(3)) });
    fc.assert(
      fc.property(fc.nat(), fc.array(step), fc.boolean(), (seed, steps, warm) => {
        const hints = { starts: [...small].slice(3, 9), prior: ({ a, c }) => (c ? a : undefined) };
        const strategy = createStrategy(name, small, { seed, ...(warm && hints) });
        const [asked, waiting] = [[], []];
        for (const { ask, tell, time } of [...steps, { ask: Infinity, tell: 0 }]) {
          const batch = strategy.ask(ask);
          expect(batch).toHaveLength(Math.min(ask, small.size - asked.length));
          asked.push(...batch);
          waiting.unshift(...batch);
          for (const each of waiting.splice(0, tell)) strategy.tell(each, time);
        }
        expect(distinct(asked)).toBe(small.size);
        expect(asked.every((each) => small.contains(each))).toBe(true);
      }),
      { numRuns: 40 },
    );
  });

  test("spends a space too large to list, even if everything fails", () => {
    const space = buildSpace({ parameters: { a: eight, b: eight, c: [1, 2, 3] } });
    expect(
      distinct(search(createStrategy(name, space, { seed: 1 }), () => null, Infinity, 8)),
    ).toBe(192);
  });

  test("copes with no choice, and with no configuration", () => {
    expect(createStrategy(name, buildSpace({ parameters: {} }), { seed: 1 }).ask(3)).toEqual([{}]);
    const empty = buildSpace({ parameters: { a: eight }, constraints: ["a > 9"] });
    expect(createStrategy(name, empty, { seed: 1, prior: () => 1 }).ask(3)).toEqual([]);
  });

  test("begins at the first start that is in the space and was not told", () => {
    const [told, start] = [...large].slice(500, 502);
    const strategy = createStrategy(name, large, {
      seed: 1,
      starts: [{ ...start, a: 99 }, { a: 1 }, start],
    });
    strategy.tell(told, 1);
    strategy.tell({ elsewhere: 1 }, 1);
    const tried = search(strategy, bowl, 12);
    expect(tried[0]).toEqual(start);
    expect(tried).not.toContainEqual(told);
  });

  test("repeats itself for one seed", () => {
    const run = (seed) => search(createStrategy(name, large, { seed }), bowl, 16, 2);
    expect(run(7)).toEqual(run(7));
    expect(distinct([run(7), run(8)])).toBe(name === "exhaustive" ? 1 : 2);
  });
});

describe("the default", () => {
  const bestOf = (options, trials, { space = large, time = bowl, batch = 1 } = {}) =>
    Math.min(
      ...search(createStrategy("default", space, options), time, trials, batch).map(
        (each) => time(each) ?? Infinity,
      ),
    );

  // One configuration in 3,900 is at the bottom.
  test.each([1, 4])("finds the bottom of a bowl in batches of %i", (batch) => {
    expect([1, 2, 3].map((seed) => bestOf({ seed }, 70, { batch }))).toEqual([1, 1, 1]);
  });

  test("goes straight to what a right prior likes", () => {
    expect(bestOf({ seed: 1, prior: bowl }, 1)).toBe(1);
  });

  test.each([
    ["the reverse of the truth", (each) => -bowl(each)],
    ["sure of another place", ({ a, b, c, d }) => a + (7 - b) + c + (7 - d)],
    ["constant", () => 1],
    ["never a number", () => Number.NaN],
  ])("is not trapped by a prior that is %s", (_, prior) => {
    expect(bestOf({ seed: 1, prior }, 100)).toBe(1);
  });

  test("soon tests a switch that all the prior's favourites share", () => {
    const space = buildSpace({ parameters: { ...large.parameters, cached: [false, true] } });
    const prior = (each) => bowl(each) + (each.cached ? 2.5 : 0);
    const time = (each) => bowl(each) / (each.cached ? 2 : 1);
    for (const seed of [1, 2, 3]) expect(bestOf({ seed, prior }, 5, { space, time })).toBe(0.5);
  });

  test("learns to turn a reversed prior round", () => {
    // The times follow no pattern, so only the prior can lead to the fast ones.
    const time = ({ a, b, c, d, e }) => ((((a * 8 + b) * 8 + c) * 8 + d) * 8 + e) ** 2 % 1009;
    const prior = (each) => -time(each);
    const late = [1, 2, 3].flatMap((seed) =>
      search(createStrategy("default", large, { seed, prior }), time, 50).slice(30),
    );
    expect(late.filter((each) => time(each) < 200).length).toBeGreaterThan(late.length / 2);
  });

  test("spreads its survey of the prior over the first proposals", () => {
    let calls = 0;
    const prior = (each) => {
      calls++;
      return bowl(each);
    };
    const strategy = createStrategy("default", large, { seed: 1, prior });
    expect(calls).toBe(0);
    strategy.ask(1);
    const first = calls;
    strategy.ask(3);
    expect(first).toBeLessThan(calls / 2);
  });

  test("steers clear of failures", () => {
    const tried = search(
      createStrategy("default", large, { seed: 1 }),
      (each) => (each.e > 1 ? null : bowl(each)),
      60,
    );
    expect(tried.slice(20).filter(({ e }) => e > 1).length).toBeLessThan(15);
  });

  test("finds the 4 parameters that matter among 19, in 10^20 combinations", () => {
    const parameters = Object.fromEntries([..."abcdefghijklmnopqr"].map((name) => [name, eight]));
    const space = buildSpace({
      parameters: { ...parameters, long: Array.from({ length: 10_000 }, (_, index) => index) },
    });
    expect(bestOf({ seed: 1 }, 90, { space })).toBeLessThanOrEqual(3);
  });
});

describe("descent", () => {
  const line = buildSpace({ parameters: { x: Array.from({ length: 1000 }, (_, index) => index) } });
  const walk = (time, starts, trials) =>
    search(createStrategy("descent", line, { seed: 1, starts }), time, trials).map(({ x }) => x);

  test("moves on the first improvement", () => {
    expect(walk(({ x }) => 50 - x, [{ x: 0 }], 5)).toEqual([0, 1, 2, 3, 4]);
  });

  test("ignores a gain under 0.2%, and starts descents 0, 1 and 5 warm", () => {
    const tried = walk(({ x }) => 1 - x / 1e4, [{ x: 100 }, { x: 200 }, { x: 300 }], 18);
    // A descent that never moves tries its start and two neighbours.
    expect([tried[0], tried[3], tried[15]]).toEqual([100, 200, 300]);
  });
});
