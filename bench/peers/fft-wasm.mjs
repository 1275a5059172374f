// npm's FFTs on the CPU. Each is planned once and works on buffers that it already holds, so only
// the transform is timed. `prepare(signal)` gives `run()`, and `result()` to check it by.
import { createRequire } from "node:module";
import loadPffft from "@echogarden/pffft-wasm/simd";
import FftJs from "fft.js";

const require = createRequire(import.meta.url);
const { dependencies } = require("../package.json");
const named = (name) => `${name} ${dependencies[name]}`;

async function pffft() {
  const library = await loadPffft();
  const [complex, forward] = [1, 0];
  return {
    name: `${named("@echogarden/pffft-wasm")} (SIMD)`,
    prepare(signal) {
      const setup = library._pffft_new_setup(signal.length / 2, complex);
      const [input, output, work] = [0, 1, 2].map(() =>
        library._pffft_aligned_malloc(4 * signal.length),
      );
      library.HEAPF32.set(signal, input / 4);
      return {
        run: () => library._pffft_transform_ordered(setup, input, output, work, forward),
        result: () => library.HEAPF32.subarray(output / 4, output / 4 + signal.length),
      };
    },
  };
}

async function kissfft() {
  // Its loader takes a global fetch to mean a browser, and would ask it for a file's path.
  const { fetch } = globalThis;
  globalThis.fetch = undefined;
  const { ComplexArray, FFTConfig } = require("kissfft-wasm");
  await require("kissfft-wasm/lib/wasm.js").waitLoading();
  globalThis.fetch = fetch;
  return {
    name: named("kissfft-wasm"),
    prepare(signal) {
      const plan = new FFTConfig(signal.length / 2, false);
      const [input, output] = [0, 1].map(() => new ComplexArray(signal.length / 2));
      input.asFloat32Array().set(signal);
      return { run: () => plan.work(input, output), result: () => output.asFloat32Array() };
    },
  };
}

function fftJs() {
  return {
    name: named("fft.js"),
    prepare(signal) {
      const plan = new FftJs(signal.length / 2);
      const [input, output] = [Float32Array.from(signal), new Float32Array(signal.length)];
      return { run: () => plan.transform(output, input), result: () => output };
    },
  };
}

export const peers = [await pffft(), await kissfft(), fftJs()];
