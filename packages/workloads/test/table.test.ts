import { expect, test } from "vitest";
import { keys, read } from "./read.js";

const expected = ["gemm:m=1024,n=64,k=512,transA=T @3", "gemm:m=8,n=4,k=2"];

test.each([
  ["plain", "m,n,k,transA,count\n1024,64,512,T,3\n8,4,2,N,1\n"],
  ["other order and case", "Calls,K,Trans A,N,M\n3,512,t,64,1024\n1,2,n,4,8"],
  [
    "semicolons, a mark and CRLF",
    "\ufeffsep=;\r\nm;n;k;transA;count\r\n1.024;64;512;T;3,0\r\n8;4;2;N;1\r\n",
  ],
  ["tabs with empty cells", '\tm\tn\tk\ttransA\tcount\n\t1,024\t64\t512\tT\t3\n\t8\t4\t"2"\t\t1\n'],
  ["carriage returns", "m,n,k,a_t,count\r1024,64,512,TRUE,3\r8,4,2,FALSE,1\r"],
  [
    "quotes and spaces",
    '"m", "n", "k", "transA" ,"count"\n"1,024", 64 , "512" , T, 3\n8.0,4,2,N,\n',
  ],
  [
    "a title and blank rows",
    "Sizes m n k of our model,,\n,,\nm,n,k,transA,count\n\n1024,64,512,T,3\n,,,,\n8,4,2\n",
  ],
  [
    "extra columns",
    'op,m,n,k,transA,count,note\nqkv,1024,64,512,T,3,"a, b\nc"\nout,8,4,2,N,1,5" disk\n',
  ],
  ["a column named #", "#,m,n,k,transA,count\n1,1024,64,512,T,3\n2,8,4,2,N,1\n"],
  ["a header in a comment", "# m n k transA count\n1.024e+03 64 512 1 3\n  8  4   2 0 1\n"],
  [
    "Markdown",
    "| m | n | k | transA | count |\n|--:|---|---|---|---|\n| 1 024 | 64 | 512 | T | 3 |\n| 8 | 4 | 2 | N | 1 |\n",
  ],
  ["a fence", "```csv\nm,n,k,transA,count\n1024,64,512,T,3\n8,4,2,N,1\n```\n"],
  [
    "joined tables",
    "m,n,k,transA\n1024,64,512,T\n# more\nk,n,m,transA,count\n512,64,1024,T,2\n2,4,8,N,1\n",
  ],
  [
    "a total and a footnote",
    "name,m,n,k,transA,count\na,1024,64,512,T,3\nb,8,4,2,N,1\nTotal,1032,68,514,,4\nAs of 2026\n",
  ],
  ["problems as text", 'problem,count\n"gemm:m=1024,n=64,k=512,transA=T",3\n"gemm:m=8,n=4,k=2",\n'],
])("a table with %s", async (_, text) => {
  expect(await keys(text)).toEqual(expected);
});

test("a table can mix operations, and hold alternatives", async () => {
  expect(await keys("op,m,n,k,kind\ngemm,1,2,3|4,\nfft,,100,,r2c\ntopk,,9,3,\n")).toEqual([
    "gemm:m=1,n=2,k=3",
    "gemm:m=1,n=2,k=4",
    "fft:n=100,kind=r2c",
    "topk:n=9,k=3",
  ]);
  expect(await keys("op,width,count\nblur,3,2\n")).toEqual(["blur:width=3 @2"]);
});

test("what is passed over is warned of", async () => {
  const warnings: string[] = [];
  await read("m,n,k,tranA\n1,2,3,T\nThe end\n", { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual([
    'file:1: not using the columns "tranA"',
    'file:3: passed over the row "The end"',
  ]);
});

test.each([
  [
    'Title\nm,n,k,note\n1,2,3,"a\nb"\n\n1,x,3\n',
    'file:6: n must be a whole number of at least 0, not "x"',
  ],
  ["m,n,k\n1,,3\n", "file:2: gemm needs a value for n"],
  ["m,n,k\n1,024,2,3\n", "file:2: the row has 4 cells and the header 3"],
  ["m;n;k\n2.000;2;3\n", 'file:2: m is "2.000", which may be 2000 or 2'],
  ["m,n,k,count\n1,2,3,-1\n", 'file:2: a count must be a number from 0 to 2^53, not "-1"'],
  ["m,n,k,M\n1,2,3,4\n", 'file:1: the columns "m" and "M" both give m'],
  ['m,n,k\n1,2,3\n"1,2,3\n4,5,6\n', "file:3: a quotation mark in this row is not closed"],
  ["m,n,k\n", "a header but no rows"],
  ["1,2,3\n", "whose header names m, n and k"],
  ["", "holds no workload"],
])("%j is refused", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
