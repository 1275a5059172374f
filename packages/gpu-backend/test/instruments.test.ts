import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { instruments } from "@kernelpick/gpu-backend/instruments";
import { expect, test } from "vitest";
import { describeCudaCompiler } from "../../../test/devices.js";
import { probeSource } from "../src/cuda/probe.js";

describeCudaCompiler((compiler) => {
  const { traits, ceilingKernels } = instruments.cuda;
  test.each([
    ["probe", probeSource],
    ["ceilings' source", ceilingKernels({ limits: {} } as DeviceInfo).source],
    ["foreign kernel", traits.foreignKernel?.source],
  ])("the %s compiles", async (_name, source) => {
    expect((await compiler.compile(source, "sm_75")).length).toBeGreaterThan(0);
  });
});
