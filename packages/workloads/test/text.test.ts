import { formatProblem } from "@kernelpick/problem-key";
import { coverage, mergeCases, readCalls, readWorkload } from "@kernelpick/workloads";
import fc from "fast-check";
import { expect, test } from "vitest";
import { file, keys, listed } from "./read.js";

test("alternatives are crossed, and each has the whole count", async () => {
  expect(listed(await readWorkload(["gemm:m=1|2,n=3,k=4,transA=N|T@5"]))).toEqual([
    "gemm:m=1,n=3,k=4 @5",
    "gemm:m=1,n=3,k=4,transA=T @5",
    "gemm:m=2,n=3,k=4 @5",
    "gemm:m=2,n=3,k=4,transA=T @5",
  ]);
});

test("a range's samples hold its ends, stay within it and share its count", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(100),
      fc.nat(1e6),
      fc.double({ min: 0, max: 1, noNaN: true }),
      async (min, span, draw) => {
        const { entries, ranges } = await readWorkload([`gemm:m=${min}..${min + span},n=2,k=2@90`]);
        const drawn = ranges[0].sample(() => draw);
        const sizes = [...entries.map(({ problem }) => problem), ...drawn].map(({ m }) =>
          Number(m),
        );
        expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([min, min + span]);
        expect(entries.reduce((sum, { count }) => sum + count, 0)).toBeCloseTo(90);
        expect(entries.every(({ sampled }) => sampled)).toBe(true);
      },
    ),
  );
});

test("two ranges are sampled in every octave and every quadrant", async () => {
  const { entries } = await readWorkload(["gemm:m=1..4095,n=1..4095,k=2"]);
  const sizes = entries.map(({ problem }) => [Number(problem.m), Number(problem.n)]);
  expect(new Set(sizes.map(([m]) => Math.floor(Math.log2(m)))).size).toBe(12);
  expect(new Set(sizes.map(([m, n]) => `${m < 64} ${n < 64}`)).size).toBe(4);
});

test("a draw that is no problem is dropped, but a bad end is an error", async () => {
  const { entries } = await readWorkload(["topk:n=1..100,k=1..100"]);
  expect(entries.length).toBeGreaterThan(4);
  await expect(readWorkload(["fft:n=0..8"])).rejects.toThrow("fft:n=0..8: n must be");
  await expect(readWorkload(["topk:n=8,k=1..9"])).rejects.toThrow("k=9");
  await expect(readWorkload(["fft:n=9..8"])).rejects.toThrow("the smaller first");
});

test("a problem that is also asked for by itself is no mere sample", async () => {
  const { entries } = await readWorkload(["fft:n=8..9", "fft:n=8"]);
  expect(entries.map(({ sampled }) => sampled)).toEqual([undefined, true]);
  expect(entries[0].sources).toEqual(["fft:n=8..9", "fft:n=8"]);
});

test("a file lists a problem on each line", async () => {
  const text = "# shapes\n\n  fft:n=8 @3 # common\nblur:width=3\nfft:n=8";
  expect(await keys(text)).toEqual(["fft:n=8 @4", "blur:width=3"]);
  await expect(keys("fft:n=8\nfft n=9\n")).rejects.toThrow("file:2: expected a problem");
});

test("calls keep their order and repeats", async () => {
  const calls = await readCalls([file("m,n,k\n1,1,1\n2,2,2\n1,1,1\n")]);
  expect(calls.map(({ problem, sources }) => `${sources} ${problem.m}`)).toEqual([
    "file:2 1",
    "file:3 2",
    "file:4 1",
  ]);
});

test("set changes the problems that have the field, and what ranges give later", async () => {
  const inputs = ["gemm:m=2,n=2,k=2,type=f32|bf16", "fft:n=4..4", "blur:width=3"];
  const workload = await readWorkload(inputs, { set: { type: "f16", transa: "T" } });
  expect(listed(workload).map((key) => key.replace(/ @(1\.0|0\.9).*/, ""))).toEqual([
    "gemm:m=2,n=2,k=2,type=f16,transA=T @2",
    "fft:n=4,type=f16",
    "blur:width=3",
  ]);
  expect(workload.ranges[0].sample(() => 0).map(formatProblem)).toEqual(["fft:n=4,type=f16"]);
  await expect(readWorkload(inputs, { set: { tpye: "f16" } })).rejects.toThrow('cannot set "tpye"');
  await expect(readWorkload(inputs, { set: { type: "f15" } })).rejects.toThrow('not "f15"');
});

test("symbols without a model are refused", async () => {
  await expect(readWorkload(["fft:n=8"], { dims: ["n=4"] })).rejects.toThrow("no input is a model");
});

test("cases merge, and coverage weighs calls and skipped work", async () => {
  const [entry] = (await readWorkload(["gemm:m=1,n=1,k=5@2"])).entries;
  const entries = ["a", "b"].map((name) => ({ ...entry, case: name }));
  const workload = {
    entries,
    ranges: [],
    skipped: [{ source: "node", reason: "other", flops: 10 }],
  };
  expect(mergeCases(workload).entries).toEqual([{ ...entry, count: 4 }]);
  expect(coverage(workload, () => true)).toEqual({ flops: 50, coveredFlops: 40, share: 0.8 });
  expect(coverage(workload, () => false).share).toBe(0);
});

test("a range's samples hold both aligned and unaligned sizes", async () => {
  const { entries } = await readWorkload(["gemm:m=1000..9000,n=1,k=1"]);
  const aligned = entries.filter(({ problem }) => Number(problem.m) % 64 === 0);
  expect(aligned.length).toBeGreaterThanOrEqual(entries.length / 3);
  expect(aligned.length).toBeLessThanOrEqual(entries.length - 4);
});
