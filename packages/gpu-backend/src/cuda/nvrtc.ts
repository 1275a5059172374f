import { dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import type { LibraryHandle } from "koffi";
import pLimit from "p-limit";
import { DeviceError } from "../device-error.js";
import { libraryPaths } from "./libraries.js";
import {
  bindFunctions,
  type Handle,
  hasLargeStack,
  loadNative,
  receiveHandle,
  receiveText,
} from "./native.js";
import { standardHeaders } from "./standard-headers.js";

/** One installed copy of NVIDIA's compiler library. */
export interface Nvrtc {
  /** Its file, or the name under which the system's loader found it. */
  readonly path: string;
  /** Such as `NVRTC 13.0`. */
  readonly version: string;
  compile(source: string, options: string[]): Promise<Uint8Array>;
}

const signatures = {
  nvrtcVersion: "void*, void*",
  nvrtcCreateProgram: "void*, str, str, int, const char**, const char**",
  nvrtcCompileProgram: "uint64, int, const char**",
  nvrtcGetProgramLogSize: "uint64, void*",
  nvrtcGetProgramLog: "uint64, void*",
  nvrtcGetCUBINSize: "uint64, void*",
  nvrtcGetCUBIN: "uint64, void*",
  nvrtcDestroyProgram: "void*",
};

const files = ["libnvrtc.so.13", "libnvrtc.so.12"];

/** koffi unloads a library that nothing refers to. */
const resident = new Set<LibraryHandle>();

/** koffi throws when more than 256 calls wait for its threads, and a model may have more kernels. */
const inTurn = pLimit(128);

/** Loads each in turn, or only the one that `KERNELPICK_NVRTC` names. Throws if there is none. */
export function* installedNvrtcs(): Generator<Nvrtc> {
  const named = process.env.KERNELPICK_NVRTC;
  let isFound = false;
  for (const path of named ? [named] : libraryPaths(files)) {
    const library = loadNative(path);
    if (!library) continue;
    isFound = true;
    yield bindNvrtc(library, path);
  }
  if (isFound) return;
  const wayOut = "install a CUDA toolkit, conda's cuda-nvrtc or pip's nvidia-cuda-nvrtc";
  const message = `cannot load NVRTC (${named ?? `${files.join(" or ")}; ${wayOut}`})`;
  throw new DeviceError("unavailable", message);
}

function bindNvrtc(library: LibraryHandle, path: string): Nvrtc {
  const nvrtc = bindFunctions(library, signatures);
  const compileProgram = hasLargeStack()
    ? promisify<Handle, number, string[], number>(nvrtc.nvrtcCompileProgram.async)
    : nvrtc.nvrtcCompileProgram;
  const [major, minor] = [new Int32Array(1), new Int32Array(1)];
  nvrtc.nvrtcVersion(major, minor);
  const release = `${major[0]}.${minor[0]}`;
  // NVRTC asks the loader for this by name, which does not look beside pip's copy.
  const builtins =
    isAbsolute(path) && loadNative(join(dirname(path), `libnvrtc-builtins.so.${release}`));
  if (builtins) resident.add(builtins);
  const [names, headers] = [Object.keys(standardHeaders), Object.values(standardHeaders)];

  async function compile(source: string, options: string[]): Promise<Uint8Array> {
    const program = receiveHandle((created) =>
      nvrtc.nvrtcCreateProgram(created, source, "kernel.cu", names.length, headers, names),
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
    path,
    version: `NVRTC ${release}`,
    compile: (source, options) => inTurn(compile, source, options),
  };
}
