// Most WebGPU devices grant only what is asked for, and compatibility mode grants less still.
import { openTestbed } from "@kernelpick/autotune";
import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { builtInFamilies, fftFamily, resolveKernel } from "@kernelpick/kernels";
import { fft } from "@kernelpick/problem-key";
import { afterAll, describe, expect, test } from "vitest";
import { TrialExecutor } from "../packages/autotune/src/runner/trial-executor.js";
import { describeEachDevice, expectCorrect } from "./devices.js";
import { samples } from "./samples.js";

test("every family has a sample", () => {
  expect(new Set(samples.map(({ family }) => family))).toEqual(new Set(builtInFamilies));
});

describeEachDevice(["webgpu"], () => {
  describe.each(["core", "compatibility"])(
    "with the default limits of %s",
    async (featureLevel) => {
      const adapter = await (await loadDawn()).requestAdapter({ featureLevel });
      const gpuDevice = await adapter.requestDevice();
      const device = webGpuDevice(gpuDevice);
      afterAll(() => gpuDevice.destroy());

      test("the limits are those that WebGPU promises", () => {
        const threadsPerGroup = featureLevel === "core" ? 256 : 128;
        expect(device.info.limits).toMatchObject({ threadsPerGroup, sharedBytesPerGroup: 16384 });
      });

      test.for(samples)("$text runs", async ({ family, problem }) => {
        expect(family.refusal(problem, device.info)).toBeUndefined();
        await expectCorrect(device, family, family.defaults(problem, device.info)[0], problem);
      });

      test("the tuner can measure its ceilings, and verify and time a kernel", async () => {
        const [{ family, problem }] = samples;
        const executor = new TrialExecutor({ device, families: [family] });
        expect((await executor.ceilings()).flopsPerMicro).toBeGreaterThan(0);
        const testbed = await openTestbed(device, { family, problem, between: true });
        const timer = await testbed.time(
          resolveKernel(family, family.defaults(problem, device.info)[0]),
        );
        expect(await timer.sample()).toBeGreaterThan(0);
        testbed.dispose();
      });

      test("every short FFT has a plan", () => {
        const lengths = Array.from({ length: 130 }, (_, n) => n + 1);
        const refused = ["c2c", "r2c"].flatMap((kind) =>
          lengths.filter((n) => fftFamily.refusal(fft({ n, kind }), device.info)),
        );
        expect(refused).toEqual([]);
      });
    },
  );
});
