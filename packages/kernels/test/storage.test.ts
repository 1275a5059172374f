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

test("f8 is e4m3: each number encodes back, ties go to even, and it saturates", () => {
  const bits = new Uint8Array(256).map((_, index) => index);
  const values = Array.from(decodeAs("f8", bits));
  const sizeOf = (index: number) =>
    index < 8 ? index * 2 ** -9 : (1 + (index % 8) / 8) * 2 ** ((index >> 3) - 7);
  const sizes = [...Array.from({ length: 127 }, (_, index) => sizeOf(index)), Number.NaN];
  expect(values).toEqual([...sizes, ...sizes.map((size) => -size)]);
  expect(encodeAs("f8", values)).toEqual(bits.with(255, 127));
  const rounded = [17, 19, 2 ** -10, 3 * 2 ** -10, 15.6, 465, -Infinity];
  expect(rounded.map((of) => roundTo("f8", of))).toEqual([16, 20, 0, 2 ** -8, 16, 448, -448]);
});
