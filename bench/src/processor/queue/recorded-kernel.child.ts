/**
 * A kernel's module, which makes any worker a simulated device: each configuration stands for a row
 * of a recorded table, and its trial sleeps for as long as that row took to compile and to run.
 */
import { defineKernel, type Family, type KernelCode } from "@kernelpick/kernels";
import { parse } from "csv-parse/sync";
import { readText } from "../data.js";
import { tablePath } from "./table.js";

const rows: Record<string, string>[] = parse(readText(tablePath), { columns: true });

const plain = defineKernel({
  name: "recorded",
  language: "wat",
  source: () => `(module (import "device" "memory" (memory 1))
    (func (export "recorded") (param $x i32) (f32.store (local.get $x) (f32.const 1))))`,
  parameters: { row: rows.map((_, index) => index) },
  default: { row: 0 },
  sizes: ["n"],
  problems: [{ n: 1 }],
  buffers: { x: { length: "n", access: "write" } },
  reference: () => ({ x: [1] }),
});

const family: Family = {
  ...plain,
  exactOnly: true,
  variants: plain.variants.map((variant) => ({
    ...variant,
    emit: (parameters): KernelCode => ({
      ...variant.emit(parameters),
      constants: [{ name: "delay", recipe: parameters }],
    }),
  })),
  // A worker computes a kernel's constants once in every trial, before it times anything.
  constant({ row }) {
    const { compile_ms, benchmark_ms } = rows[Number(row)] ?? {};
    const never = new Int32Array(new SharedArrayBuffer(4));
    Atomics.wait(never, 0, 0, Number(compile_ms) + Number(benchmark_ms));
    return new Int32Array(1);
  },
};

export default family;
