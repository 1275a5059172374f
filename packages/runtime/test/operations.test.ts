import { type DeviceBuffer, rangeOf } from "@kernelpick/gpu-backend";
import { createRuntime } from "@kernelpick/runtime";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { decode, distance, encode, greatest, integers, multiply, transform } from "./references.js";

describeEachDevice(["cuda", "webgpu", "wasm"], (device) => {
  const { backend } = device.info;
  const runtime = createRuntime(device);
  afterAll(() => runtime.dispose());

  async function upload(values: number[], type = "f32") {
    const data = encode(type, values);
    const buffer = await device.allocate(data.byteLength);
    device.write(rangeOf(buffer), data);
    return buffer;
  }
  const download = async (buffer: DeviceBuffer, type = "f32") =>
    decode(type, new Uint8Array(await device.read(rangeOf(buffer))));

  test("matmul is row-major and gemm column-major", async () => {
    const [a, b] = [Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(1, 0, 0, 1, 1, 1)];
    const sizes = { m: 2, n: 2, k: 3, a, b };
    expect([...(await runtime.matmul(sizes)).c]).toEqual([4, 5, 10, 11]);
    expect([...(await runtime.gemm(sizes)).c]).toEqual([1, 2, 9, 12]);
  });

  test.skipIf(!device.info.features.includes("fp8"))("scales go with their factors", async () => {
    // In e4m3, 0x38 is 1.
    const ones = new Uint8Array(6).fill(0x38);
    const [scaleA, scaleB] = [Float32Array.of(1, 2), Float32Array.of(10, 100)];
    const call = { m: 2, n: 2, k: 3, a: ones, b: ones, scaleA, scaleB };
    const kind = { type: "f8", typeC: "f32", scales: "row" };
    expect([...(await runtime.matmul({ ...call, ...kind })).c]).toEqual([30, 300, 60, 600]);
    expect([...(await runtime.gemm({ ...call, ...kind })).c]).toEqual([30, 60, 300, 600]);
  });

  test.for(backend === "wasm" ? ["f32", "f64"] : ["f32", "f16"])(
    "%s operands lie anywhere, and nothing around the result is touched",
    async (type) => {
      const offset = fc.constantFrom(0, 1, 3, 4, 8, 64, 131);
      const padding = fc.constantFrom(0, 1, 4);
      const layouts = fc.record({
        ...{ offsetA: offset, offsetB: offset, offsetC: offset },
        ...{ padding, beta: fc.constantFrom(0, 2), isShared: fc.boolean() },
      });
      const check = fc.asyncProperty(layouts, async ({ padding, beta, isShared, ...offsets }) => {
        const [m, n, k, batch] = [5, 12, 8, 2];
        const leading = { lda: k + padding, ldb: k + padding, ldc: n + padding };
        const strides = { strideA: 72, strideB: isShared ? 0 : 160, strideC: 88 };
        const fields = { m, n, k, batch, beta, transB: true, ...leading, ...strides };
        const values = [1, 2, 3].map((seed) => integers(500, seed));
        const [a, b, c] = await Promise.all(values.map((each) => upload(each, type)));
        await runtime.matmul({
          ...fields,
          type,
          a: { data: a, offset: offsets.offsetA },
          b: { data: b, offset: offsets.offsetB },
          c: { data: c, offset: offsets.offsetC },
        });
        expect(await download(c, type)).toEqual(multiply({ ...fields, ...offsets }, ...values));
        for (const buffer of [a, b, c]) buffer.dispose();
      });
      await fc.assert(check, { numRuns: 10 });
    },
  );

  test.for(backend === "cuda" ? ["f32", "f16"] : ["f32"])(
    "an %s slice at a multiple of 32 bytes is used where it lies",
    async (type) => {
      const values = [1, 2, 3].map((seed) => integers(9000, seed));
      const [offsetA, offsetB, offsetC] = [8, 24, 40].map((at) => (type === "f16" ? 2 * at : at));
      const [a, b, c] = await Promise.all(values.map((each) => upload(each, type)));
      const fields = { m: 64, n: 128, k: 64 };
      const { copied } = await runtime.matmul({
        ...fields,
        type,
        a: { data: a, offset: offsetA },
        b: { data: b, offset: offsetB },
        c: { data: c, offset: offsetC },
      });
      expect(copied).toEqual([]);
      const expected = multiply({ ...fields, offsetA, offsetB, offsetC }, ...values);
      expect(await download(c, type)).toEqual(expected);
    },
  );

  test("all operands may share one buffer, and the result may replace a factor", async () => {
    const values = integers(400);
    const data = await upload(values);
    const fields = { m: 5, n: 12, k: 12 };
    const factors = { a: { data, offset: 1 }, b: { data, offset: 70 } };
    await runtime.matmul({ ...fields, ...factors, c: { data, offset: 301 } });
    await runtime.matmul({ ...fields, ...factors, c: { data, offset: 1 } });
    const at = (offsetC: number) => ({ ...fields, offsetA: 1, offsetB: 70, offsetC });
    const first = multiply(at(301), values, values, values);
    expect(await download(data)).toEqual(multiply(at(1), values, values, first));
  });

  test("a call does not depend on those before it, wherever their operands lay", async () => {
    const operand = fc.tuple(fc.nat(3), fc.constantFrom(0, 4, 64, 68));
    const calls = fc.tuple(operand, operand, operand, fc.constantFrom(1, -1));
    const contents = [1, 2, 3, 4].map((seed) => integers(100, seed));
    const buffers = await Promise.all(contents.slice(1).map((values) => upload(values)));
    const check = fc.asyncProperty(
      calls,
      async ([[a, offsetA], [b, offsetB], [c, offsetC], alpha]) => {
        const memories = [encode("f32", contents[0]), ...buffers];
        for (const [at, buffer] of buffers.entries()) {
          device.write(rangeOf(buffer), encode("f32", contents[at + 1]));
        }
        const fields = { m: 4, n: 4, k: 4, alpha };
        await runtime.matmul({
          ...fields,
          a: { data: memories[a], offset: offsetA },
          b: { data: memories[b], offset: offsetB },
          c: { data: memories[c], offset: offsetC },
        });
        const result = c === 0 ? decode("f32", memories[0]) : await download(memories[c]);
        const placed = { ...fields, offsetA, offsetB, offsetC };
        expect(result).toEqual(multiply(placed, contents[a], contents[b], contents[c]));
      },
    );
    await fc.assert(check, { numRuns: 200 });
  });

  test("a known call may wait behind one that outgrows its scratch memory", async () => {
    const fresh = createRuntime(device);
    const [values, other] = [integers(64, 1), integers(64, 2)];
    const [small, large, b] = await Promise.all([values, values, other].map((of) => upload(of)));
    const inPlace = (data: DeviceBuffer, m: number) =>
      fresh.matmul({ m, n: 4, k: 4, a: data, b, c: data });
    for (const _ of [1, 2]) await inPlace(small, 4);
    await Promise.all([inPlace(small, 4), inPlace(large, 16), inPlace(small, 4)]);
    const once = (from: number[]) => multiply({ m: 4, n: 4, k: 4 }, from, other, from);
    expect(await download(small)).toEqual(once(once(once(once(values)))));
    expect(await download(large)).toEqual(multiply({ m: 16, n: 4, k: 4 }, values, other));
    fresh.dispose();
  });

  test("an array keeps its gaps, and its NaNs stay out of a result with beta 0", async () => {
    const [a, b] = [integers(85, 1), integers(95, 2)];
    const fields = { m: 17, n: 19, k: 5, ldc: 21 };
    const c = new Float32Array(400).fill(Number.NaN);
    const expected = multiply({ ...fields, offsetC: 3 }, a, b, [...c]);
    const factors = { a: encode("f32", a), b: encode("f32", b) };
    await runtime.matmul({ ...fields, ...factors, c: { data: c, offset: 3 } });
    expect(decode("f32", c)).toEqual(expected);
  });

  test("arrays may lie in shared memory", async () => {
    const data = new Float32Array(new SharedArrayBuffer(8)).fill(3);
    await runtime.matmul({ m: 1, n: 1, k: 2, a: data, b: data, c: data });
    expect([...data]).toEqual([18, 3]);
  });

  test("a bias is added to each row before the activation", async () => {
    const [a, b, bias] = [integers(12, 1), integers(20, 2), integers(5, 3)];
    const fields = { m: 3, n: 5, k: 4, alpha: 2 };
    const { c } = await runtime.matmul({
      ...fields,
      a: encode("f32", a),
      b: await upload(b),
      bias: { data: await upload([9, ...bias]), offset: 1 },
      activation: "relu",
    });
    const activate = (value: number) => Math.max(0, value);
    expect(decode("f32", c)).toEqual(multiply({ ...fields, bias, activate }, a, b));
  });

  test("empty sizes follow BLAS", async () => {
    const [none, c] = [new Float32Array(), Float32Array.of(1, 2)];
    await runtime.matmul({ m: 1, n: 2, k: 0, a: none, b: none, c, beta: 3 });
    expect([...c]).toEqual([3, 6]);
    expect((await runtime.matmul({ m: 0, n: 2, k: 1, a: none, b: c })).c).toHaveLength(0);
  });

  test("4-bit weights are unpacked as MatMulNBits does", async () => {
    const [m, n, k] = [2, 6, 64];
    const nibbles = integers(n * k, 1, 7).map((value) => value + 8);
    const [scales, zeros] = [integers(2 * n, 2), integers(2 * n, 3).map((value) => value + 8)];
    const pack = (values: number[]) =>
      values.flatMap((low, at) => (at % 2 ? [] : low + 16 * values[at + 1]));
    const weights = nibbles.map((value, at) => (value - zeros[at >> 5]) * scales[at >> 5]);
    const a = integers(m * k, 4);
    const { c } = await runtime.matmul({
      ...{ m, n, k, typeB: "q4", a: encode("f32", a) },
      b: { data: await upload([0, 0, 0, ...pack(nibbles), 0], "u8"), offset: 3 },
      scales: encode("f32", scales),
      zeroPoints: Uint8Array.from(pack(zeros)),
    });
    expect(decode("f32", c)).toEqual(multiply({ m, n, k, transB: true }, a, weights));
  });

  test("8-bit integers are multiplied exactly, at any offset", async () => {
    const sizes = { m: 2, n: 1, k: 16, transA: "T" };
    const { c } = await runtime.run("gemm", {
      ...{ ...sizes, type: "u8", typeC: "i32", b: new Uint8Array(16).fill(255) },
      a: {
        data: await upload([9, 9, 9, 9, ...Array(16).fill(255), ...Array(16).fill(1)], "u8"),
        offset: 4,
      },
      zeroPoints: Uint8Array.of(0, 3),
      zeroPointB: Uint8Array.of(5),
    });
    expect([...c]).toEqual([16 * 255 * 250, 16 * -2 * 250]);
  });

  test("an FFT is planned, and runs in place at any offset", async () => {
    const [signal, other] = [integers(120, 1), integers(120, 2)];
    const { output, via } = await runtime.fft({ n: 60, input: encode("f32", signal) });
    expect(via).toBe("planner");
    expect(distance(output, transform(signal))).toBeLessThan(1e-4);

    for (const lead of [[7], Array(8).fill(7)]) {
      const slice = { data: await upload([...lead, ...other, 9]), offset: lead.length };
      await runtime.fft({ n: 60, input: slice, output: slice });
      const expected = [...lead, ...transform(other), 9];
      expect(distance(await download(slice.data), expected)).toBeLessThan(1e-4);
    }
  });

  test("a real FFT and its inverse give the signal back, times its length", async () => {
    const signal = integers(32);
    const fields = { n: 16, batch: 2 };
    const spectrum = await runtime.fft({ ...fields, kind: "r2c", input: encode("f32", signal) });
    const { output } = await runtime.fft({ ...fields, kind: "c2r", input: spectrum.output });
    expect(spectrum.output).toHaveLength(2 * 9 * 2);
    const scaled = signal.map((value) => 16 * value);
    expect(distance(output, scaled)).toBeLessThan(1e-4);
  });

  test("TopK puts NaN first and breaks ties by position", async () => {
    const input = Float32Array.of(1, Number.NaN, 5, 5);
    const { values, indices } = await runtime.topk({ n: 4, k: 3, input });
    expect([...values]).toEqual([Number.NaN, 5, 5]);
    expect([...indices]).toEqual([1, 2, 3]);
  });

  test.for([0, 1, 16])("TopK of f16 at offset %d leaves its neighbours alone", async (offset) => {
    const logits = integers(400, 1, 500);
    const [input, values] = [await upload(logits, "f16"), await upload(Array(24).fill(7), "f16")];
    const { indices } = await runtime.topk({
      ...{ n: 301, k: 5, type: "f16" },
      input: { data: input, offset },
      values: { data: values, offset },
    });
    const expected = greatest(logits.slice(offset, offset + 301), 5);
    expect([...indices]).toEqual(expected.indices);
    expect(await download(values, "f16")).toEqual(
      Array(24)
        .fill(7)
        .toSpliced(offset, 5, ...expected.values),
    );
  });

  test("calls take effect in order without being awaited, compiled or not", async () => {
    const fresh = createRuntime(device);
    const [a, b] = [integers(16, 1), integers(16, 2)];
    const [x, y, z] = await Promise.all([a, b, a].map((values) => upload(values)));
    const sizes = { m: 4, n: 4, k: 4 };
    const known = { ...sizes, a: z, b: y, c: x };
    for (const _ of [1, 2]) await fresh.matmul(known);
    device.write(rangeOf(x), encode("f32", a));
    await Promise.all([
      fresh.matmul({ ...sizes, a: x, b: y, c: z, transA: true }),
      fresh.matmul(known),
    ]);
    const expected = multiply(sizes, multiply({ ...sizes, transA: true }, a, b), b);
    expect(await download(x)).toEqual(expected);
    fresh.dispose();
  });
});
