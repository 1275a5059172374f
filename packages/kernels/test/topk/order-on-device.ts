import { decodeAs, encodeAs } from "@kernelpick/kernels";
import { topk } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { choicesFor, pins, runTopk, smallestSieve } from "./run.js";

const formats = {
  f32: { Bits: Uint32Array, sign: 2 ** 31, infinity: 0x7f800000 },
  f16: { Bits: Uint16Array, sign: 2 ** 15, infinity: 0x7c00 },
  bf16: { Bits: Uint16Array, sign: 2 ** 15, infinity: 0x7f80 },
};

/** The order, straight from its definition: a stable sort of each line. */
function definition({ rows, n, k, inner, type, largest }, input) {
  const numbers = decodeAs(type, input);
  const ascending = (a, b) =>
    Number.isNaN(a) || Number.isNaN(b) ? Number.isNaN(a) - Number.isNaN(b) : (a > b) - (a < b);
  const [values, indices] = [[], []];
  for (let line = 0; line < rows * inner; line++) {
    const at = (index, length) =>
      (Math.floor(line / inner) * length + index) * inner + (line % inner);
    const order = Array.from({ length: n }, (_, index) => index).sort(
      (a, b) => (largest ? -1 : 1) * ascending(numbers[at(a, n)], numbers[at(b, n)]),
    );
    for (const [rank, index] of order.slice(0, k).entries()) {
      values[at(rank, k)] = input[at(index, n)];
      indices[at(rank, k)] = index;
    }
  }
  return { values, indices };
}

/** Any bits, with the edges of the format favoured: zeros, subnormals, infinities and NaNs. */
function bitsOf(type) {
  const { sign, infinity } = formats[type];
  const edge = fc.constantFrom(0, 1, infinity - 1, infinity, infinity + 1, sign - 1);
  const magnitude = fc.oneof(edge, fc.nat(sign - 1));
  return fc.tuple(fc.boolean(), magnitude).map(([negative, bits]) => bits + (negative ? sign : 0));
}

/** Ways to lay out a palette of values, from a hash of the position and the position itself. */
const layouts = [
  (hash) => hash,
  (_, at) => at,
  (_, at) => at >> 6,
  (hash, at) => (at >> 4) + (hash & 1),
];

function trials(type, longest, mostK) {
  const fields = fc.record({
    rows: fc.integer({ min: 1, max: 3 }),
    inner: fc.constantFrom(1, 1, 3),
    n: fc.oneof(fc.integer({ min: 1, max: longest }), fc.constantFrom(8, longest / 2, longest)),
    k: fc.integer({ min: 1, max: mostK }),
    largest: fc.boolean(),
  });
  const palette = fc.array(bitsOf(type), { minLength: 1, maxLength: 200, size: "max" });
  return fc.tuple(fields, palette, fc.constantFrom(...layouts)).map(([sizes, bits, layout]) => {
    const problem = topk({ ...sizes, type, k: Math.min(sizes.k, sizes.n) });
    const input = new formats[type].Bits(problem.rows * problem.n * problem.inner).map(
      (_, at) => bits[layout(Math.imul(at * at + at, 0x9e3779b9) >>> 16, at) % bits.length],
    );
    return { problem, input };
  });
}

/** The type, longest line and greatest k with which each algorithm is tried. */
const ranges = {
  gpu: [
    ["insertion", "f16", 40, 4],
    ["knockout", "bf16", 64, 4],
    ["sieve", "f32", 4000, 120],
    ["radix", "f32", 4000, 4000],
    ["pages", "f32", 1200, 700],
  ],
  cpu: ["heap", "quickselect"].flatMap((algorithm) =>
    Object.keys(formats).map((type) => [algorithm, type, 1000, 100]),
  ),
};

/** Compares each algorithm with the definition of the order. */
export function testTopkOrder(device) {
  const { language, subgroupMin } = device.info;

  for (const [algorithm, type, longest, mostK] of ranges[language === "wat" ? "cpu" : "gpu"]) {
    const applies = algorithm !== "knockout" || subgroupMin > 0;
    test.runIf(applies)(`${algorithm} is a stable sort of any ${type} bits`, async () => {
      const law = async ({ problem, input }) => {
        const choices = choicesFor(problem, device.info).filter(
          ({ variant, parameters }) =>
            variant.endsWith(algorithm) &&
            (algorithm !== "sieve" || pins(smallestSieve, parameters)),
        );
        fc.pre(choices.length > 0);
        const result = await runTopk(
          device,
          choices.at(-1 - (problem.k % 2)) ?? choices[0],
          problem,
          input,
        );
        expect(result).toEqual(definition(problem, input));
      };
      await fc.assert(fc.asyncProperty(trials(type, longest, mostK), law), { numRuns: 25 });
    });
  }

  test.each([
    [[1, Number.NaN, 5, 5], 3, true, [1, 2, 3]],
    [[1, Number.NaN, 5, 5], 4, false, [0, 2, 3, 1]],
    [[Number.NaN, Number.NaN, Number.NaN, Number.NaN], 2, true, [0, 1]],
    [[-0, 0, -1, -0], 3, true, [0, 1, 3]],
    [[3, 2, 1, 0], 0, true, []],
  ])("of %o, k=%i and largest=%s gives %j", async (line, k, largest, indices) => {
    const problem = topk({ n: 4, k, largest });
    const [choice] = choicesFor(problem, device.info);
    const input = new Uint32Array(encodeAs("f32", line).buffer);
    expect((await runTopk(device, choice, problem, input)).indices).toEqual(indices);
  });
}
