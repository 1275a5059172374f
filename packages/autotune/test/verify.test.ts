import { verifyKernel } from "@kernelpick/autotune";
import type { Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { type Family, gemmFamily, type Kernel } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../test/devices.js";
import { cudaProbeSource } from "../src/verify/probe-cuda.js";
import { type Faults, naiveGemm } from "./naive-gemm.js";

describeCudaCompiler((compiler) => {
  test("the probe compiles", async () => {
    expect((await compiler.compile(cudaProbeSource, "sm_75")).length).toBeGreaterThan(0);
  });
});

describeEachDevice(["cuda", "webgpu", "wasm"], (device) => {
  const { language } = device.info;
  const small = gemm({ m: 70, n: 65, k: 33 });
  const verify = (kernel: Kernel, problem = small, family: Family = gemmFamily) =>
    verifyKernel(device, { family, problem, kernel });

  describe.each([small, gemm({ m: 8, n: 2, k: 500_000 })])("at k = $k", (problem) => {
    const faultOf = async (faults: Faults) =>
      (await verify(naiveGemm(language, faults), problem)).fault;

    test("a right kernel passes, with the error of f32", async () => {
      const { fault, relativeError } = await verify(naiveGemm(language), problem);
      expect(fault).toBeUndefined();
      expect(relativeError).toBeGreaterThan(1e-8);
      expect(relativeError).toBeLessThan(2e-5);
    });

    test("all zeros fail", async () => {
      expect(await faultOf({ shrink: 1 })).toMatch(/elements of "c" are wrong/);
    });

    test("one dropped k-tile fails, and so does one dropped product", async () => {
      expect(await faultOf({ dropped: 8 })).toMatch(/wrong/);
      expect(await faultOf({ dropped: 1 })).toMatch(/wrong/);
    });

    test("one slightly wrong element fails, and is named", async () => {
      const last = problem.m * problem.n - 1;
      expect(await faultOf({ nudge: 1 / 64 })).toContain(
        `1 element of "c" is wrong: element ${last} is`,
      );
    });
  });

  test("an unwritten element fails", async () => {
    const { fault } = await verify(naiveGemm(language, { overrun: -1 }));
    expect(fault).toContain("is NaN or unwritten");
  });

  test("a write past the output fails", async () => {
    const { fault } = await verify(naiveGemm(language, { overrun: 1 }));
    expect(fault).toBe('on random numbers, it wrote outside "c"');
  });

  test("a write into the padding between columns fails", async () => {
    const { fault } = await verify(naiveGemm(language), gemm({ m: 8, n: 2, k: 4, ldc: 9 }));
    expect(fault).toContain('it wrote outside "c"');
  });

  test("a write to an input fails", async () => {
    const claimsToRead: Family = {
      ...gemmFamily,
      operands: () => gemmFamily.operands(small).map((operand) => ({ ...operand, access: "read" })),
      checks: async () =>
        (await gemmFamily.checks(small, 1)).map(({ name, inputs }) => ({
          name,
          inputs: { ...inputs, c: { values: [0] } },
          outputs: {},
        })),
    };
    const { fault } = await verify(naiveGemm(language), small, claimsToRead);
    expect(fault).toBe('on random numbers, it wrote to the input "c"');
  });

  test("an error the size of TF32's fails", async () => {
    const { fault } = await verify(naiveGemm(language, { shrink: 2 ** -12 }));
    expect(fault).toMatch(/^on random numbers/);
  });

  test.each(["f16", "bf16", "f32", "i32", "u8"] as const)(
    "%s values are written and compared exactly, through small bindings too",
    async (type) => {
      const special = type.includes("f") ? [Number.NaN, -Infinity, 2 ** -20, -0.5] : [0, 255];
      const values = Array.from({ length: 2001 }, (_, index) => special[index] ?? index % 200);
      const limits = { ...device.info.limits, bindingBytes: 1024 };
      const narrow = withInfo(device, { limits });
      const unchanged = { ...naiveGemm(language), derived: {}, launches: [] };
      const compare = (expected: number[]) =>
        verifyKernel(narrow, {
          kernel: unchanged,
          problem: small,
          family: {
            ...gemmFamily,
            operands: () => [{ name: "x", type, length: values.length, access: "read-write" }],
            checks: () => [
              { name: "values", inputs: { x: { values } }, outputs: { x: { values: expected } } },
            ],
          },
        });
      expect(await compare(values)).toEqual({ relativeError: 0 });
      expect((await compare(values.with(1999, 7))).fault).toContain("element 1999 is 199, not 7");
      expect((await compare(values.with(0, 7))).fault).toContain("element 0 is");
    },
  );
});

function withInfo(device: Device, changes: Partial<DeviceInfo>): Device {
  const info = { ...device.info, ...changes };
  return new Proxy(device, {
    get: (target, key) => (key === "info" ? info : Reflect.get(target, key)?.bind(target)),
  });
}
