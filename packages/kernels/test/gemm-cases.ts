import { gemmFamily, seededRandom } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { gates, gemm, isGated } from "@kernelpick/problem-key";
import fc from "fast-check";

const transpose = fc.constantFrom("N", "T");
const padding = fc.constantFrom(0, 0, 1, 3, 4);

/** Ragged and aligned extents alike. */
const extent = (most) =>
  fc.oneof(
    fc.integer({ min: 1, max: most }),
    fc.integer({ min: 1, max: Math.ceil(most / 4) }).map((quads) => 4 * quads),
  );

const epilogue = {
  alpha: fc.constantFrom(1, 1, -0.5, 0.3),
  beta: fc.constantFrom(0, 0, 1, -2),
  bias: fc.boolean(),
  activation: fc.constantFrom(
    "none",
    "none",
    "relu",
    "gelu",
    "geluTanh",
    "silu",
    ...Object.keys(gates),
  ),
};

/** A gated pair takes an even m, and does not add to C. */
export const valid = (fields) =>
  isGated(fields.activation) ? { ...fields, m: fields.m + (fields.m % 2), beta: 0 } : fields;

/** Problems of every layout: padded, and in batches that are apart, shared or overlapping. */
export function denseProblems(types, most) {
  const inputStride = fc.constantFrom("tight", "padded", "shared", "overlapping");
  return fc
    .record({
      fields: fc
        .record({
          ...{ m: extent(most.m), n: extent(most.n), k: extent(most.k) },
          ...{ transA: transpose, transB: transpose, batch: fc.constantFrom(1, 1, 2, 3) },
          ...epilogue,
        })
        .map(valid),
      types: fc.constantFrom(...types),
      paddings: fc.tuple(padding, padding, padding),
      strides: fc.tuple(inputStride, inputStride, fc.constantFrom("tight", "padded")),
    })
    .map(({ fields, types, paddings, strides }) => {
      const tight = gemm(fields);
      const [lda, ldb, ldc] = [tight.lda, tight.ldb, tight.ldc].map((ld, i) => ld + paddings[i]);
      const padded = gemm({ ...fields, lda, ldb, ldc });
      const [strideA, strideB, strideC] = [padded.strideA, padded.strideB, padded.strideC].map(
        (stride, i) =>
          ({ tight: stride, padded: stride + 5, shared: 0, overlapping: 4 })[strides[i]],
      );
      return gemm({ ...fields, ...types, lda, ldb, ldc, strideA, strideB, strideC });
    });
}

export function quantisedProblems(most) {
  return fc
    .record({
      ...{ m: extent(most.m), n: extent(most.n), k: extent(most.k), transB: transpose },
      type: fc.constantFrom("f32", "f16"),
      blockSize: fc.constantFrom(16, 32, 128),
      zeroPoints: fc.boolean(),
      ...epilogue,
    })
    .map((fields) => gemm({ ...valid(fields), typeA: "q4" }));
}

/** A kernel drawn from a variant's space for the problem. */
export function drawKernel(name, problem, device, seed) {
  const variant = gemmFamily.variants.find((candidate) => candidate.name === name);
  const space = variant.space(problem, device);
  fc.pre(space !== undefined);
  const parameters = buildSpace(space).sample(seededRandom(seed));
  fc.pre(holds(variant.predicate(parameters), { ...problem, device }));
  return { variant: name, parameters };
}

/** The edges of BLAS, which every default kernel must get right. */
export const edgeProblems = [
  { m: 17, n: 19, k: 5 },
  { m: 1, n: 1, k: 1 },
  { m: 0, n: 3, k: 5 },
  { m: 3, n: 0, k: 5 },
  { m: 5, n: 3, k: 0 },
  { m: 5, n: 3, k: 0, beta: 2 },
  { m: 5, n: 3, k: 7, batch: 0 },
  { m: 5, n: 3, k: 7, alpha: 0, beta: -1 },
  { m: 2, n: 2, k: 2, batch: 70000 },
  { m: 3, n: 5, k: 6, batch: 4, ldc: 12, strideC: 3 },
  { m: 6, n: 2, k: 100001 },
  { m: 2, n: 1, k: 1, activation: "geglu" },
  { m: 38, n: 3, k: 70, batch: 2, bias: true, activation: "geglu" },
].map((fields) => gemm(fields));
