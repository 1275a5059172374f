// Times FFT kernels in turns with peers that the trial runner does not know: a copy on WebGPU, and
// npm's FFTs on the CPU. Every FFT is checked against the float64 reference first.
import { setFlagsFromString } from "node:v8";
import { interleave, startTimer } from "../packages/autotune/dist/measure/timer.js";
import { equipKernel } from "../packages/autotune/dist/verify/candidate.js";
import { probeFor } from "../packages/autotune/dist/verify/open-probe.js";
import { withResources } from "../packages/autotune/dist/verify/resources.js";
import { Verifier } from "../packages/autotune/dist/verify/verifier.js";
import { fftFamily as family, resolveKernel } from "../packages/kernels/dist/index.js";
import { formatProblem } from "../packages/problem-key/dist/index.js";
import { select } from "../packages/selector/dist/index.js";

const copySource = `
  @group(0) @binding(0) var<storage, read> input: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> output: array<vec4f>;

  @compute @workgroup_size(256)
  fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    let at = id.y * grid.x * 256 + id.x;
    if (at < arrayLength(&input)) { output[at] = input[at]; }
  }`;

async function openWebGpu() {
  const { openDawnDevice } = await import("../packages/gpu-backend/dist/dawn/index.js");
  const device = await openDawnDevice({ limits: "adapter" });
  const program = await device.compile(copySource);
  const rivals = ({ input, output }) => {
    const grid = [256, Math.ceil(input.bytes / 16 / 256 / 256), 1];
    return {
      copy: { program, entry: "copy", arguments: [{ range: input }, { range: output }], grid },
    };
  };
  return { device, peer: "a copy of the same bytes", rivals, sampleMicros: 4000, rounds: 15 };
}

async function openCpu() {
  // The peers' WebAssembly is optimised before its first call, as ours is.
  setFlagsFromString("--no-liftoff");
  setFlagsFromString("--experimental-wasm-relaxed-simd");
  const { openWasmDevice } = await import("../packages/gpu-backend/dist/wasm/index.js");
  const { peers } = await import("./peers/fft-wasm.mjs");
  const rivalOf = ({ name, prepare }, { inputs, outputs }) => {
    const { run, result } = prepare(inputs.input.values);
    run();
    const [actual, { values, tolerance }] = [result(), outputs.output];
    if (!values.every((value, at) => Math.abs(value - actual[at]) <= 10 * tolerance.absolute)) {
      throw new Error(`${name} does not compute the same transform`);
    }
    return [name, { enqueue: run }];
  };
  return {
    device: await openWasmDevice(),
    // Most samples this short escape the scheduler, so their median holds on a busy machine.
    sampleMicros: 500,
    rounds: 201,
    peer: `the fastest of ${peers.map(({ name }) => name).join(", ")}`,
    rivals: (_, check) => Object.fromEntries(peers.map((peer) => rivalOf(peer, check))),
  };
}

const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];

async function race({ device, rivals, sampleMicros, rounds }, problem, kernel, resources) {
  const checks = family.checks(problem, 2);
  const verifier = new Verifier(device, await probeFor(device));
  await verifier.load(family.operands(problem), checks, resources);
  const program = await device.compile(kernel.source);
  const ours = await equipKernel(device, { family, problem, kernel, program }, resources);
  const { fault, relativeError } = await verifier.verify(ours);
  if (fault) throw new Error(`${kernel.name}: ${fault}`);

  const operands = await verifier.realisticOperands();
  const others = Object.entries(rivals(operands, checks[0]));
  const timers = [];
  for (const commands of [ours.commands(operands), ...others.map(([, command]) => [command])]) {
    timers.push(
      await startTimer(device, { call: () => commands, sets: 1, sampleMicros }, resources),
    );
  }
  const samples = await interleave(timers, {
    rounds,
    patienceMicros: Number.POSITIVE_INFINITY,
  });
  const [micros, ...theirs] = samples.map(median);
  const peers = Object.fromEntries(others.map(([name], index) => [name, theirs[index]]));
  return { micros, peerMicros: Math.min(...theirs), peers, relativeError };
}

/** Gives `peer` and `rows` as the library's `bench` does. */
export async function raceInProcess(info, problems, selector) {
  const field = await (info.backend === "wasm" ? openCpu() : openWebGpu());
  const rows = [];
  for (const problem of problems) {
    const choice =
      select(selector, problem, { device: info }).kernel ?? family.defaults(problem, info)[0];
    const kernel = resolveKernel(family, choice);
    const times = await withResources((resources) => race(field, problem, kernel, resources));
    rows.push({ key: formatProblem(problem), kernel: kernel.name, ...times });
  }
  field.device.dispose();
  return { peer: field.peer, rows };
}
