import { type BufferRange, rangeOf } from "@kernelpick/gpu-backend";
import { bindKernel, type Kernel, type Launch } from "@kernelpick/kernels";
import { type Contender, type Race, verifyOutputs } from "../kernels/peer.js";
import { readWeights } from "./conv-tensors.js";

const allowedError = 1e-5;

function buffersOf(launch: Launch): string[] {
  return launch.arguments.flatMap((argument) => ("buffer" in argument ? argument.buffer : []));
}

/** In a model, a library rearranges its weights only once. */
function rearrangesWeights(launch: Launch): boolean {
  const buffers = buffersOf(launch);
  return buffers.length === 2 && buffers.includes("weights");
}

/**
 * A library's shaders are verified on the weights in its own order. They are timed on ours, which
 * are the same numbers in another order, so that they rotate past the cache as they do for us.
 */
export async function enterConvShaders(race: Race, kernel: Kernel): Promise<Contender> {
  const { device, problem, testbed, sampleMicros } = race;
  const program = await device.compile(kernel.source);
  const whole = bindKernel(kernel, problem, device.info);
  const operands = await testbed.operands();
  const weights = await readWeights(race, kernel.name.startsWith("tfjs") ? "tfjs" : "onnx");
  const allocate = async (bytes: number): Promise<BufferRange> =>
    rangeOf(await device.allocate(bytes));
  const scratch: Record<string, BufferRange> = {};
  for (const { name, bytes } of whole.scratch) scratch[name] = await allocate(bytes);
  const own = {
    weights: await allocate(operands.weights?.bytes ?? 0),
    output: await allocate(operands.output?.bytes ?? 0),
  };
  device.write(own.weights, weights);
  await device.run(whole.dispatches(program, { ...operands, ...scratch, ...own }));
  const output = new Uint8Array(await device.read(own.output));
  const relativeError = await verifyOutputs(race, kernel.name, { output }, allowedError);

  const rearranged = kernel.launches.filter(rearrangesWeights).flatMap(buffersOf);
  const launches = kernel.launches.filter((launch) => !rearrangesWeights(launch));
  const steady = bindKernel({ ...kernel, launches }, problem, device.info);
  const { sample } = await testbed.time(
    {
      commands(set) {
        const standIns = Object.fromEntries(
          rearranged.map((name) => [name, set.weights as BufferRange]),
        );
        return steady.dispatches(program, { ...set, ...scratch, ...standIns });
      },
    },
    sampleMicros,
  );
  const held = [program, ...Object.values({ ...scratch, ...own }).map(({ buffer }) => buffer)];
  return {
    name: kernel.name,
    relativeError,
    sample,
    dispose(): void {
      for (const each of held) each.dispose();
    },
  };
}
