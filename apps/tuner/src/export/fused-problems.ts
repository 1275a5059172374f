// Samples of the problems that `enable(model)` and `quantize` make, as the package's Python states them.
import { elementwiseSchema, gemm, normSchema, type Problem } from "@kernelpick/problem-key";

const tokenCounts = [1, 8, 16, 32, 64, 128, 256, 1024, 4096];
// biome-ignore format: a table
const weights = [[1024, 4096], [4096, 4096], [14336, 4096], [4096, 14336]];
const rowLengths = [128, 1024, 4096, 8192];
const normalised = "add(mul(sub(a;b);mul(rsqrt(add(c;1e-05));d));e)";

export function quantisedProblems(type: string, bias: boolean): Problem[] {
  return weights.flatMap(([m, k]) =>
    tokenCounts.map((n) => gemm({ m, n, k, type, typeA: "q4", blockSize: 128, bias })),
  );
}

export function normProblems(type: string): Problem[] {
  return [{ kind: "rms" }, { kind: "layer", bias: true, residual: true }].flatMap((form) =>
    rowLengths.map((n) => normSchema.make({ rows: 64, n, type, scale: true, ...form })),
  );
}

/** Gates, a GELU and the rotary embedding. */
export function transformerProblems(type: string): Problem[] {
  const rows = [1, 4096];
  const [heads, angles] = [
    [1, 64, 128, 1024, 8192],
    [1, 64, 0, 128, 0],
  ];
  return [
    ...["silu", "gelu", "geluTanh"].map((activation) =>
      pointwise(`mul(${activation}(a);b)`, type, [4096, 64], { a: rows, b: rows }),
    ),
    pointwise("geluTanh(a)", type, [4096], { a: [1] }),
    pointwise(
      "add(mul(a;c);mul(mul(b;d);sub(e;1)))",
      type,
      [64, 2, 8, 8, 2],
      { a: heads, b: heads.with(1, -64), c: angles, d: angles, e: [0, 2] },
      { bOffset: 64, eType: "index" },
    ),
  ];
}

/** With channels first, with channels last, and for images that are no whole vectors. */
export function batchNormProblems(type: string): Problem[] {
  const formulas = [normalised, `relu(${normalised})`, `relu(add(${normalised};f))`];
  return formulas.flatMap((formula) =>
    [
      { inner: 64, each: [0, 1] },
      { inner: 64, each: [1] },
      { inner: 49, each: [0, 1] },
    ].map(({ inner, each }) => {
      const whole = [1, inner, 64 * inner];
      const views = { a: whole, b: each, c: each, d: each, e: each, f: whole };
      return pointwise(formula, type, [inner, 64, 2], views);
    }),
  );
}

function pointwise(
  formula: string,
  type: string,
  extents: readonly number[],
  views: Readonly<Record<string, readonly number[]>>,
  more: Readonly<Record<string, string | number>> = {},
): Problem {
  const byAxis = Object.entries({ n: extents, ...views }).flatMap(([name, values]) =>
    values.map((value, axis) => [`${name}${axis}`, value]),
  );
  const types = [...Object.keys(views), "y"].map((name) => [`${name}Type`, type]);
  const fields = Object.fromEntries([...byAxis, ...types]);
  return elementwiseSchema.make({ formula, rank: extents.length, ...fields, ...more });
}
