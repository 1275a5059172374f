// The runtime's cost over a bare WebGPU dispatch, and the size of its bundles.
// Usage, after a build: node bench/runtime.mjs
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { loadDawn } from "../packages/gpu-backend/dist/dawn/index.js";
import { seededRandom } from "../packages/kernels/dist/index.js";
import { createGemmRuntime } from "../packages/runtime/dist/webgpu-gemm/index.js";

const storage = 0x80;
const quantile = (values, share) =>
  values.toSorted((first, second) => first - second)[Math.floor(share * values.length)];
const round = (value) => Number(value.toPrecision(3));
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

const adapter = await (await loadDawn()).requestAdapter();
const device = await adapter.requestDevice();
const runtime = createGemmRuntime(device);
const newBuffer = () => device.createBuffer({ size: 2 ** 16, usage: storage });

/** A model's step: 200 products, each with weights of its own. */
const [a, c] = [newBuffer(), newBuffer()];
const weights = range(200, newBuffer);
const plain = (b, encoder) => runtime.matmul({ m: 1, n: 64, k: 64, a, b, c, encoder });
const sliced = (b, encoder, offset = 4) =>
  runtime.matmul({
    m: 1,
    n: 16,
    k: 64,
    batch: 4,
    transB: true,
    ldb: 256,
    strideB: 64,
    alpha: 0.125,
    a: { data: a, offset },
    b: { data: b, offset: 8 },
    c: { data: c, offset: 12 },
    encoder,
  });

/** The same dispatch as the runtime's, with its pipeline and bind group made beforehand. */
async function bareDispatch(call, b) {
  const made = [];
  const note = (...values) => made.push(values);
  await call(b, { setPipeline: note, setBindGroup: note, dispatchWorkgroups: note });
  assert.equal(made.length, 3, "a call should be one dispatch");
  const [[pipeline], [, group], [x, y, z]] = made;
  return (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
  };
}

/** The host's CPU time for each of a step's calls. Nothing is submitted, so the GPU plays no part. */
function microsPerCall(encode) {
  const pass = device.createCommandEncoder().beginComputePass();
  const start = process.cpuUsage();
  for (let index = 0; index < weights.length; index++) encode(index, pass);
  const { user, system } = process.cpuUsage(start);
  pass.end();
  return (user + system) / weights.length;
}

async function race(call, { run = call, rounds = 301 } = {}) {
  const bare = await Promise.all(weights.map((b) => bareDispatch(call, b)));
  // The first half of the rounds lets the engine optimise both sides.
  const samples = range(2 * rounds, () => [
    microsPerCall((index, pass) => bare[index](pass)),
    microsPerCall((index, pass) => run(weights[index], pass)),
  ]).slice(rounds);
  const at = (share) => {
    const [bare, ours] = [0, 1].map((side) =>
      quantile(
        samples.map((pair) => pair[side]),
        share,
      ),
    );
    return { bareMicros: round(bare), overheadMicros: round(ours - bare) };
  };
  return { median: at(0.5), tenthPercentile: at(0.1) };
}

async function gzippedBytes(entry) {
  const path = fileURLToPath(new URL(`../packages/runtime/dist/${entry}`, import.meta.url));
  const options = { bundle: true, minify: true, format: "esm", platform: "browser", write: false };
  const { outputFiles } = await build({ entryPoints: [path], ...options });
  return gzipSync(outputFiles[0].contents).length;
}

const random = seededRandom(1);
const inAnyOrder = (_, pass) => sliced(weights[Math.floor(random() * weights.length)], pass);
let calls = 0;
const atNewOffset = (b, pass) => sliced(b, pass, 4 + 4 * (calls++ % 4001));
function ofNewShape(b, encoder) {
  const [n, k] = [4 + 4 * (calls % 31), 1 + (calls++ % 127)];
  return runtime.matmul({ m: 1, n, k, a, b, c, encoder });
}

const results = {
  cpu: cpus()[0].model,
  load: round(loadavg()[0]),
  node: process.version,
  device: runtime.device.name,
  calls: {
    repeated: await race(plain),
    repeatedWithOffsetsAndStrides: await race(sliced),
    repeatedInAnyOrder: await race(sliced, { run: inAnyOrder }),
    newOffset: await race(sliced, { run: atNewOffset, rounds: 21 }),
    newShape: await race(plain, { run: ofNewShape, rounds: 21 }),
  },
  gzippedBytes: {
    webGpuGemm: await gzippedBytes("webgpu-gemm/index.js"),
    everything: await gzippedBytes("index.js"),
  },
};
device.destroy();
console.dir(results, { depth: null });
writeFileSync(
  new URL("results/runtime.json", import.meta.url),
  `${JSON.stringify(results, null, 2)}\n`,
);
