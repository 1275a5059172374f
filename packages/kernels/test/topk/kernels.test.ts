import { openDawnDevice } from "@kernelpick/gpu-backend/dawn";
import { resolveKernel, topkFamily } from "@kernelpick/kernels";
import { topk } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../../test/devices.js";
import { testTopkPaths } from "./kernels-on-device.js";

describeEachDevice(["wasm", "cuda"], testTopkPaths);

describeEachDevice(["webgpu"], () => {
  test("the untuned choices compile on the barest device that WebGPU allows", async () => {
    const bare = await openDawnDevice({ limits: "default", features: [] });
    const problem = topk({ rows: 8, n: 2 ** 20, k: 512, type: "f16" });
    const choices = topkFamily.defaults(problem, bare.info);
    expect(choices.map(({ variant }) => variant).sort()).toEqual([
      "wgsl-pages",
      "wgsl-radix",
      "wgsl-sieve",
    ]);
    for (const choice of choices) await bare.compile(resolveKernel(topkFamily, choice).source);
    bare.dispose();
  });
});
