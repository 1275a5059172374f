import { openTestbed, verifyKernel } from "@kernelpick/autotune";
import type { Device } from "@kernelpick/gpu-backend";
import { type Check, type Family, gemmFamily, type Kernel, roundTo } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { type Faults, naiveGemm } from "./naive-gemm.js";

/** Spoils kernels in many ways, and expects verification to notice each. */
export function testVerification(device) {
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

  test.each(["f8", "f16", "bf16", "f32", "i8", "i32", "u8"] as const)(
    "%s values are written and compared exactly, through small bindings too",
    async (type) => {
      const special = type.includes("f")
        ? [Number.NaN, -Infinity, 2 ** -20, 3 * 2 ** -9, -0.5]
        : [0, 255, -128];
      const values = Array.from({ length: 2001 }, (_, index) =>
        roundTo(type, special[index] ?? index % 16),
      );
      const limits = { ...device.info.limits, bindingBytes: 1024 };
      const narrow = altered(device, { info: { ...device.info, limits } });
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
      expect((await compare(values.with(1999, 7))).fault).toContain("element 1999 is 15, not 7");
      expect((await compare(values.with(0, 7))).fault).toContain("element 0 is");
    },
  );

  test("a driver that launches nothing fails, even after it has worked", async () => {
    let working = true;
    const idle = altered(device, { run: async (commands) => device.run(working ? commands : []) });
    const options = { family: gemmFamily, problem: small, kernel: naiveGemm(language) };
    expect((await verifyKernel(idle, options)).fault).toBeUndefined();
    working = false;
    const { fault, inconclusive } = await verifyKernel(idle, options);
    expect(fault).toMatch(/the device compared 0 of \d+ elements/);
    expect(inconclusive).toBe(true);
  });

  test("all of a kernel's checks take one read-back", async () => {
    let reads = 0;
    const counting = altered(device, {
      read(range) {
        reads++;
        return device.read(range);
      },
    });
    const options = { family: gemmFamily, problem: small, kernel: naiveGemm(language) };
    expect((await verifyKernel(counting, options)).fault).toBeUndefined();
    expect(reads).toBe(device.view ? 0 : 1);
  });

  describe("with a reference on sampled rows", () => {
    const [m, n] = [70, 65];
    // With k = 1 and B all ones, each column of C is A.
    const problem = gemm({ m, n, k: 1 });
    const a = Array.from({ length: m }, (_, row) => row + 1);
    const sampling = (...columns: number[]): Check => ({
      name: "a sample",
      inputs: { a: { values: a }, b: { values: Array(n).fill(1) } },
      outputs: {
        c: {
          values: a,
          axes: [
            { extent: m, stride: 1, offsets: 1 },
            { extent: columns.length, stride: m, offsets: 0, positions: Uint32Array.from(columns) },
          ],
          written: [{ extent: m * n, stride: 1 }],
        },
      },
    });
    const faultOf = async (faults: Faults, check = sampling(3, 17, 3)) =>
      (await verify(naiveGemm(language, faults), problem, { ...gemmFamily, checks: () => [check] }))
        .fault;

    test("a right kernel passes, and a wrong element in the sample fails", async () => {
      expect(await faultOf({})).toBeUndefined();
      expect(await faultOf({ nudge: 1 }, sampling(3, 64))).toContain("element 4549 is 71, not 70");
    });

    test("the other rows must be written and finite, and no more", async () => {
      const lastIsMissing = '1 element of "c" is unwritten or not finite, such as element 4549';
      expect(await faultOf({ overrun: -1 })).toContain(lastIsMissing);
      expect(await faultOf({ nudge: Infinity })).toContain(lastIsMissing);
      expect(await faultOf({ overrun: 1 })).toContain('it wrote outside "c"');
    });
  });

  test("an input holds NaN before its offset, and past each sequence's length", async () => {
    const one = { extent: 1, stride: 0, offsets: 0 };
    const cache = {
      values: [1, 2, 3, 4, 5, 6],
      offset: 1,
      axes: [
        { extent: 2, stride: 1, offsets: 1 },
        { extent: 3, stride: 2, offsets: 2 },
        one,
        one,
        { extent: 3, stride: 6, offsets: 0 },
      ],
      ragged: { axis: 1, by: 4, lengths: Uint32Array.of(1, 0, 3) },
    };
    const testbed = await openTestbed(device, {
      family: {
        ...gemmFamily,
        operands: () => [{ name: "x", type: "f32", length: 19, access: "read-write" }],
      },
      problem: small,
      cache: "warm",
      checks: [{ name: "ragged", inputs: { x: cache }, outputs: { x: cache } }],
    });
    const bytes = new Uint8Array(await device.read((await testbed.operands()).x));
    const floats = new Float32Array(bytes.buffer);
    expect([...floats]).toEqual([NaN, 1, 2, ...Array(10).fill(NaN), 1, 2, 3, 4, 5, 6]);
    expect(await testbed.verify({ commands: () => [] })).toEqual({ relativeError: 0 });
    floats[18] = 7;
    expect((await testbed.compare({ x: bytes })).fault).toContain("element 18 is 7, not 6");
    testbed.dispose();
  });
}

function altered(device: Device, changes: Partial<Device>): Device {
  return new Proxy(device, {
    get: (target, key) =>
      Reflect.get(changes, key) ?? (key === "info" ? target.info : target[key]?.bind(target)),
  });
}
