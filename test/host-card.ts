import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, vi } from "vitest";
import { cudaHeaders, lacksProgram } from "./programs.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** For `skipIf`. */
export const lacksHostCard = (!cudaHeaders && !process.env.CI) || lacksProgram("gcc", "g++");

/**
 * Builds stand-ins for CUDA's driver, NVRTC, cuBLASLt and cuFFT that compute on the processor. The
 * processes that a file's tests start will find them. Gives the folder that they lie in.
 */
export function useHostCard() {
  const folder = join(tmpdir(), `kernelpick-${randomUUID()}`);
  beforeAll(() => {
    mkdirSync(folder);
    for (const [name, value] of Object.entries(build(folder))) vi.stubEnv(name, value);
    return () => {
      vi.unstubAllEnvs();
      rmSync(folder, { recursive: true });
    };
  });
  return folder;
}

function build(folder: string) {
  // The functions that the fixtures leave out do nothing, and succeed.
  const callers = ["driver.ts", "nvrtc.ts"].map(
    (file) => `../packages/gpu-backend/src/cuda/${file}`,
  );
  const text = [...callers, "../packages/selector/python/driver.py"]
    .map((path) => readFileSync(here(path), "utf8"))
    .join();
  const names = new Set(text.match(/\b(cu|nvrtc)[A-Z]\w+/g));
  const rest = [...names].map((name) => `__attribute__((weak)) int ${name}() { return 0; }`);
  writeFileSync(join(folder, "rest.c"), rest.join("\n"));
  copyFileSync(here("fixtures/host-kernel.h"), join(folder, "host-kernel.h"));
  const sources = [here("fixtures/host-driver.c"), here("fixtures/host-libraries.c"), "rest.c"];
  const flags = ["-shared", "-fPIC", "-w", `-I${cudaHeaders}`, "-o", "libcuda.so.1"];
  execFileSync("gcc", [...flags, ...sources, "-lm"], { cwd: folder });
  for (const name of ["libnvrtc.so.12", "libcublasLt.so.13", "libcufft.so.12"]) {
    symlinkSync("libcuda.so.1", join(folder, name));
  }
  return {
    HOST_CARD: folder,
    LD_LIBRARY_PATH: folder,
    XDG_CACHE_HOME: folder,
    KERNELPICK_NVRTC: join(folder, "libnvrtc.so.12"),
  };
}
