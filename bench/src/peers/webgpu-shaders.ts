import { type BufferRange, type Dispatch, rangeOf } from "@kernelpick/gpu-backend";
import { type Buffers, bindKernel, type Kernel } from "@kernelpick/kernels";
import { convSchema } from "@kernelpick/problem-key";
import { inChild } from "../in-child.js";
import { type Contender, enterKernel, type Peer, type Race } from "../kernels/peer.js";
import { enterConvShaders } from "./conv-shaders.js";
import { onnxNodeOf, tablesOf } from "./onnx-nodes.js";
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
          contenders.push(await enterShaders(race, kernel));
        }
        return contenders;
      },
    };
  },
};

/** A kernel is given its operands and its scratch memory alone, so one that reads tables is bound here. */
async function enterShaders(race: Race, kernel: Kernel): Promise<Contender> {
  const { device, problem } = race;
  if (problem.op === convSchema.op) return enterConvShaders(race, kernel);
  const tables = new Map(tablesOf(onnxNodeOf(problem)));
  if (tables.size === 0) return enterKernel(race, kernel);
  const [program, bound] = [
    await device.compile(kernel.source),
    bindKernel(kernel, problem, device.info),
  ];
  const own: Record<string, BufferRange> = {};
  for (const { name, bytes } of bound.scratch) own[name] = rangeOf(await device.allocate(bytes));
  for (const [name, table] of tables) {
    own[name] = rangeOf(await device.allocate(table.byteLength));
    device.write(own[name], table);
  }
  const commands = (operands: Buffers): Dispatch[] =>
    bound.dispatches(program, { ...operands, ...own });
  return {
    ...(await enterKernel(race, { name: kernel.name, commands })),
    dispose(): void {
      for (const held of [program, ...Object.values(own).map(({ buffer }) => buffer)])
        held.dispose();
    },
  };
}
