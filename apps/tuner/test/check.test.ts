import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sourceHashOf } from "@kernelpick/autotune";
import { loadFamilies } from "@kernelpick/autotune/node";
import { openCudaCompiler } from "@kernelpick/gpu-backend/cuda";
import { resolveKernel } from "@kernelpick/kernels";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { describeCudaCompiler } from "../../../test/devices.js";

function writeModule(folder: string, fields: object, name = "scale.tune.mjs") {
  const definition = {
    name: "scale",
    parameters: { threads: [64, 128, 256] },
    default: { threads: 64 },
    reference: { threads: 64 },
    sizes: ["n"],
    problems: [{ n: 128 }],
    buffers: { x: { length: "n", access: "read-write" } },
    ...fields,
  };
  writeFileSync(join(folder, name), `export default ${JSON.stringify(definition)};`);
  return join(folder, name);
}

const wgsl = (body: string) => ({
  language: "wgsl",
  launch: { grid: [1] },
  source: `@group(0) @binding(0) var<storage, read_write> x: array<f32>;
    @compute @workgroup_size(threads * 4) fn scale() { x[0] *= 2; ${body} }`,
});

test("check compiles the configurations that suit the problems, and names those that fail", async () => {
  const folder = scratchFolder();
  const path = writeModule(folder, {
    ...wgsl("const_assert threads != 128;"),
    constraints: ["threads <= n"],
  });
  const { code, stdout } = await kernelpick("check", path);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /wgsl: 1 of 2 configurations failed[\s\S]*scale.wgsl:threads=128:[\s\S]*const assertion failed/,
  );
  expect(await kernelpickJson("check", writeModule(folder, wgsl("")), "scale:n=4096")).toEqual({
    targets: [{ target: "wgsl", configurations: 3, failures: [] }],
  });
});

test("a missing size is named as required", async () => {
  const path = writeModule(scratchFolder(), {
    ...wgsl(""),
    sizes: ["n", "rows"],
    problems: [{ n: 1, rows: 1 }],
  });
  const { code, stderr } = await kernelpick("check", path, "scale:n=64");
  expect([code, stderr]).toEqual([2, expect.stringContaining("rows is required by scale")]);
});

describeCudaCompiler(() => {
  const cuda = {
    language: "cuda",
    launch: { grid: [1], block: ["threads"] },
    includes: ["include"],
    compilerOptions: ["-DFACTOR=2", "--use_fast_math"],
    source: `#include <cuda_fp16.h>
      #include <cuda_bf16.h>
      #include <cstdint>
      #include <float.h>
      #include <cuda/std/limits>
      #include "beside.cuh"
      #include <library/twice.cuh>
      extern "C" __global__ void scale(float* x) {
        const std::uint32_t i = threadIdx.x;
        x[i] = fminf(FLT_MAX, __half2float(twice(__float2half(x[i]))) + nothing);
      }`,
  };

  function writeHeaders(folder: string, factor = "FACTOR") {
    mkdirSync(join(folder, "include/library"), { recursive: true });
    writeFileSync(join(folder, "beside.cuh"), "constexpr float nothing = 0;");
    writeFileSync(
      join(folder, "include/library/factor.cuh"),
      `constexpr float factor = ${factor};`,
    );
    writeFileSync(
      join(folder, "include/library/twice.cuh"),
      '#include "factor.cuh"\n__device__ __half twice(__half x) { return x * __float2half(factor); }',
    );
  }

  test("a user's CUDA takes the toolkit's headers, its own, and options", async () => {
    const folder = scratchFolder();
    writeHeaders(folder);
    const path = writeModule(folder, { ...cuda, parameters: { threads: [64] } });
    const { targets } = await kernelpickJson("check", path, "--arch", "sm_80");
    expect(targets).toEqual([{ target: "sm_80", configurations: 1, failures: [] }]);
  });

  test("a change to a header or an option makes trials and cached code stale", async () => {
    const folder = scratchFolder();
    const kernelOf = async (path: string) => {
      const [family] = await loadFamilies([path]);
      return resolveKernel(family, { variant: "cuda", parameters: { threads: 64 } });
    };
    writeHeaders(folder);
    const path = writeModule(folder, cuda);
    const first = await kernelOf(path);
    const precise = writeModule(folder, { ...cuda, compilerOptions: ["-DFACTOR=2"] }, "other.mjs");
    expect(sourceHashOf(await kernelOf(path))).toBe(sourceHashOf(first));
    expect(sourceHashOf(await kernelOf(precise))).not.toBe(sourceHashOf(first));

    const compiler = openCudaCompiler({ cacheFolder: join(folder, "cache") });
    await compiler.compile(first.source, "sm_80");
    writeHeaders(folder, "undeclared");
    expect(sourceHashOf(await kernelOf(path))).not.toBe(sourceHashOf(first));
    await expect(compiler.compile(first.source, "sm_80")).rejects.toThrow(/factor.cuh.*undeclared/);
  });
});
