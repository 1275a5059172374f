import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { gemmFamily } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { createGemmRuntime } from "@kernelpick/runtime/webgpu-gemm";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { decode, distance, encode, greatest, integers, multiply, transform } from "./references.js";
import { listed, offering } from "./selectors.js";

const usage = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, storage: 0x80 };

describeEachDevice(["webgpu"], ({ info: offered }) => {
  let device: GPUDevice;
  let runtime: ReturnType<typeof createRuntime>;
  beforeEach(async () => {
    // An application's device: no feature, and the default limits.
    device ??= await (await (await loadDawn()).requestAdapter()).requestDevice();
    runtime ??= createRuntime(device);
    device.pushErrorScope("validation");
  });
  afterEach(async () => {
    vi.restoreAllMocks();
    expect((await device.popErrorScope())?.message).toBeUndefined();
  });
  afterAll(() => device.destroy());

  function upload(values: number[], flags = usage.storage | usage.copySource) {
    const size = 4 * values.length;
    const buffer = device.createBuffer({ size, usage: flags, mappedAtCreation: true });
    new Float32Array(buffer.getMappedRange()).set(values);
    buffer.unmap();
    return buffer;
  }
  async function download(buffer: GPUBuffer, type = "f32") {
    const { size } = buffer;
    const staging = device.createBuffer({ size, usage: usage.mapRead | usage.copyTarget });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(usage.mapRead);
    return decode(type, new Uint8Array(staging.getMappedRange()));
  }
  const zeros = (length: number) => Array(length).fill(0);
  const [left, right] = [integers(256, 1), integers(256, 2)];
  const sizes = { m: 4, n: 8, k: 12 };

  test("calls in one encoder keep their own parameters, and wait for its submission", async () => {
    const [a, b] = [left, right].map((values) => upload(values, usage.storage));
    const shapes = [sizes, { m: 3, n: 4, k: 8, alpha: 2 }, { ...sizes, alpha: -1 }];
    const results = shapes.map(({ m, n }) => upload(zeros(m * n)));
    const encoder = device.createCommandEncoder();
    for (const [at, shape] of shapes.entries()) {
      void runtime.matmul({ ...shape, a, b, c: results[at], encoder });
    }
    const commands = encoder.finish();
    expect(await download(results[0])).toEqual(zeros(32));
    device.queue.submit([commands]);
    for (const [at, shape] of shapes.entries()) {
      expect(await download(results[at])).toEqual(multiply(shape, left, right));
    }
  });

  test("a repeated call makes nothing new, and sees its buffers' new contents", async () => {
    const [a, b, c] = [upload(left), upload(right), upload(zeros(32))];
    for (const _ of [1, 2]) await runtime.matmul({ ...sizes, a, b, c, beta: 1 });
    const makers = ["createBuffer", "createBindGroup", "createShaderModule"];
    const spies = makers.map((name) => vi.spyOn(device, name));
    await runtime.matmul({ ...sizes, a, b, c, beta: 1 });
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    await runtime.matmul({ ...sizes, a: b, b: a, c, beta: 1 });
    const thrice = multiply({ ...sizes, alpha: 3 }, left, right);
    expect(await download(c)).toEqual(multiply({ ...sizes, beta: 1 }, right, left, thrice));
  });

  test("an encoder keeps its parameters, however many others are encoded and submitted first", async () => {
    const [a, b, c] = [upload([1]), upload([1]), upload(zeros(700))];
    const recorded = zeros(700).map((_, offset) => {
      const encoder = device.createCommandEncoder();
      const result = { data: c, offset };
      void runtime.matmul({ m: 1, n: 1, k: 1, alpha: offset + 1, a, b, c: result, encoder });
      return encoder.finish();
    });
    for (const commands of recorded.toReversed()) device.queue.submit([commands]);
    expect(await download(c)).toEqual(recorded.map((_, offset) => offset + 1));
  });

  test("a known shape needs only a bind group for other buffers, or for a cache's next row", async () => {
    const [a, b, c, other] = [upload(left), upload(right), upload(zeros(256)), upload(left)];
    const at = (offset: number) => ({ ...sizes, a, b, c: { data: c, offset } });
    const first = await runtime.matmul(at(4));
    const spies = [vi.spyOn(device, "createBuffer"), vi.spyOn(device.queue, "writeBuffer")];
    const bind = vi.spyOn(device, "createBindGroup");
    expect(await runtime.matmul(at(68))).toBe(first);
    expect(await runtime.matmul({ ...at(132), b: other })).toBe(first);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    expect(bind).toHaveBeenCalledTimes(2);
    const result = await download(c);
    expect(result.slice(68, 100)).toEqual(multiply(sizes, left, right));
    expect(result.slice(132, 164)).toEqual(multiply(sizes, left, left));
  });

  test("a KV cache is filled, read and ranked within the caller's pass", async () => {
    const [width, steps] = [12, 5];
    const [tokens, weights, cache] = [upload(left), upload(right), upload(zeros(width * steps))];
    const [scores, best] = [upload(zeros(steps + 1)), upload(zeros(4))];
    const commands = device.createCommandEncoder();
    const encoder = commands.beginComputePass();
    const choices = Array.from({ length: steps }, (_, step) => {
      const [a, c] = [tokens, cache].map((data) => ({ data, offset: step * width }));
      return runtime.matmul({ m: 1, n: width, k: width, a, b: weights, c, encoder });
    });
    const attention = { m: 1, n: steps, k: width, transB: true };
    const row = { data: scores, offset: 1 };
    void runtime.matmul({ ...attention, a: tokens, b: cache, c: row, encoder });
    const [values, indices] = [0, 2].map((offset) => ({ data: best, offset }));
    const ranking = runtime.topk({ n: steps, k: 2, input: row, values, indices, encoder });
    encoder.end();
    device.queue.submit([commands.finish()]);

    const keys = multiply({ m: steps, n: width, k: width }, left, right);
    const expected = greatest(multiply(attention, left, keys), 2);
    expect(await download(cache)).toEqual(keys);
    expect((await download(best)).slice(0, 2)).toEqual(expected.values);
    expect((await download(best, "i32")).slice(2)).toEqual(expected.indices);
    expect((await Promise.all(choices)).flatMap(({ copied }) => copied)).toEqual([]);
    expect((await ranking).copied).toEqual(["input", "indices"]);
  });

  test("scratch memory may grow while an encoder holds the smaller", async () => {
    const fresh = createRuntime(device);
    const encoder = device.createCommandEncoder();
    const results = [1, 8].map((batch) => {
      const data = upload(left);
      void fresh.fft({ n: 16, batch, input: data, output: data, encoder });
      return data;
    });
    device.queue.submit([encoder.finish()]);
    expect(distance(await download(results[0]), transform(left.slice(0, 32)))).toBeLessThan(1e-4);
    const last = (await download(results[1])).slice(-32);
    expect(distance(last, transform(left.slice(-32)))).toBeLessThan(1e-4);
  });

  test("calls that differ in a word alone are told apart", async () => {
    const [a, b, c] = [upload(left), upload(right), upload(zeros(32))];
    const activations = { none: (value) => value, relu: (value) => Math.max(0, value) };
    for (const activation of ["none", "relu", "none", "relu", "none", "none", "relu"]) {
      await runtime.matmul({ ...sizes, a, b, c, activation });
      const activate = activations[activation];
      expect(await download(c)).toEqual(multiply({ ...sizes, activate }, left, right));
    }
  });

  test("operands beyond one binding, or one copy, may start anywhere too", async () => {
    const data = device.createBuffer({
      size: 2 ** 27 + 1024,
      usage: usage.storage | usage.copyTarget,
    });
    const ldb = 2 ** 24;
    for (const row of [0, 1, 2]) {
      device.queue.writeBuffer(data, 4 * (5 + row * ldb), Float32Array.of(row + 1, -row));
    }
    const slice = { data, offset: 5 };
    const a = Float32Array.of(1, 10, 100);
    const { c, copied } = await runtime.matmul({ m: 1, n: 2, k: 3, ldb, a, b: slice });
    expect([[...c], copied]).toEqual([[321, -210], []]);

    const [rows, n] = [1030, 4096];
    device.queue.writeBuffer(data, 4 * (5 + rows * n - 1), Float32Array.of(9));
    const { values, indices } = await runtime.topk({ rows, n, k: 1, input: slice });
    expect([values[0], values[rows - 1], indices[rows - 1]]).toEqual([1, 9, n - 1]);
    await expect(runtime.topk({ n: 2 ** 25 + 1, k: 1, input: data })).rejects.toThrow(
      '"input" takes',
    );
    data.destroy();
  });

  test("a warmed-up call compiles nothing, and warming up leaves its buffers alone", async () => {
    const small = createGemmRuntime(device);
    const [a, b, c] = [upload(left), upload(right), upload(left)];
    await small.warmUp("matmul", { ...sizes, a, b, c });
    expect(await download(c)).toEqual(left);
    const compile = vi.spyOn(device, "createShaderModule");
    const { c: result } = await small.matmul({ ...sizes, a: encode("f32", left), b });
    expect(decode("f32", result)).toEqual(multiply(sizes, left, right));
    expect(compile).not.toHaveBeenCalled();
  });

  test.runIf(offered.features.includes("shader-f16"))(
    "a kernel that needs a feature which the adapter has, but the device lacks, is not used",
    async () => {
      const half = { ...sizes, type: "f16" };
      const [native] = gemmFamily.defaults(gemm({ ...half, order: "row" }), offered);
      expect(native.parameters.shaderF16).toBe(true);
      const bare = createGemmRuntime(device, { selector: offering(listed(native)) });
      const factors = { a: encode("f16", left), b: encode("f16", right) };
      const { kernel, c } = await bare.matmul({ ...half, ...factors });
      expect(kernel).not.toContain("shaderF16");
      expect(decode("f16", c)).toEqual(multiply(sizes, left, right));
    },
  );

  test("unawaited calls that share an array take effect in order", async () => {
    const [a, b] = [encode("f32", left), encode("f32", right)];
    const [first, second, woven] = [32, 32, 64].map((length) => new Float32Array(length));
    const next = { m: 3, n: 8, k: 8 };
    const column = { m: 32, n: 1, k: 3, ldc: 2, a };
    await Promise.all([
      runtime.matmul({ ...sizes, a, b, c: first }),
      runtime.matmul({ ...next, a: first.subarray(5), b, c: second }),
      runtime.matmul({ ...sizes, a: b, b: a, c: first, beta: 1 }),
      runtime.matmul({ ...column, b, c: woven }),
      runtime.matmul({ ...column, b: a, c: { data: woven, offset: 1 } }),
    ]);
    const product = multiply(sizes, left, right);
    expect([...second.subarray(0, 24)]).toEqual(multiply(next, product.slice(5), right));
    expect([...first]).toEqual(multiply({ ...sizes, beta: 1 }, right, left, product));
    const [even, odd] = [right, left].map((by) => multiply({ m: 32, n: 1, k: 3 }, left, by));
    expect([...woven]).toEqual(even.flatMap((value, row) => [value, odd[row]]));
  });

  test("a replay is one submission, and makes nothing new even after its sizes change", async () => {
    const [a, b, c, d] = [left, right, left, left].map((values) => upload(values));
    const calls = (alpha: number, m: number) => [
      ["matmul", { ...sizes, m, alpha, a, b, c }],
      ["matmul", { m, n: 8, k: 8, a: c, b, c: d }],
    ];
    const recording = await runtime.record(calls(1, 5));
    await recording.replay([d]);
    const makers = ["createBuffer", "createBindGroup", "createShaderModule"];
    const spies = makers.map((name) => vi.spyOn(device, name));
    const submit = vi.spyOn(device.queue, "submit");
    await recording.update(calls(2, 6));
    const [result] = await recording.replay([d]);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    expect(submit).toHaveBeenCalledTimes(1);
    const first = multiply({ ...sizes, m: 6, alpha: 2 }, left, right);
    const second = multiply({ m: 6, n: 8, k: 8 }, first, right);
    expect([...new Float32Array(result, 0, 48)]).toEqual(second);
  });

  test("a buffer that cannot be bound is named", async () => {
    const call = { ...sizes, a: upload(left), b: upload(right), c: upload(left) };
    const create = (options: object) =>
      device.createBuffer({ size: 1024, usage: usage.storage, ...options });
    const faults = [
      [{ b: upload(right, usage.copySource) }, "operand b needs the usage GPUBufferUsage.STORAGE"],
      [{ c: upload(zeros(31)) }, "operand c is too small"],
      [{ c: create({ size: 1026 }) }, "operand c has 1026 bytes"],
      [{ a: create({ mappedAtCreation: true }) }, "operand a is mapped"],
      [{ encoder: device.queue }, "the encoder must be a GPUCommandEncoder"],
      [{ c: undefined, encoder: device.createCommandEncoder() }, "operand c must be a GPUBuffer"],
    ];
    for (const [changes, message] of faults) {
      await expect(runtime.matmul({ ...call, ...changes })).rejects.toThrow(message);
    }
  });
});
