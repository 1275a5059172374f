import { attention, attentionSchema, builtInSchemas, makeProblem } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";

const { format, change, flops } = attentionSchema;
const small = { batch: 2, heads: 4, kvHeads: 2, queries: 3, keys: 5, headSize: 8 };

const problems = fc
  .record({
    batch: fc.nat(3),
    kvHeads: fc.integer({ min: 1, max: 3 }),
    group: fc.integer({ min: 1, max: 3 }),
    queries: fc.nat(9),
    keys: fc.nat(9),
    headSize: fc.integer({ min: 1, max: 9 }),
    causal: fc.boolean(),
    window: fc.nat(12),
    mask: fc.constantFrom("none", "additive", "boolean"),
    layout: fc.constantFrom("heads", "tokens", "packed"),
    kvLayout: fc.constantFrom(undefined, "heads", "tokens"),
    capacity: fc.constantFrom(undefined, 16),
  })
  .map(({ group, ...fields }) => attention({ ...fields, heads: fields.kvHeads * group }));

test("the documented example is its own key, under the registry alone", () => {
  const text =
    "attention:batch=8,heads=32,kvHeads=8,queries=1,keys=2048,headSize=128,causal=true,type=bf16";
  expect(builtInSchemas.format(builtInSchemas.parse(text))).toBe(text);
  expect(makeProblem("attention", { n: 4 })).toEqual({ op: "attention", n: 4 });
});

test("each layout gives its strides", () => {
  expect(attention({ ...small, capacity: 7 })).toMatchObject({
    ...{ qTokenStride: 8, qHeadStride: 24, qBatchStride: 96 },
    ...{ vTokenStride: 8, vHeadStride: 56, vBatchStride: 112 },
  });
  expect(attention({ ...small, layout: "tokens" })).toMatchObject({
    ...{ oTokenStride: 32, oHeadStride: 8, oBatchStride: 96 },
    ...{ kTokenStride: 16, kHeadStride: 8, kBatchStride: 80 },
  });
  expect(attention({ ...small, layout: "packed" })).toMatchObject({
    ...{ qTokenStride: 64, kTokenStride: 64, vTokenStride: 64, oTokenStride: 32 },
    ...{ qOffset: 0, kOffset: 32, vOffset: 48, vBatchStride: 320 },
  });
});

test("a problem given by its strides alone has the same key", () => {
  fc.assert(
    fc.property(problems, (problem) => {
      const byStrides = { ...problem, layout: undefined, kvLayout: undefined, capacity: undefined };
      expect(format(attention(byStrides))).toBe(format(problem));
      expect(builtInSchemas.parse(format(problem))).toEqual(problem);
    }),
    { numRuns: 400 },
  );
});

test("flops count the pairs that a query sees", () => {
  fc.assert(
    fc.property(problems, (problem) => {
      const { batch, heads, queries, keys, headSize, causal, window } = problem;
      let pairs = 0;
      for (let position = keys - queries; position < keys; position++) {
        for (let key = 0; key < keys; key++) {
          const isNear = window === 0 || Math.abs(position - key) < window;
          if (isNear && !(causal && key > position)) pairs++;
        }
      }
      expect(flops(problem)).toBe(4 * headSize * batch * heads * pairs);
    }),
  );
});

test("the usual scale is the default, however it was rounded", () => {
  const root = Math.fround(8 ** -0.25);
  expect(attention({ ...small, scale: root * root })).toEqual(attention(small));
  expect(attention({ ...small, scale: 0.35 }).scale).toBe(0.35);
});

test("a longer cache keeps its layout, and outgrows its capacity and its mask", () => {
  const padded = { mask: "boolean", maskQueryStride: 0, maskBatchStride: 5 };
  const problem = attention({
    ...small,
    ...padded,
    layout: "tokens",
    kvLayout: "heads",
    capacity: 7,
  });
  expect(change(problem, { keys: 6 })).toMatchObject({ kHeadStride: 56, maskBatchStride: 6 });
  expect(change(problem, { keys: 9 })).toMatchObject({
    ...{ layout: "tokens", kHeadStride: 72 },
    ...{ maskQueryStride: 0, maskBatchStride: 9 },
  });
});

test.each([
  [{ kvHeads: 3 }, "kvHeads=3 must divide heads=4"],
  [{ capacity: 4 }, "capacity=4 is less than the 5 keys"],
  [{ oHeadStride: 16 }, "oHeadStride=16 makes rows overlap; use at least 24"],
  [{ mask: "additive", maskQueryStride: 4 }, "maskQueryStride=4 makes rows overlap"],
  [{ mask: "boolean", maskType: "f32" }, "maskType must be u8 or i32, not f32"],
  [{ scale: -1 }, "scale must not be negative"],
  [{ type: "f64" }, "type must be one of f32, f16, bf16"],
])("%o is refused", (fields, message) => {
  expect(() => attention({ ...small, ...fields })).toThrow(message);
});
