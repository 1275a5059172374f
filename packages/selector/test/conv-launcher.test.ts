import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { convFamily, joinChoice, resolveKernel } from "@kernelpick/kernels";
import { convSchema } from "@kernelpick/problem-key";
import { createSelector, exportSelector } from "@kernelpick/selector";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { released } from "../../../test/compatibility/fixture.js";
import { cudaHeaders } from "../../../test/programs.js";

const { hopper } = released("devices.json");
const sizes = {
  channels: 64,
  height: 20,
  width: 30,
  filters: 64,
  kernel: 3,
  stride: 2,
  strideWidth: 1,
  pad: 1,
  padLeft: 0,
};
const problem = convSchema.make({ ...sizes, type: "f16", layout: "nhwc" });
const tuned = { variant: "cudaWgmma", parameters: { tileN: 32 } };
const kernel = resolveKernel(convFamily, joinChoice(convFamily, tuned, problem, hopper));
const selector = createSelector({
  devices: [hopper],
  schemas: { conv: "built-in" },
  kernels: [{ name: kernel.name, predicate: kernel.predicate }],
  library: {
    kind: "map",
    feature: "op",
    entries: [{ value: "conv", library: { kind: "single", kernel: 0 } }],
  },
});

const exported = (language) => exportSelector(selector, language, { withKernels: () => kernel });

const callers = {
  c(cwd: string) {
    writeFileSync(join(cwd, "tuned.h"), exported("c"));
    const main = `#include "tuned.h"
      int main(void) {
        kernelpick_launcher launcher; kernelpick_workspace workspace = {(void *)65536, 1 << 20};
        kernelpick_conv_problem problem = kernelpick_conv(1, 64, 20, 30, 64, 3, 2, 1, 1, 0, KERNELPICK_F16, KERNELPICK_NHWC);
        problem.strideWidth = 1, problem.padLeft = problem.padRight = 0;
        kernelpick_open(&launcher);
        return kernelpick_run_conv(&launcher, &problem, (void *)256, (void *)512, (void *)768, 0, 0, workspace, 0) != kernelpick_ran;
      }\n`;
    writeFileSync(join(cwd, "main.c"), main);
    execFileSync("cc", ["-isystem", cudaHeaders, "main.c", "./libcuda.so.1", "-lm"], { cwd });
    return ["./a.out"];
  },
  python(cwd: string) {
    writeFileSync(join(cwd, "tuned.py"), exported("python"));
    const script = `
import json, sys, tuned
assert tuned.Launcher(nvrtc="libcuda.so.1").conv(json.loads(sys.argv[1]), 256, 512, 768, workspace=(65536, 1 << 20))`;
    return ["python3", "-c", script, JSON.stringify(problem)];
  },
};

test.skipIf(!cudaHeaders && !process.env.CI).each(["c", "python"])(
  "a launcher in %s tells the driver where a convolution's windows lie",
  (language) => {
    const cwd = scratchFolder();
    const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
    execFileSync("cc", ["-shared", "-fPIC", `-I${cudaHeaders}`, driver, "-o", "libcuda.so.1"], {
      cwd,
    });
    const [program, ...words] = callers[language](cwd);
    const env = { ...process.env, LD_LIBRARY_PATH: cwd, XDG_CACHE_HOME: cwd, MAJOR: "9" };
    const lines = execFileSync(program, words, { cwd, env }).toString().trim().split("\n");
    const records = lines.map((line) => JSON.parse(line));
    expect(records).toContainEqual({ windows: [64, 32, 0, -2, 1, -1, -1, 2] });
    // The output has 10 × 28 pixels, which make nine tiles.
    expect(records.at(-1).launch[0]).toBe(9);
  },
);
