/**
 * Times tfjs's WebGPU `topk`. A call is dozens of dispatches, which are gathered into one compute
 * pass between two timestamps, so that none of tfjs's time on the host counts against it.
 */
import { loadDawn } from "../../packages/gpu-backend/dist/dawn/index.js";
import { globals } from "../../packages/gpu-backend/node_modules/webgpu/index.js";
import { seededRandom } from "../../packages/kernels/dist/index.js";
import { checkOn } from "../../packages/kernels/dist/operations/topk/checks.js";
import { median } from "../gemm-suites.mjs";

const rounds = 9;

async function openTfjs() {
  // The library looks for a browser's globals as it loads.
  Object.assign(globalThis, globals);
  const navigator = { gpu: await loadDawn(), userAgent: "node" };
  Object.defineProperty(globalThis, "navigator", { value: navigator });
  const { default: tf } = await import("@tensorflow/tfjs-core");
  await import("@tensorflow/tfjs-backend-webgpu");
  tf.env().set("WEBGPU_CPU_FORWARD", false);
  tf.env().set("WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE", Number.MAX_SAFE_INTEGER);
  await tf.setBackend("webgpu");
  return tf;
}

/** Resolves to the device's time for all that `call` dispatches. */
async function measureMicros(backend, call) {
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
  const [start, end] = new BigUint64Array(readable.getMappedRange());
  return Number(end - start) / 1000;
}

function expand({ values, axes: [line, rows] }) {
  const whole = new Float32Array(line.extent * rows.extent);
  for (const [row, offset] of rows.offsets.entries()) {
    whole.set(values.subarray(offset, offset + line.extent), row * line.extent);
  }
  return whole;
}

/** Null if tfjs does not find the right values. Its input stays in the cache, unlike ours. */
async function microsPerCall(tf, problem) {
  const { inputs, outputs } = checkOn(["random"], problem, seededRandom(1));
  const scores = tf.tensor(expand(inputs.input), [problem.rows, problem.n]);
  const first = tf.topk(scores, problem.k);
  const found = await first.values.data();
  const isRight = expand(outputs.values).every((value, at) => value === found[at]);
  const samples = [];
  while (isRight && samples.length < rounds) {
    samples.push(await measureMicros(tf.backend(), () => tf.dispose(tf.topk(scores, problem.k))));
  }
  tf.dispose([scores, first]);
  return isRight ? median(samples) : null;
}

export async function timeTfjs(problems) {
  const tf = await openTfjs();
  const micros = [];
  for (const problem of problems) micros.push(await microsPerCall(tf, problem));
  return { peer: `tfjs ${tf.version_core}`, micros };
}
