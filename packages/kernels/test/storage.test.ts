import { decodeAs, encodeAs, roundTo } from "@kernelpick/kernels";
import { Float16Array, f16round } from "@petamoriken/float16";
import fc from "fast-check";
import { expect, test } from "vitest";

test("every f16 decodes as an independent library has it, and encodes back", () => {
  const bits = new Uint16Array(2 ** 16).map((_, index) => index);
  const values = Array.from(decodeAs("f16", bits));
  expect(values).toEqual([...new Float16Array(bits.buffer)]);
  const isNumber = (_: number, index: number) => !Number.isNaN(values[index]);
  expect((encodeAs("f16", values) as Uint16Array).filter(isNumber)).toEqual(bits.filter(isNumber));
});

test("rounding to f16 agrees with it too, on ties and at the edges", () => {
  const edges = [65519.9, 65520, 2 ** -25, 3 * 2 ** -25, 2049, 2051, -(2 ** -14), Number.NaN];
  const values = fc.oneof(
    fc.double(),
    fc.float({ min: -7e4, max: 7e4 }),
    fc.constantFrom(...edges),
  );
  fc.assert(
    fc.property(values, (value) => Object.is(roundTo("f16", value), f16round(value))),
    { numRuns: 5000 },
  );
});

test("bf16 keeps eight bits, with ties to even", () => {
  const values = [257, 259, -3.140625, Number.POSITIVE_INFINITY, Number.NaN];
  expect(Array.from(decodeAs("bf16", encodeAs("bf16", values)))).toEqual([
    256,
    260,
    ...values.slice(2),
  ]);
});
