import { inChild } from "../in-child.js";
import { type Contender, enterKernel, type Peer } from "../kernels/peer.js";
import { onnxRuntimePackages } from "./onnxruntime.js";
import { tfjsPackages } from "./tfjs.js";
import type captureShaders from "./webgpu-shaders.child.js";

/** The shaders that onnxruntime-web and tfjs launch on this device, run as our kernels are. */
export const webGpuShaders: Peer = {
  needs: { packages: [...onnxRuntimePackages, ...tfjsPackages.webgpu] },
  async open(problems) {
    // The engine would otherwise spend long optimising onnxruntime, for calls that are not timed.
    const options = { nodeFlags: ["--liftoff-only"] };
    const captured = await inChild<typeof captureShaders>("webgpu-shaders", [problems], options);
    return {
      async enter(race): Promise<Contender[]> {
        const contenders: Contender[] = [];
        for (const kernel of captured[problems.indexOf(race.problem)] ?? []) {
          contenders.push(await enterKernel(race, kernel));
        }
        return contenders;
      },
    };
  },
};
