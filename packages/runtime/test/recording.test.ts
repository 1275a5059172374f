import { rangeOf } from "@kernelpick/gpu-backend";
import { defineKernel } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { greatest, integers, multiply } from "./references.js";

const sources = {
  cuda: `extern "C" __global__ void negate(const float* x, float* y, int n) {
    if (threadIdx.x < n) y[threadIdx.x] = -x[threadIdx.x];
  }`,
  wgsl: `@group(0) @binding(0) var<storage> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;
    @group(0) @binding(2) var<uniform> n: i32;
    @compute @workgroup_size(64) fn negate(@builtin(local_invocation_index) i: u32) {
      if (i32(i) < n && i < arrayLength(&y)) { y[i] = -x[i]; }
    }`,
  wat: `(module (import "device" "memory" (memory 1))
    (func (export "negate") (param $x i32) (param $y i32) (param $n i32)
      (loop $elements
        (f32.store (local.get $y) (f32.neg (f32.load (local.get $x))))
        (local.set $x (i32.add (local.get $x) (i32.const 4)))
        (local.set $y (i32.add (local.get $y) (i32.const 4)))
        (br_if $elements (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))))`,
};

/** A user's family, under a name that a built-in one may have too. */
function negation(language: keyof typeof sources) {
  const launch = {
    entry: "negate",
    arguments: [{ buffer: "x" }, { buffer: "y" }, { scalar: "i32", value: "n" }],
    block: [64, 1, 1],
  };
  const code = { source: sources[language], launches: [launch] };
  const predicate = () => ({ kind: "always" });
  return defineKernel({
    name: "softmax",
    sizes: ["n"],
    variants: [{ name: "only", language, space: () => undefined, predicate, emit: () => code }],
    refusal: ({ n }) => (n > 64 ? "n is over 64" : undefined),
    defaults: () => [{ variant: "only", parameters: {} }],
    operands: ({ n }) => [
      { name: "x", type: "f32", length: n, access: "read" },
      { name: "y", type: "f32", length: n, access: "write" },
    ],
    checks: () => [],
    work: () => ({ flops: 0, bytes: 0 }),
  });
}

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  const runtime = createRuntime(device, { families: [negation(device.info.language)] });
  const [left, right] = [integers(64, 1), integers(64, 2)];
  const sizes = { m: 4, n: 8, k: 6 };
  async function upload(values: number[]) {
    const buffer = await device.allocate(4 * values.length);
    device.write(rangeOf(buffer), Float32Array.from(values));
    return buffer;
  }
  const numbers = (bytes: ArrayBuffer, count?: number) => [...new Float32Array(bytes, 0, count)];

  test("run takes a user's family, and names what is wrong with a call of it", async () => {
    const x = Float32Array.of(1, -2, 3);
    expect([...(await runtime.run("softmax", { n: 3, x })).y]).toEqual([-1, 2, -3]);
    await expect(runtime.run("softmax", { n: 3 })).rejects.toThrow("operand x is missing");
    await expect(runtime.run("softmax", { n: 65, x })).rejects.toThrow("n is over 64");
    await expect(runtime.run("softmax", { n: 3, x, z: x })).rejects.toThrow(
      "operand z has no use in a call that takes x, y",
    );
    await expect(runtime.run("negate", { n: 3, x })).rejects.toThrow("no method negate");
  });

  test("run takes a problem apart from its operands", async () => {
    const [a, b] = [Float32Array.from(right), Float32Array.from(left)];
    const { c } = await runtime.run(gemm({ ...sizes, order: "row" }), { a, b });
    expect([...c]).toEqual(multiply(sizes, left, right));
  });

  test("a recording runs nothing until it is replayed, and then sees new contents", async () => {
    const [a, b, c, y, values, indices] = await Promise.all(
      [left, right, left, left, [0, 0], [0, 0]].map(upload),
    );
    const recording = await runtime.record([
      ["matmul", { ...sizes, a, b, c }],
      ["softmax", { n: 32, x: c, y }],
      ["topk", { n: 32, k: 2, input: y, values, indices }],
    ]);
    expect(numbers(await device.read(rangeOf(c)))).toEqual(left);
    for (const factor of [left, right, left]) {
      device.write(rangeOf(a), Float32Array.from(factor));
      const [best, product] = await recording.replay([values, rangeOf(c, 0, 128)]);
      const expected = multiply(sizes, factor, right);
      const negated = expected.map((value) => -value);
      expect(numbers(product)).toEqual(expected);
      expect(numbers(best)).toEqual(greatest(negated, 2).values);
    }
    expect(await recording.measureMicros(2)).toHaveLength(3);
    recording.dispose();
    await expect(recording.replay()).rejects.toThrow("disposed");
  });

  test("a recording follows its updates, and scratch memory that moves", async () => {
    const [x, y, b, c, data] = await Promise.all([left, left, right, left, left].map(upload));
    const negate = ["softmax", { n: 64, x, y }];
    const inPlace = ["softmax", { n: 2, x: data, y: data }];
    const recording = await runtime.record([]);
    const negated = left.map((value) => -value);
    for (const k of [1, 2, 3, 3, 8, 2]) {
      void recording.update([negate, ["matmul", { ...sizes, k, a: y, b, c }], inPlace]);
      const [product] = await recording.replay([c]);
      expect(numbers(product, 32)).toEqual(multiply({ ...sizes, k }, negated, right));
      await runtime.run("softmax", { n: 8 * k, x: c, y: c });
    }
    expect(numbers(await device.read(rangeOf(data)))).toEqual(left);
    recording.dispose();
  });

  test("a recording refuses arrays, and outputs that are left out", async () => {
    const x = await upload(left);
    await expect(runtime.record([["softmax", { n: 3, x }]])).rejects.toThrow(
      "operand y must be a buffer",
    );
  });
});
