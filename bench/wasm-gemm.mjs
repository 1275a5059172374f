/**
 * Tunes WebAssembly GEMM, and times the winners in turns with tfjs, onnxruntime-web and jax-js, all
 * in this process and on one thread. Usage: node bench/wasm-gemm.mjs [--seconds 120]
 */
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { bench } from "../packages/autotune/dist/index.js";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import { rangeOf } from "../packages/gpu-backend/dist/index.js";
import { openWasmDevice } from "../packages/gpu-backend/dist/wasm/index.js";
import { bindKernel, gemmFamily, resolveKernel } from "../packages/kernels/dist/index.js";
import { deviceProblems, fastestPeer, median, report, tuneAfresh } from "./gemm-suites.mjs";
import { openWasmPeers } from "./peers/gemm-wasm.mjs";

const suite = "wasm-gemm-f32";
const rounds = 7;
const sampleMicros = 20_000;
const allowedError = 1e-5;
const { values } = parseArgs({ options: { seconds: { type: "string", default: "120" } } });

// Every side gets relaxed SIMD, and optimised code from its first call.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--experimental-wasm-relaxed-simd");
setFlagsFromString("--no-liftoff");
setFlagsFromString("--no-wasm-dynamic-tiering");

/** The elements of a tightly packed buffer that a check's pattern describes. */
function expand({ values, axes }, ArrayType) {
  const elements = new ArrayType(axes.reduce((count, { extent }) => count * extent, 1));
  const walk = (depth, place, source) => {
    const { extent, stride, offsets } = axes[depth];
    for (let position = 0; position < extent; position++) {
      const from = source + (typeof offsets === "number" ? position * offsets : offsets[position]);
      if (depth === 0) elements[place + position * stride] = values[from];
      else walk(depth - 1, place + position * stride, from);
    }
  };
  walk(axes.length - 1, 0, 0);
  return elements;
}

function relativeErrorOf(actual, expected) {
  const sumOfSquares = (term) => expected.reduce((sum, _, index) => sum + term(index) ** 2, 0);
  return Math.sqrt(sumOfSquares((i) => actual[i] - expected[i]) / sumOfSquares((i) => expected[i]));
}

/** One of our kernels, in the shape of a peer. */
function contenderOf(device, kernel) {
  return {
    name: kernel.name,
    async load(problem, inputs) {
      const bound = bindKernel(kernel, problem, device.info);
      const operands = gemmFamily
        .operands(problem)
        .map(({ name, length }) => ({ name, bytes: 4 * length }));
      const buffers = {};
      for (const { name, bytes } of [...operands, ...bound.scratch]) {
        buffers[name] = rangeOf(await device.allocate(bytes));
        if (inputs[name]) device.write(buffers[name], inputs[name]);
      }
      const dispatches = bound.dispatches(await device.compile(kernel.source), buffers);
      return {
        call: () => device.run(dispatches),
        async read() {
          await device.run(dispatches);
          return new Float32Array(await device.read(buffers.c));
        },
        dispose() {
          for (const { buffer } of Object.values(buffers)) buffer.dispose();
        },
      };
    },
  };
}

/** In processor time, which other programs on the machine disturb far less than the wall clock. */
async function microsPerCall({ call }, calls) {
  const start = process.cpuUsage();
  for (let done = 0; done < calls; done++) await call();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / calls;
}

/** Checks every element of each contender's result, and then times them in turns. */
async function race(problem, contenders) {
  const [{ inputs, outputs }] = gemmFamily.checks(problem, 1);
  const operands = { a: expand(inputs.a, Float32Array), b: expand(inputs.b, Float32Array) };
  const expected = expand(outputs.c, Float64Array);
  const lanes = [];
  for (const { name, load } of contenders) {
    const loaded = await load(problem, operands);
    const relativeError = relativeErrorOf(await loaded.read(), expected);
    if (!(relativeError < allowedError)) throw new Error(`${name} is off by ${relativeError}`);
    const calls = Math.ceil(sampleMicros / Math.max(1, await microsPerCall(loaded, 1)));
    lanes.push({ name, loaded, relativeError, calls, samples: [] });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { loaded, calls, samples } of round % 2 ? lanes.toReversed() : lanes) {
      samples.push(await microsPerCall(loaded, calls));
    }
  }
  for (const { loaded } of lanes) await loaded.dispose();
  return lanes.map(({ name, samples, relativeError }) => ({
    name,
    micros: median(samples),
    relativeError,
  }));
}

// The peers keep their operands in memories of their own, so no side's are rotated.
const cache = "warm";
const runner = await startRunner({ backend: "wasm" });
const { selector, tuningSeconds } = await tuneAfresh(suite, runner, deviceProblems, {
  budgetSeconds: Number(values.seconds),
  cache,
});
const alone = await bench({ problems: deviceProblems, selector, runner, cache });
runner.close();

const [device, peers] = [await openWasmDevice(), await openWasmPeers()];
const rows = [];
for (const [index, problem] of deviceProblems.entries()) {
  const row = alone.rows[index];
  if (row.failure) throw new Error(`${row.key}: ${row.failure}`);
  const kernel = resolveKernel(
    gemmFamily,
    selector.kernels.find(({ name }) => name === row.kernel),
  );
  const [{ micros, relativeError }, ...theirs] = await race(problem, [
    contenderOf(device, kernel),
    ...peers,
  ]);
  rows.push({ ...row, micros, relativeError, ...fastestPeer(theirs) });
}
report(suite, { device: device.info, cache, tuningSeconds, ceilings: alone.ceilings, rows });
