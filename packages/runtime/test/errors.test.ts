import { rangeOf } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { createRuntime } from "@kernelpick/runtime";
import { defaultSelector } from "@kernelpick/runtime/defaults";
import { expect, test } from "vitest";

const device = await openWasmDevice();
const runtime = createRuntime(device);
const buffer = await device.allocate(40);
const good = { m: 2, n: 3, k: 4, a: new Float32Array(8), b: new Float32Array(12) };

test.for([
  [{ b: buffer }, "operand b is too small: 12 elements of f32 take 48 bytes, and it has 40"],
  [{ a: { data: buffer, offset: 3 } }, "operand a is too small: 8 elements of f32 from offset 3"],
  [{ lda: 5 }, "operand a is too small: 9 elements"],
  [{ bias: new Float32Array(2) }, "operand bias is too small: 3 elements"],
  [
    { a: new Float64Array(8) },
    "operand a is of type f32, so it takes Float32Array, not Float64Array",
  ],
  [{ c: new Int32Array(6) }, "operand c is of type f32"],
  [{ a: [1, 2, 3, 4, 5, 6, 7, 8] }, "operand a is neither a typed array nor a buffer"],
  [{ a: null }, "operand a is neither"],
  [{ a: rangeOf(buffer, 4) }, "operand a is neither"],
  [{ b: undefined }, "operand b is missing"],
  [{ beta: 1 }, "operand c is missing, and is read since beta is not 0"],
  [{ a: { data: buffer, offset: 0.5 } }, "operand a needs a whole offset of at least 0, not 0.5"],
  [{ a: { data: buffer, offset: -1 } }, "operand a needs a whole offset"],
  [{ a: { data: buffer, ofset: 1 } }, "operand a takes data and offset, and has no ofset"],
  [{ scales: buffer }, "operand scales has no use without 4-bit weights"],
  [{ ldb: 2 }, "ldb=2 is less than the 3 contiguous elements of B"],
  [{ alhpa: 2 }, 'gemm has no field "alhpa"'],
  [{ order: "column" }, "matmul is row-major"],
  [{ type: "f16" }, "no wasm kernel multiplies f16"],
])("bad call %# is refused", async ([changes, message]) => {
  const error = await runtime.matmul({ ...good, ...changes }).catch((reason) => reason);
  expect(error).toMatchObject({ badInput: true, message: expect.stringContaining(message) });
});

test("a product's scales may be named as a field, and fp8 is refused without tensor cores", async () => {
  const [a, b, scale] = [new Uint8Array(8), new Uint8Array(12), new Float32Array(3)];
  const call = { ...good, a, b, type: "f8", typeC: "f32", scaleA: scale, scaleB: scale };
  await expect(runtime.run("matmul", { ...call, scales: "row" })).rejects.toThrow(
    /scales=row cannot be run: f8 needs .* sm_89 or later, and this is wasm/,
  );
});

test("a refused call writes nothing, and the next one runs", async () => {
  const c = new Float32Array(6).fill(5);
  await expect(runtime.matmul({ ...good, b: buffer, c })).rejects.toThrow("operand b");
  expect([...c]).toEqual([5, 5, 5, 5, 5, 5]);
  await runtime.matmul({ ...good, c });
  expect([...c]).toEqual([0, 0, 0, 0, 0, 0]);
});

test("a misspelt offset is refused even after the same call without it", async () => {
  const [b, c] = await Promise.all([device.allocate(48), device.allocate(24)]);
  for (const _ of [1, 2]) await runtime.matmul({ ...good, a: { data: buffer }, b, c });
  const misspelt = runtime.matmul({ ...good, a: { data: buffer, ofset: 1 }, b, c });
  await expect(misspelt).rejects.toThrow("has no ofset");
});

test("two outputs may not overlap", async () => {
  const outputs = { values: buffer, indices: { data: buffer, offset: 1 } };
  await expect(runtime.topk({ n: 8, k: 2, input: good.a, ...outputs })).rejects.toThrow(
    "operands values and indices overlap",
  );
});

test.for([
  [device, { selector: "{}" }, "parsed content"],
  [device, { selector: { ...defaultSelector, library: undefined } }, "parsed content"],
  [device, defaultSelector, "the options are { selector }"],
  [Promise.resolve(device), {}, "needs a device"],
  [undefined, {}, "needs a device"],
])("bad runtime %# is refused", ([given, options, message]) => {
  expect(() => createRuntime(given, options)).toThrow(message);
});
