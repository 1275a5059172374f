import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const sessions = "packages/inference/src/index.ts";
const adapter = "packages/inference/src/onnxruntime/index.ts";
const verifier = "packages/autotune/src/verify/index.ts";
const allFamilies = "packages/inference/src/device/all-families.ts";
const wasmDevice = "packages/gpu-backend/src/wasm/index.ts";

/** Splits an application's code, and gives what a page fetches to import some of its modules. */
async function split(entryPoints: string[]) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    external: ["onnxruntime-web"],
    tsconfig: "tsconfig.json",
    platform: "browser",
    format: "esm",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    outdir: "out",
    write: false,
  });
  const { outputs } = metafile;
  return (...modules: string[]) => {
    const names = Object.keys(outputs);
    const chunks = new Set(
      modules.map((module) => names.find((name) => outputs[name].entryPoint === module)),
    );
    for (const chunk of chunks) {
      for (const { kind, path } of outputs[chunk].imports) {
        if (kind === "import-statement") chunks.add(path);
      }
    }
    const fetched = outputFiles.filter(({ path }) => chunks.has(relative(root, path)));
    expect(fetched).toHaveLength(chunks.size);
    return {
      bytes: fetched.reduce((sum, { contents }) => sum + gzipSync(contents).length, 0),
      files: [...chunks].flatMap((chunk) => Object.keys(outputs[chunk].inputs)),
    };
  };
}

describe.for([sessions, adapter])("%s, gzipped,", async (entry) => {
  const fetchedFor = await split([entry, wasmDevice]);

  test("is under 300 KB on WebGPU, with the check of subgroup kernels", () => {
    const { bytes, files } = fetchedFor(entry, verifier);
    expect(bytes).toBeLessThan(300_000);
    expect(files).toContain("packages/kernels/src/operations/gemm/wgsl/tiled.ts");
    const unwanted = /(gemm|attention)\/(cuda|wat)\/|implicit\/(cuda|wat)|wabt|zod/;
    expect(files.filter((file) => unwanted.test(file))).toEqual([]);
  });

  test("is under 600 KB on WebAssembly, with the assembler", () => {
    const { bytes, files } = fetchedFor(entry, allFamilies, wasmDevice);
    expect(bytes).toBeLessThan(600_000);
    expect(files).toContain("packages/kernels/src/operations/gemm/wat/packed.ts");
    expect(files.some((file) => file.includes("wabt"))).toBe(true);
  });
});
