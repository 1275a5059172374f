import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { DeviceError } from "../device-error.js";
import {
  bindFunctions,
  type Handle,
  hasLargeStack,
  loadLibrary,
  receiveHandle,
  receiveText,
} from "./native.js";

/** Compiles CUDA C++ to machine code. It needs no GPU. */
export interface CudaCompiler {
  /** Such as `NVRTC 13.0`. */
  readonly version: string;
  /**
   * Resolves to a cubin for an architecture such as `sm_90`. Compilations run in parallel on
   * Node's thread pool, whose size `UV_THREADPOOL_SIZE` sets.
   */
  compile(source: string, architecture: string): Promise<Uint8Array>;
}

/** How to set up a {@link CudaCompiler}. */
export interface CudaCompilerOptions {
  /** Where to keep cubins, so that a later run compiles nothing twice. */
  readonly cacheFolder?: string;
}

const signatures = {
  nvrtcVersion: "void*, void*",
  nvrtcCreateProgram: "void*, str, str, int, void*, void*",
  nvrtcCompileProgram: "uint64, int, const char**",
  nvrtcGetProgramLogSize: "uint64, void*",
  nvrtcGetProgramLog: "uint64, void*",
  nvrtcGetCUBINSize: "uint64, void*",
  nvrtcGetCUBIN: "uint64, void*",
  nvrtcDestroyProgram: "void*",
};

/** Loads NVRTC: the file that `KERNELPICK_NVRTC` names, or else the system's. */
export function openCudaCompiler({ cacheFolder }: CudaCompilerOptions = {}): CudaCompiler {
  const named = process.env.KERNELPICK_NVRTC;
  const files = named ? [named] : ["libnvrtc.so.13", "libnvrtc.so.12"];
  const nvrtc = bindFunctions(loadLibrary("NVRTC", files), signatures);
  const compileProgram = hasLargeStack()
    ? promisify<Handle, number, string[], number>(nvrtc.nvrtcCompileProgram.async)
    : nvrtc.nvrtcCompileProgram;
  const [major, minor] = [new Int32Array(1), new Int32Array(1)];
  nvrtc.nvrtcVersion(major, minor);
  const version = `NVRTC ${major[0]}.${minor[0]}`;

  async function build(source: string, options: string[]): Promise<Uint8Array> {
    const program = receiveHandle((created) =>
      nvrtc.nvrtcCreateProgram(created, source, "kernel.cu", 0, null, null),
    );
    try {
      const status = await compileProgram(program, options.length, options);
      if (status !== 0) {
        const bytes = Number(receiveHandle((size) => nvrtc.nvrtcGetProgramLogSize(program, size)));
        const log = receiveText(bytes, (text) => nvrtc.nvrtcGetProgramLog(program, text));
        throw new DeviceError("compile-failed", log.trim() || `NVRTC gave status ${status}`);
      }
      const bytes = receiveHandle((size) => nvrtc.nvrtcGetCUBINSize(program, size));
      const cubin = new Uint8Array(Number(bytes));
      nvrtc.nvrtcGetCUBIN(program, cubin);
      return cubin;
    } finally {
      nvrtc.nvrtcDestroyProgram(BigUint64Array.of(program));
    }
  }

  return {
    version,
    compile(source: string, architecture: string): Promise<Uint8Array> {
      // Only the architecture-specific target of Hopper accepts wgmma.
      const target = architecture === "sm_90" ? "sm_90a" : architecture;
      const options = [`--gpu-architecture=${target}`, "--std=c++17"];
      if (!cacheFolder) return build(source, options);
      const hash = createHash("sha256").update(JSON.stringify([version, options, source]));
      return cached(cacheFolder, `${hash.digest("hex")}.cubin`, () => build(source, options));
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
