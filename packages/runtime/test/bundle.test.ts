import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** Bundling for a browser fails on any import of Node's. */
async function bundle(entry: string) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: fileURLToPath(new URL("../../..", import.meta.url)),
    entryPoints: [`packages/runtime/src/${entry}`],
    tsconfig: "tsconfig.json",
    platform: "browser",
    format: "esm",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  const files = inputs.filter(([, input]) => input.bytesInOutput > 0).map(([file]) => file);
  return { text: outputFiles[0].text, files };
}

test("WebGPU GEMM alone is under 40 KB gzipped, with no other language and no checks", async () => {
  const { text, files } = await bundle("webgpu-gemm/index.ts");
  expect(gzipSync(text).length).toBeLessThan(40_000);
  expect(files).toContain("packages/kernels/src/operations/gemm/wgsl/tiled.ts");
  const unwanted =
    /kernels\/src\/(own|operations\/(?!gemm)|.*gemm\/(cuda|wat|checks|reference))|zod/;
  expect(files.filter((file) => unwanted.test(file))).toEqual([]);
});

test.for(["webgpu-gemm/index.ts", "index.ts"])("%s holds no Node code", async (entry) => {
  const { text, files } = await bundle(entry);
  expect(text).not.toMatch(/["'`]node:|\bprocess\.|\bBuffer\.|\brequire\(/);
  expect(files.filter((file) => /koffi|wabt|libsql|\/dawn\//.test(file))).toEqual([]);
});
