/**
 * tfjs's WebGPU `topk`. A call is dozens of dispatches, which are gathered into one compute pass
 * between two timestamps, so that none of its time on the host counts against it. Its input stays
 * in the cache, unlike ours.
 */
import type { TopkProblem } from "@kernelpick/problem-key";
import {
  type Contender,
  type Peer,
  type Race,
  readFloats,
  verifyOutputs,
} from "../kernels/peer.js";
import { versioned } from "./installed.js";
import { openTfjsWebGpu, type Tfjs, tfjsPackages, type WebGpuBackend } from "./tfjs.js";
import { installWebGpuGlobals } from "./webgpu-globals.js";

/** Resolves to the device's time for all that `call` dispatches. */
async function measureMicros(backend: WebGpuBackend, call: () => void): Promise<number> {
  const { device } = backend;
  const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: COPY_DST | MAP_READ });
  backend.ensureCommandEncoderReady();
  const pass = backend.commandEncoder.beginComputePass({
    timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
  });
  backend.computePassEncoder = pass;
  call();
  if (backend.computePassEncoder !== pass) throw new Error("tfjs left the pass that is timed");
  backend.endComputePassEncoder();
  backend.commandEncoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
  backend.commandEncoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
  backend.submitQueue();
  await readable.mapAsync(GPUMapMode.READ);
  const [start = 0n, end = 0n] = new BigUint64Array(readable.getMappedRange());
  return Number(end - start) / 1000;
}

async function enter(tf: Tfjs, race: Race): Promise<Contender[]> {
  if (race.between) throw new Error("tfjs's topk cannot be timed between other kernels");
  const name = versioned("@tensorflow/tfjs-core", "tfjs");
  const { rows, n, k } = race.problem as TopkProblem;
  const scores = tf.tensor(await readFloats(race, "input"), [rows, n]);
  const first = tf.topk(scores, k);
  const relativeError = await verifyOutputs(race, name, { values: await first.values.data() }, 0);
  const sample = (): Promise<number> =>
    measureMicros(tf.backend(), () => tf.dispose(tf.topk(scores, k)));
  return [{ name, relativeError, sample, dispose: () => tf.dispose([scores, first]) }];
}

export const tfjsTopk: Peer = {
  needs: { packages: tfjsPackages.webgpu },
  async open() {
    await installWebGpuGlobals();
    const tf = await openTfjsWebGpu({
      WEBGPU_CPU_FORWARD: false,
      WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE: Number.MAX_SAFE_INTEGER,
    });
    return { enter: (race) => enter(tf, race) };
  },
};
