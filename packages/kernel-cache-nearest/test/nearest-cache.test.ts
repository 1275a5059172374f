import {
  type Distance,
  miopenGemmDistance,
  NearestCache,
  type Position,
  positionalDistance,
  problemDistance,
} from "@kernelpick/kernel-cache-nearest";
import { gemm } from "@kernelpick/problem-key";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";

function cacheOf<Key>(distance: Distance<Key>, keys: Key[]) {
  const cache = new NearestCache<Key, number>(distance);
  for (const [index, key] of keys.entries()) cache.add(key, index);
  return cache;
}

describe.each([
  ["scanned", (query: number, key: number) => Math.abs(query - key)],
  ["indexed", positionalDistance((x: number) => ({ kind: "", labels: [], coordinates: [x] }))],
])("a cache that is %s", (_, distance) => {
  test("has no answer when empty, when nothing is eligible, or past its last rank", () => {
    const cache = cacheOf(distance, [1, 2]);
    for (const none of [cacheOf(distance, []).query(1), cache.query(1, () => false)]) {
      expect([none.nearest(), none.isWithin(Infinity)]).toEqual([undefined, false]);
    }
    expect(cache.query(1).nearest(2)).toBeUndefined();
    expect(() => cache.query(1).nearest(-1)).toThrow(RangeError);
  });

  test("is within a threshold when more than `rank` eligible entries are strictly below it", () => {
    const near = cacheOf(distance, [10, 11, 12, 13]).query(10, (_, key) => key !== 11);
    expect([near.isWithin(0), near.isWithin(0.1)]).toEqual([false, true]);
    expect([near.isWithin(2, 1), near.isWithin(2.1, 1)]).toEqual([false, true]);
    expect(near.nearest(1)).toEqual({ key: 12, value: 2, distance: 2 });
  });

  test("ranks ties in the order of adding", () => {
    const keys = Array.from({ length: 50 }, (_, index) => (index % 3 ? 1 : -1));
    expect([...cacheOf(distance, keys).query(0)].map(({ value }) => value)).toEqual([
      ...keys.keys(),
    ]);
  });

  test("tests the eligibility of no more entries than it must", () => {
    const isEligible = vi.fn(() => true);
    const near = cacheOf(distance, [5, 4, 3, 2, 1]).query(0, isEligible);
    expect([near.nearest(1)?.key, near.nearest(0)?.key]).toEqual([2, 1]);
    expect(isEligible).toHaveBeenCalledTimes(2);
  });

  test("leaves out of a query what is added later", () => {
    const cache = cacheOf(distance, [5]);
    const before = cache.query(0);
    cache.add(1, 1);
    expect([cache.query(0).nearest()?.key, before.nearest()?.key]).toEqual([1, 5]);
  });
});

test("the index ranks as sorting does, however adding and asking alternate", () => {
  const distance = positionalDistance((position: Position) => position);
  const coordinate = fc.integer({ min: -6, max: 6 }).map((tenths) => tenths / 10);
  const position = fc.record({
    kind: fc.constantFrom("a", "a", "a", "b"),
    labels: fc.tuple(fc.constantFrom("x", "x", "y")),
    coordinates: fc.tuple(coordinate, coordinate, coordinate),
  });
  const rounds = fc.array(fc.tuple(fc.array(position, { maxLength: 80, size: "max" }), position));
  fc.assert(
    fc.property(rounds, (steps) => {
      const cache = new NearestCache<Position, number>(distance);
      const keys: Position[] = [];
      for (const [added, query] of steps) {
        for (const key of added) cache.add(key, keys.push(key) - 1);
        const expected = keys
          .map((key, value) => [value, distance(query, key)] as const)
          .filter(([value, far]) => value % 3 > 0 && far < Infinity)
          .sort((first, second) => first[1] - second[1]);
        const found = [...cache.query(query, (value) => value % 3 > 0)];
        expect(found.map((entry) => [entry.value, entry.distance])).toEqual(expected);
      }
    }),
    { numRuns: 50 },
  );
});

test("a choice that needs k divisible by 4 is not borrowed for k = 1023", () => {
  const cache = new NearestCache(problemDistance);
  cache.add(gemm({ m: 64, n: 64, k: 1024 }), 4);
  cache.add(gemm({ m: 64, n: 64, k: 4096 }), 1);
  const query = gemm({ m: 64, n: 64, k: 1023 });
  expect(cache.query(query).nearest()?.value).toBe(4);
  expect(cache.query(query, (multiple) => query.k % Number(multiple) === 0).nearest()?.value).toBe(
    1,
  );
});

test("entries at NaN, or at the largest distance, are never answers", () => {
  const cache = cacheOf(miopenGemmDistance, [gemm({ m: 8, n: 8, k: 8, transA: "T" })]);
  expect([...cache.query(gemm({ m: 8, n: 8, k: 8 }))]).toEqual([]);
  expect([...cacheOf(() => NaN, [1]).query(1)]).toEqual([]);
});
