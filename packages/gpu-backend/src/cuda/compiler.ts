import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digestHeaders, hasIncludes, optionsOf } from "./includes.js";
import { toolkitIncludes } from "./libraries.js";
import { installedNvrtcs, type Nvrtc } from "./nvrtc.js";

/** Compiles CUDA C++ to machine code. It needs no GPU. */
export interface CudaCompiler {
  /** Such as `NVRTC 13.0`. */
  readonly version: string;
  /**
   * Resolves to a cubin for an architecture such as `sm_90`. Compilations run in parallel on
   * Node's thread pool, whose size `UV_THREADPOOL_SIZE` sets. The source may include the toolkit's
   * headers, and give further options as JSON on its first line: `// NVRTC: ["--use_fast_math"]`.
   */
  compile(source: string, architecture: string): Promise<Uint8Array>;
}

/** How to set up a {@link CudaCompiler}. */
export interface CudaCompilerOptions {
  /** Where to keep cubins, so that a later run compiles nothing twice. */
  readonly cacheFolder?: string;
}

/**
 * Loads NVRTC: the file that `KERNELPICK_NVRTC` names, or else the first that is installed.
 *
 * @param options - The folder in which compiled kernels are kept.
 * @example
 * ```js
 * import { openCudaCompiler } from "@kernelpick/gpu-backend/cuda";
 *
 * const source = 'extern "C" __global__ void clear(float* x) { x[threadIdx.x] = 0; }';
 * const cubin = await openCudaCompiler().compile(source, "sm_90");
 * console.log(cubin.length > 0); // → true
 * ```
 */
export function openCudaCompiler(options: CudaCompilerOptions = {}): CudaCompiler {
  const [nvrtc] = installedNvrtcs();
  return compilerOn(nvrtc as Nvrtc, options);
}

export function compilerOn(nvrtc: Nvrtc, { cacheFolder }: CudaCompilerOptions): CudaCompiler {
  const { version } = nvrtc;
  return {
    version,
    async compile(source: string, architecture: string): Promise<Uint8Array> {
      // Only the architecture-specific target of Hopper accepts wgmma.
      const target = architecture === "sm_90" ? "sm_90a" : architecture;
      const asked = optionsOf(source);
      const isDialectSet = asked.some((option) => /^--?std=/.test(option));
      const toolkit = hasIncludes(source) ? toolkitIncludes(nvrtc.path) : [];
      const options = [
        `--gpu-architecture=${target}`,
        ...(isDialectSet ? [] : ["--std=c++17"]),
        ...asked,
        ...toolkit.map((folder) => `-I${folder}`),
      ];
      const build = (): Promise<Uint8Array> => nvrtc.compile(source, options);
      if (!cacheFolder) return build();
      const inputs = JSON.stringify([version, options, source]) + digestHeaders(source);
      const hash = createHash("sha256").update(inputs);
      return cached(cacheFolder, `${hash.digest("hex")}.cubin`, build);
    },
  };
}

async function cached(
  folder: string,
  name: string,
  make: () => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const path = join(folder, name);
  const kept = await readFile(path).catch(() => undefined);
  if (kept) return kept;
  const made = await make();
  // Renamed into place, so that no reader sees half a file. A cache that cannot be written only
  // costs time.
  const partial = `${path}.${randomUUID()}`;
  await mkdir(folder, { recursive: true })
    .then(() => writeFile(partial, made, { flush: true }))
    .then(() => rename(partial, path))
    .catch(() => undefined);
  return made;
}
