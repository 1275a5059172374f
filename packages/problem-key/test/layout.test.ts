import { formatProblem, gemm, parseProblem, withFields } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gemms, problems } from "./arbitraries.js";

test("a row-major problem multiplies the same elements as its canonical form", () => {
  const size = fc.integer({ min: 1, max: 4 });
  const transpose = fc.constantFrom("N", "T");
  const fields = fc.record({ m: size, n: size, k: size, transA: transpose, transB: transpose });
  const products = ({ m, n, k }, describe) =>
    Array.from({ length: m * n * k }, (_, at) =>
      describe(at % m, Math.floor(at / m) % n, Math.floor(at / m / n)),
    ).sort();
  const offset = (swapped, fast, slow, leading) =>
    swapped ? slow + fast * leading : fast + slow * leading;
  fc.assert(
    fc.property(fields, (row) => {
      const column = gemm({ ...row, order: "row", lda: 5, ldb: 6, ldc: 7 });
      const asRows = products(row, (i, j, l) =>
        [
          i * 7 + j,
          offset(row.transA === "T", l, i, 5),
          offset(row.transB === "T", j, l, 6),
        ].join(),
      );
      const asColumns = products(column, (i, j, l) =>
        [
          i + j * column.ldc,
          offset(column.transB === "T", l, j, column.ldb),
          offset(column.transA === "T", i, l, column.lda),
        ].join(),
      );
      expect(asColumns).toEqual(asRows);
    }),
  );
});

test("no accepted batch writes an element twice", () => {
  const small = fc.integer({ min: 1, max: 4 });
  let accepted = 0;
  fc.assert(
    fc.property(small, small, small, fc.nat(16), fc.nat(16), (m, n, batch, ldc, strideC) => {
      let problem: ReturnType<typeof gemm>;
      try {
        problem = gemm({ m, n, k: 1, batch, ldc, strideC });
      } catch {
        return;
      }
      accepted++;
      const cells = Array.from(
        { length: m * n * batch },
        (_, at) =>
          (at % m) +
          (Math.floor(at / m) % n) * problem.ldc +
          Math.floor(at / m / n) * problem.strideC,
      );
      expect(new Set(cells).size).toBe(cells.length);
    }),
    { numRuns: 1000 },
  );
  expect(accepted).toBeGreaterThan(300);
});

test("changing nothing changes nothing", () => {
  fc.assert(
    fc.property(problems, (problem) => {
      expect(withFields(problem, {})).toEqual(problem);
    }),
    { numRuns: 1000 },
  );
});

test("any GEMM takes any new sizes", () => {
  const sizes = fc.record({ m: fc.nat(9), n: fc.nat(9), k: fc.nat(9), batch: fc.nat(9) });
  fc.assert(
    fc.property(gemms(), sizes, (problem, changes) => {
      expect(withFields(problem, changes)).toMatchObject(changes);
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ["gemm:m=8,n=4,k=2,batch=2", { m: 16 }, "gemm:m=16,n=4,k=2,batch=2"],
  ["gemm:m=8,n=4,k=2,lda=10", { m: 16 }, "gemm:m=16,n=4,k=2,lda=18"],
  ["gemm:m=8,n=4,k=2,batch=2", { lda: 12 }, "gemm:m=8,n=4,k=2,batch=2,lda=12"],
  ["gemm:m=8,n=4,k=2", { transa: "T" }, "gemm:m=8,n=4,k=2,transA=T"],
  [
    "gemm:m=8,n=4,k=2,batch=2,strideA=0,strideC=40",
    { n: 5 },
    "gemm:m=8,n=5,k=2,batch=2,strideA=0,strideC=48",
  ],
  [
    "gemm:m=8,n=4,k=2,batch=3,ldc=24,strideC=8",
    { m: 9 },
    "gemm:m=9,n=4,k=2,batch=3,ldc=27,strideC=9",
  ],
  ["gemm:m=8,n=4,k=2,type=bf16", { type: "f16" }, "gemm:m=8,n=4,k=2,type=f16"],
  [
    "gemm:m=8,n=4,k=2,typeA=q4",
    { type: "f16" },
    "gemm:m=8,n=4,k=2,type=f16,typeA=q4,transA=T,blockSize=32",
  ],
  ["gemm:m=8,n=4,k=2,typeA=q4", { typeA: "f32" }, "gemm:m=8,n=4,k=2,transA=T"],
  ["gemm:m=8,n=4,k=2,transB=T", { order: "row" }, "gemm:m=4,n=8,k=2,transA=T"],
  ["fft:n=8,kind=c2r", { kind: "r2c" }, "fft:n=8,kind=r2c"],
  ["blur:width=3", { width: 5 }, "blur:width=5"],
])("%s with %o is %s", (text, changes, key) => {
  expect(formatProblem(withFields(parseProblem(text), changes))).toBe(key);
});
