import { fft, gemm, makeProblem, topk } from "@kernelpick/problem-key";
import fc from "fast-check";

const padding = fc.constantFrom(0, 0, 1, 8);

export const gemms = (size = fc.oneof(fc.nat(3), fc.nat(5000))) =>
  fc
    .tuple(
      fc.record({
        m: size,
        n: size,
        k: size,
        batch: fc.nat(4),
        type: fc.constantFrom("f32", "f16", "tf32", "c32"),
        typeC: fc.constantFrom(undefined, "f32"),
        transA: fc.constantFrom("N", "T", "C"),
        transB: fc.constantFrom("N", "T"),
        alpha: fc.double({ noNaN: true, noDefaultInfinity: true }),
        beta: fc.constantFrom(0, -0, 1, 0.5),
        bias: fc.boolean(),
        activation: fc.constantFrom("none", "relu", "gelu"),
      }),
      fc.tuple(padding, padding, padding, padding),
      fc.constantFrom(undefined, 0, 3),
    )
    .map(([fields, [a, b, c, gap], strideA]) => {
      const { lda, ldb, ldc, n } = gemm(fields);
      const strideC = (ldc + c) * n + gap;
      return gemm({ ...fields, lda: lda + a, ldb: ldb + b, ldc: ldc + c, strideA, strideC });
    });

const length = fc.integer({ min: 1, max: 5000 });

export const problems = fc.oneof(
  gemms(),
  fc.record({ n: length, rows: length, kind: fc.constantFrom("c2c", "r2c", "c2r") }).map(fft),
  fc.record({ n: length, direction: fc.constantFrom("forward", "inverse") }).map(fft),
  fc.record({ n: length, k: fc.nat(1), inner: length, largest: fc.boolean() }).map(topk),
  fc
    .dictionary(
      fc.constantFrom("width", "Mode", "a_1", "constructor"),
      fc.oneof(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.boolean(),
        fc.constantFrom("same", "12", "true"),
      ),
    )
    .map((fields) => makeProblem("blur", fields)),
);
