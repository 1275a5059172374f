import fc from "fast-check";
import { expect, test } from "vitest";
import { Key } from "../src/cache/key.js";
import { Recent } from "../src/cache/recent.js";

const key = new Key();
const keyOf = (...parts: unknown[]) =>
  parts.reduce((filled: Key, part) => filled.add(part), key.restart());

test("a value is found by its own key, and never by another", () => {
  // Several of these have one hash.
  const parts = [0, 1, 0.5, 2 ** 32, true, false, undefined, "", "128", "138", {}, {}];
  const lists = fc.array(fc.array(fc.constantFrom(...parts), { maxLength: 3 }), { size: "medium" });
  fc.assert(
    fc.property(lists, (all) => {
      const recent = new Recent<unknown[]>();
      for (const list of all) {
        const found = recent.get(keyOf(...list)) ?? list;
        expect(found.map((part) => parts.indexOf(part))).toEqual(
          list.map((part) => parts.indexOf(part)),
        );
        recent.set(keyOf(...list), list);
        expect(recent.get(keyOf(...list))).toBe(list);
      }
    }),
  );
});

test("among endless new keys, those in use are kept and only a few thousand others", () => {
  const recent = new Recent<number>();
  const positions = Array.from({ length: 20_000 }, (_, position) => position);
  recent.set(keyOf("weights"), -1);
  for (const position of positions) {
    recent.set(keyOf("offset", 768 * position), position);
    if (position % 1000 === 0) expect(recent.get(keyOf("weights"))).toBe(-1);
  }
  const kept = positions.filter((position) => recent.get(keyOf("offset", 768 * position)));
  expect(kept.length).toBeLessThanOrEqual(4096);
  expect(kept.length).toBeGreaterThanOrEqual(2000);
});
