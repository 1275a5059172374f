import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** For `skipIf`. Never true in CI, where an absent program has to fail. */
export const lacksProgram = (...programs: string[]) =>
  !process.env.CI && programs.some((program) => spawnSync(program, ["--version"]).status !== 0);

/** The folder of the driver's and NVRTC's headers, where a toolkit is installed. */
export const cudaHeaders = ["include", "targets/x86_64-linux/include"]
  .map((folder) => join(process.env.CUDA_HOME ?? "/usr/local/cuda", folder))
  .find((folder) => existsSync(join(folder, "nvrtc.h")));
