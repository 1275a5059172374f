import {
  elementBytes,
  formatProblem,
  makeProblem,
  ProblemError,
  parseProblem,
  problemFlops,
} from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { problems } from "./arbitraries.js";

test("a problem comes back from its text, and from its own fields", () => {
  fc.assert(
    fc.property(problems, (problem) => {
      expect(parseProblem(formatProblem(problem))).toEqual(problem);
      expect(makeProblem(problem.op, problem)).toEqual(problem);
    }),
    { numRuns: 1000 },
  );
});

test.each([
  "gemm:m=1024,n=64,k=512,type=f16,transA=T,batch=8",
  "gemm:m=0,n=3,k=0",
  "gemm:m=8,n=4,k=2,batch=3,ldc=24,strideC=8",
  "gemm:m=1000000000,n=1000000000,k=1000000000,batch=2",
  "fft:n=1000,batch=64,kind=r2c",
  "fft:n=64,rows=32,direction=inverse",
  "topk:rows=4,n=50257,k=50",
  "topk:n=9,k=9,inner=7,largest=false",
])("%s is its own key", (text) => {
  expect(formatProblem(parseProblem(text))).toBe(text);
});

test.each([
  [" GEMM : K = 4, M=2, N=3.0, Type=Half, transa=t, ", "gemm:m=2,n=3,k=4,type=f16,transA=T"],
  ["gemm:m=2,n=3,k=4,lda=2,beta=-0,alpha=1.0,typeA=f32", "gemm:m=2,n=3,k=4"],
  ["gemm:m=2,n=3,k=4,transA=C", "gemm:m=2,n=3,k=4,transA=T"],
  ["gemm:m=2,n=3,k=4,type=c32,transA=C", "gemm:m=2,n=3,k=4,type=c32,transA=C"],
  ["gemm:m=2,n=3,k=4,strideA=0,strideC=0", "gemm:m=2,n=3,k=4"],
  ["gemm:m=2,n=3,k=4,type=tf32,typeC=f32", "gemm:m=2,n=3,k=4,type=tf32"],
  ["gemm:m=64,n=1,k=1,transA=T,batch=8,lda=1,ldb=1,ldc=1", "gemm:m=64,n=1,k=1,transA=T,batch=8"],
  ["gemm:m=64,n=1,k=8,ldb=4096", "gemm:m=64,n=1,k=8"],
  ["gemm:m=2,n=3,k=4,order=row,transB=T,lda=9", "gemm:m=3,n=2,k=4,transA=T,ldb=9"],
  [
    "gemm:m=2,n=3,k=64,order=row,type=f16,typeB=q4",
    "gemm:m=3,n=2,k=64,type=f16,typeA=q4,transA=T,blockSize=32",
  ],
  ["fft:n=8,kind=c2r,direction=inverse", "fft:n=8,kind=c2r"],
  ["blur:width=3,edge=clamp", "blur:edge=clamp,width=3"],
])("%s is %s", (text, key) => {
  expect(formatProblem(parseProblem(text))).toBe(key);
});

test.each([
  ["gemm", /expected a problem such as/],
  ["gemm:m=1,n=1", /needs a value for k/],
  ["gemm:m=-1,n=1,k=1", /m must be a whole number of at least 0, not "-1"/],
  ["gemm:m=1.5,n=1,k=1", /"1.5"/],
  ["gemm:m=0x10,n=1,k=1", /"0x10"/],
  ["gemm:m=9007199254740993,n=1,k=1", /below 2\^53/],
  ["gemm:m=1,024,n=1,k=1", /none in numbers, not "024"/],
  ["gemm:m=1,M=2,n=1,k=1", /m is given twice/],
  ["gemm:m=1,n=1,k=1,tranA=T", /no field "tranA"; its fields are m, n, k/],
  ["gemm:m=1,n=1,k=1,type=f31", /type must be one of f16, .* not "f31"/],
  ["gemm:m=8,n=2,k=2,lda=7", /lda=7 is less than the 8/],
  ["gemm:m=2,n=2,k=8,order=row,lda=7", /lda=7 is less than the 8/],
  ["gemm:m=8,n=2,k=2,batch=2,strideC=15", /overlap; use at least 16/],
  ["gemm:m=8,n=2,k=2,type=q4", /typeA=q4/],
  ["gemm:m=8,n=2,k=2,typeA=q4,transA=N", /must be T/],
  ["gemm:m=8,n=2,k=2,typeA=q4,blockSize=24", /power of two/],
  ["gemm:m=8,n=2,k=2,zeroPoints=true", /need q4 or q8/],
  ["gemm:m=8,n=2,k=2,type=bf16,scales=row", /bf16 takes no scales=row/],
  ["gemm:m=8,n=2,k=2,typeA=q8,scales=block", /q8 takes no scales=block/],
  ["fft:n=0", /n must be a whole number of at least 1, not "0"/],
  ["fft:n=8,kind=r2c,direction=inverse", /always forward/],
  ["topk:n=10,k=11", /k=11 .* n=10/],
  ["blur:device=1", /"device" cannot name a field/],
  ["blur:__proto__=1", /cannot name a field/],
])("%s is refused", (text, message) => {
  expect(() => parseProblem(text)).toThrow(message);
  expect(() => parseProblem(text)).toThrow(ProblemError);
});

test("flops and bytes follow the customary counts", () => {
  const texts = ["gemm:m=2,n=3,k=4,batch=5", "gemm:m=2,n=3,k=4,type=c32", "fft:n=8", "blur:a=1"];
  expect(texts.map((text) => problemFlops(parseProblem(text)))).toEqual([240, 192, 120, undefined]);
  expect([elementBytes("tf32"), elementBytes("c32"), elementBytes("q4")]).toEqual([4, 8, 0.5]);
});
