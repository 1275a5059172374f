import { miopenGemmDistance, problemDistance } from "@kernelpick/kernel-cache-nearest";
import { gemm, parseProblem } from "@kernelpick/problem-key";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const shape = (m: number, n: number, k: number, rest = {}) => gemm({ m, n, k, ...rest });
const [cube, small] = [shape(1024, 1024, 1024), shape(64, 64, 64)];

describe("MIOpenGEMM's distance", () => {
  const withWorkspace = (workspace: number) => ({ ...small, workspace });

  test.each([
    [cube, shape(1024, 1024, 2048), 1.2],
    [cube, shape(2048, 1024, 1024), 2.4],
    [cube, shape(1023, 1024, 1024), 2.40338297],
    [shape(100, 200, 300), shape(363, 77, 1002), 9.35174464],
    [small, withWorkspace(100), -4.52079995e-5],
    [withWorkspace(100), small, 4.52079995e-5],
    [small, withWorkspace(20000), 0.599901918],
    [withWorkspace(20000), small, 0.600098082],
    [small, shape(64, 64, 64, { type: "f64" }), 0],
  ])("gives observed value %# to nine digits", (query, key, observed) => {
    expect(Number(miopenGemmDistance(query, key).toPrecision(9))).toBe(observed);
  });

  test("charges for transposes, devices and constraints as upstream does", () => {
    expect(miopenGemmDistance(small, { ...small, transB: "T" })).toBe(Number.MAX_VALUE);
    expect(miopenGemmDistance(small, { ...small, device: "gfx900" })).toBe(1e-6);
    expect(miopenGemmDistance(small, { ...small, constraints: "C_ICE1" })).toBe(1);
  });
});

describe("the default distance", () => {
  const size = fc.integer({ min: 0, max: 5000 });
  const problems = fc
    .record({
      m: size,
      n: size,
      k: size,
      type: fc.constantFrom("f16", "f32"),
      transA: fc.constantFrom("N", "T"),
      beta: fc.constantFrom(0, 1, -0.5),
      bias: fc.boolean(),
    })
    .map((fields) => gemm(fields));

  test("is a metric", () => {
    fc.assert(
      fc.property(problems, problems, problems, (x, y, z) => {
        expect(problemDistance(x, x)).toBe(0);
        expect(problemDistance(x, y) > 0).toBe(JSON.stringify(x) !== JSON.stringify(y));
        expect(problemDistance(x, y)).toBe(problemDistance(y, x));
        const detour = problemDistance(x, y) + problemDistance(y, z);
        expect(problemDistance(x, z)).toBeLessThanOrEqual(detour + 1e-9);
      }),
    );
  });

  test("prefers the same precision, and the same alignment, to a nearer size", () => {
    const half = shape(1024, 1024, 1024, { type: "f16" });
    expect(problemDistance(cube, shape(4096, 1024, 1024))).toBeLessThan(
      problemDistance(cube, half),
    );
    const odd = shape(1023, 1024, 1024);
    expect(problemDistance(cube, shape(1152, 1024, 1024))).toBeLessThan(problemDistance(cube, odd));
  });

  test.each([
    ["fft:n=1024", "fft:n=4096", 2],
    ["topk:n=1000,k=8", "topk:n=1000,k=8,largest=false", 2],
    ["blur:width=64,edge=wrap", "blur:edge=clamp,width=128", 3],
    ["blur:width=64", "blur:height=64", Infinity],
    ["blur:width=64", "sharpen:width=64", Infinity],
  ])("from %s to %s is %d", (from, to, expected) => {
    expect(problemDistance(parseProblem(from), parseProblem(to))).toBeCloseTo(expected, 12);
  });
});
