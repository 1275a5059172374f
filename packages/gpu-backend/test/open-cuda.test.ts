import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksProgram } from "../../../test/programs.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

describe.skipIf(process.platform !== "linux" || lacksProgram("gcc", "python3"))(
  "opening CUDA",
  () => {
    const root = mkdtempSync(join(tmpdir(), "kernelpick-"));
    afterAll(() => rmSync(root, { recursive: true }));

    function build(folder: string, file: string, ...words: string[]) {
      mkdirSync(join(root, folder), { recursive: true });
      const output = ["-o", join(root, folder, file), `-Wl,-soname,${file}`];
      execFileSync("gcc", ["-shared", "-fPIC", "-w", ...output, ...words]);
    }

    function buildNvrtc(folder: string, major: number, oldest: number, newest: number) {
      const macros = [`-DMAJOR=${major}`, `-DOLDEST=${oldest}`, `-DNEWEST=${newest}`];
      build(folder, `libnvrtc.so.${major}`, ...macros, here("fixtures/stand-in-nvrtc.c"));
      build(folder, `libnvrtc-builtins.so.${major}.9`, "-x", "c", "/dev/null");
    }

    beforeAll(() => {
      // The driver's other functions do nothing, and succeed.
      const names = readFileSync(here("../src/cuda/driver.ts"), "utf8").match(
        /(?<=^ {2})cu\w+(?=:)/gm,
      );
      const rest = names.map((name) => `__attribute__((weak)) int ${name}() { return 0; }`);
      writeFileSync(join(root, "rest.c"), rest.join("\n"));
      build("driver", "libcuda.so.1", here("fixtures/stand-in-driver.c"), join(root, "rest.c"));
      buildNvrtc("conda-13/lib", 13, 75, 120);
      buildNvrtc("pip-13/nvidia/cu13/lib", 13, 75, 120);
      buildNvrtc("pip-12/nvidia/cuda_nvrtc/lib", 12, 50, 90);
    });

    const script = `
    import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
    try {
      const device = await openCudaDevice();
      const launch = { entry: "main", arguments: [], grid: [1, 1, 1], overlapsPrevious: true };
      await device.run([{ ...launch, program: await device.compile("") }]);
      console.log(device.info.compiler);
    } catch ({ fault, message }) {
      console.log(fault, message);
    }`;

    function open(capability: number, version: number, { conda = "", pip = "" }) {
      const env = {
        PATH: process.env.PATH,
        LD_LIBRARY_PATH: join(root, "driver"),
        CONDA_PREFIX: join(root, conda),
        PYTHONPATH: join(root, pip),
        CAPABILITY: String(capability),
        VERSION: String(version),
      };
      const options = { cwd: here(".."), env, input: script, encoding: "utf8" } as const;
      return execFileSync(process.execPath, ["--input-type=module"], options);
    }

    const both = { conda: "conda-13", pip: "pip-12" };

    test("takes conda's NVRTC, and pip's with the builtins beside it", () => {
      expect(open(90, 13000, both)).toContain("NVRTC 13.9");
      expect(open(90, 13000, { pip: "pip-13" })).toContain("NVRTC 13.9");
    });

    test("goes on to an NVRTC that knows the card, and that the driver can load", () => {
      expect(open(70, 13000, both)).toMatch(/^NVRTC 12.9$/m);
      expect(open(90, 12060, both)).toMatch(/^NVRTC 12.9$/m);
    });

    test("is unavailable if none will do, and names the card and the versions", () => {
      expect(open(120, 13000, { pip: "pip-12" })).toMatch(
        /^unavailable .*Some Card \(sm_120, driver .*CUDA 13\.0\).*NVRTC 12\.9: invalid architecture/,
      );
      expect(open(61, 12060, both)).toMatch(/^unavailable Some Card \(sm_61.* older than sm_70/);
    });

    test("overlaps launches only on a driver whose graphs can hold that", () => {
      expect(open(90, 12030, both)).toContain("launched with 1 attributes");
      expect(open(90, 12020, both)).toContain("launched with 0 attributes");
    });
  },
);
