import { rangeOf } from "@kernelpick/gpu-backend";
import { bindKernel, encodeAs, fftFamily, resolveKernel } from "@kernelpick/kernels";

/** The untuned choice, with some of its parameters replaced. */
export function choiceFor(problem, device, changes = {}) {
  const [{ variant, parameters }] = fftFamily.defaults(problem, device);
  return { variant, parameters: { ...parameters, ...changes } };
}

/** Sets up a kernel once, and gives a function that runs it on any input. */
export async function prepareTransform(device, problem, changes) {
  const kernel = resolveKernel(fftFamily, choiceFor(problem, device.info, changes));
  const bound = bindKernel(kernel, problem, device.info);
  const Values = problem.type === "f64" ? Float64Array : Float32Array;
  const buffers = {};
  const allocate = async (name, bytes) => {
    buffers[name] = rangeOf(await device.allocate(bytes));
    return buffers[name];
  };
  for (const { name, length } of fftFamily.operands(problem)) {
    await allocate(name, length * Values.BYTES_PER_ELEMENT);
  }
  for (const { name, bytes } of bound.scratch) await allocate(name, bytes);
  for (const { name, recipe } of kernel.constants) {
    const table = fftFamily.constant(recipe);
    device.write(await allocate(name, table.byteLength), table);
  }
  const commands = bound.dispatches(await device.compile(kernel.source), buffers);
  return async (input) => {
    device.write(buffers.input, encodeAs(problem.type, input));
    await device.run(commands);
    return [...new Values(await device.read(buffers.output))];
  };
}

/** The Fourier transform of a matrix of interleaved complex values, straight from its definition. */
export function directTransform(values, n, sign = -1) {
  const rows = values.length / 2 / n;
  const result = new Array(values.length).fill(0);
  for (let bin = 0; bin < rows * n; bin++) {
    for (let at = 0; at < rows * n; at++) {
      const along = ((bin * at) % n) / n;
      const down = ((Math.floor(bin / n) * Math.floor(at / n)) % rows) / rows;
      const angle = sign * 2 * Math.PI * (along + down);
      const [re, im] = [values[2 * at], values[2 * at + 1]];
      result[2 * bin] += re * Math.cos(angle) - im * Math.sin(angle);
      result[2 * bin + 1] += re * Math.sin(angle) + im * Math.cos(angle);
    }
  }
  return result;
}

export function relativeError(actual, expected) {
  const energy = (values) => values.reduce((total, value) => total + value * value, 0);
  if (actual.length !== expected.length) return Number.POSITIVE_INFINITY;
  return Math.sqrt(energy(expected.map((value, at) => value - actual[at])) / energy(expected));
}
