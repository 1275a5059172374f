import { builtInSchemas } from "@kernelpick/problem-key";
import { coverage } from "@kernelpick/workloads";
import { expect, test } from "vitest";
import { keys, read } from "./read.js";

async function keyed(content: string, options = {}) {
  const { entries, schemas } = await read(content, { ...options, schemas: builtInSchemas });
  return entries.map(({ problem }) => schemas.format(problem));
}

test("a later built-in name has its schema only with the registry", async () => {
  expect(await keys("softmax:rows=1,n=8,type=half")).toEqual(["softmax:n=8,rows=1,type=half"]);
  expect(await keyed("softmax : rows = 1, n=8|9, type=half")).toEqual([
    "softmax:n=8,type=f16",
    "softmax:n=9,type=f16",
  ]);
  await expect(keyed("softmax:row=2,n=8")).rejects.toThrow('file:1: softmax has no field "row"');
});

test("a table's columns are the fields of each row's operation, and a stray one is named", async () => {
  const warnings: string[] = [];
  const table = "op,Rows,n,dtype,LOG,logg\nsoftmax,4,8,bf16,yes,1\nsoftmax,5,8,,,1\n";
  expect(await keyed(table, { warn: (text) => warnings.push(text) })).toEqual([
    "softmax:rows=4,n=8,type=bf16,log=true",
    "softmax:rows=5,n=8",
  ]);
  expect(warnings).toEqual(['file:1: not using the columns "logg"']);
});

test("beside m, n and k, a built-in name is still a product's label", async () => {
  expect(await keyed("op,m,n,k\nattention,2,3,4\nsoftmax,,8,\n")).toEqual([
    "gemm:m=2,n=3,k=4",
    "softmax:n=8",
  ]);
});

test("changes and flops follow the schema", async () => {
  expect(await keyed("softmax:n=8", { set: { Type: "half" } })).toEqual(["softmax:n=8,type=f16"]);
  const workload = await read("softmax:n=8@2", { schemas: builtInSchemas });
  expect(coverage(workload, () => true, builtInSchemas).flops).toBe(80);
});
