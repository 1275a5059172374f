import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { exportTorchPackage } from "@kernelpick/selector";
import { expect } from "vitest";
import { scratchFolder } from "../../../../test/command.js";
import { released } from "../../../../test/compatibility/fixture.js";
import { cudaHeaders } from "../../../../test/programs.js";
import { writeTorchPackage } from "../../src/export/torch-package.js";
import { selectorFor } from "./selector.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const python = process.env.KERNELPICK_PYTHON;

/** For `skipIf`. */
export const lacksPyTorch = !(python && cudaHeaders) && !process.env.CI;

const { hopper } = released("devices.json");
export const device = { ...hopper, features: [...hopper.features, "fp8"] };

/** The export must bring kernels for these by itself, as for a workload that was not recorded. */
const isLeftUntuned = /^elementwise:formula=(?!silu)|^norm:.*(kind=rms,type=f32|residual=true)/;

function withRecordingDriver(cwd: string) {
  const driver = here("../../../../packages/selector/test/fixtures/recording-driver.c");
  execFileSync("cc", ["-shared", "-fPIC", `-I${cudaHeaders}`, driver, "-o", "libcuda.so.1"], {
    cwd,
  });
  return { LD_LIBRARY_PATH: cwd, KERNELPICK_NVRTC: "libcuda.so.1", MAJOR: "9" };
}

/** The package without a selector, as `recorder`. */
export function writeRecorder(cwd: string) {
  mkdirSync(join(cwd, "recorder"));
  for (const [name, text] of Object.entries(exportTorchPackage())) {
    writeFileSync(join(cwd, "recorder", name), text);
  }
}

/**
 * Records the cases' problems, exports a package for them, and runs some Python tests on it. Without
 * a card, its kernels are emulated on the processor.
 */
export async function expectToPass(modules: string[], card?) {
  const cwd = scratchFolder();
  const env = {
    ...process.env,
    ...(card ? { KERNELPICK_TORCH_DEVICE: "cuda" } : withRecordingDriver(cwd)),
    XDG_CACHE_HOME: cwd,
    OMP_NUM_THREADS: "1",
    PYTHONPATH: [cwd, here(".")].join(":"),
    PYTHONDONTWRITEBYTECODE: "1",
  };

  writeRecorder(cwd);
  const problems = JSON.parse(execFileSync(python, ["-m", "cases"], { cwd, env }).toString());
  const tuned = problems.filter((text) => !isLeftUntuned.test(text));
  const selector = selectorFor(tuned, card ?? device, ["gemm:m=7,n=7,k=7"]);
  await writeTorchPackage(join(cwd, "tuned"), selector, "selector.json");

  const { status, stderr } = spawnSync(python, ["-m", "unittest", ...modules], { cwd, env });
  expect(status, stderr.toString()).toBe(0);
}
