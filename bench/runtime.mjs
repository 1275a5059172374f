// The runtime's cost over a bare WebGPU dispatch, and the size of its bundles.
// Usage, after a build: node bench/runtime.mjs
import { writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { loadDawn } from "../packages/gpu-backend/dist/dawn/index.js";
import { createGemmRuntime } from "../packages/runtime/dist/webgpu-gemm/index.js";
import { scenarios } from "./runtime-scenarios.mjs";

const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1];
const round = (value) => Number(value.toPrecision(3));

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const adapter = await (await loadDawn()).requestAdapter();
const device = await adapter.requestDevice();
const { queue } = device;

/** A stand-in for a WebGPU object, which notes each use of some methods. */
function recording(target, methods, uses, changes = {}) {
  return new Proxy(target, {
    get(_, name) {
      const member = changes[name] ?? target[name];
      if (typeof member !== "function") return member;
      return (...values) => {
        if (methods.includes(name)) uses.push([name, ...values]);
        return member.apply(target, values);
      };
    },
  });
}

/** Finds the WebGPU calls that a runtime makes for each step in turn. */
function recorder() {
  const uses = [];
  const changes = { queue: recording(queue, ["writeBuffer"], uses) };
  const makers = ["createBuffer", "createBindGroup"];
  const runtime = createGemmRuntime(recording(device, makers, uses, changes));
  const passMethods = ["setPipeline", "setBindGroup", "dispatchWorkgroups"];
  return (step) => {
    const pass = device.createCommandEncoder().beginComputePass();
    const { length: calls } = step(runtime, recording(pass, passMethods, uses));
    pass.end();
    return { step, calls, uses: uses.splice(0) };
  };
}

/** The baseline: the same WebGPU calls, with every argument worked out beforehand. */
function replay(uses, pass) {
  for (const use of uses) {
    if (use[0] === "setPipeline") pass.setPipeline(use[1]);
    else if (use[0] === "setBindGroup") pass.setBindGroup(use[1], use[2]);
    else if (use[0] === "dispatchWorkgroups") pass.dispatchWorkgroups(use[1], use[2], use[3]);
    else if (use[0] === "writeBuffer") queue.writeBuffer(use[1], use[2], use[3]);
    else device[use[0]](use[1]);
  }
}

/** The host's CPU time. The pass is never submitted, so the GPU plays no part. */
async function microsOf(encode) {
  queue.submit([]);
  await queue.onSubmittedWorkDone();
  const pass = device.createCommandEncoder().beginComputePass();
  const start = process.cpuUsage();
  encode(pass);
  const { user, system } = process.cpuUsage(start);
  pass.end();
  return user + system;
}

async function sample(runtime, { step, calls, uses }, isBareFirst) {
  const sides = { bare: (pass) => replay(uses, pass), ours: (pass) => step(runtime, pass) };
  const micros = {};
  for (const side of isBareFirst ? ["bare", "ours"] : ["ours", "bare"]) {
    micros[side] = (await microsOf(sides[side])) / calls;
  }
  const share = (method) => uses.filter(([name]) => name === method).length / calls;
  return {
    bareMicros: micros.bare,
    overheadMicros: micros.ours - micros.bare,
    bindGroups: share("createBindGroup"),
    writes: share("writeBuffer"),
  };
}

async function race(stepOf, rounds) {
  const [runtime, record] = [createGemmRuntime(device), recorder()];
  const samples = [];
  while (samples.length < rounds) {
    // Steps are recorded well ahead, so that recording warms the processor's cache for neither side.
    const batch = Array.from({ length: 20 }, (_, ahead) => record(stepOf(samples.length + ahead)));
    // Lavapipe maps memory for each bind group, and crashes once 65,000 wait to be collected.
    collectGarbage();
    for (const recorded of batch) samples.push(await sample(runtime, recorded, samples.length % 2));
  }
  // The first half of the rounds lets the engine optimise both sides.
  const settled = samples.slice(rounds / 2);
  const medianOf = (figure) => [figure, round(median(settled.map((sample) => sample[figure])))];
  return Object.fromEntries(Object.keys(settled[0]).map(medianOf));
}

async function gzippedBytes(entry) {
  const path = fileURLToPath(new URL(`../packages/runtime/dist/${entry}`, import.meta.url));
  const options = { bundle: true, minify: true, format: "esm", platform: "browser", write: false };
  const { outputFiles } = await build({ entryPoints: [path], ...options });
  return gzipSync(outputFiles[0].contents).length;
}

const perCall = {};
for (const [name, stepOf] of Object.entries(scenarios(device))) {
  perCall[name] = await race(stepOf, name.startsWith("new") ? 80 : 400);
}

const results = {
  cpu: cpus()[0].model,
  load: round(loadavg()[0]),
  node: process.version,
  device: adapter.info.device,
  perCall,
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
