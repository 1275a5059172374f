import { type BufferRange, type Device, type Program, rangeOf } from "@kernelpick/gpu-backend";
import { bindKernel, type KernelChoice, resolveKernel, topkFamily } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";

const programs = new WeakMap<Device, Map<string, Promise<Program>>>();

/** It overflows most often, and using it throughout leaves few sources to compile. */
export const smallestSieve = { threads: 32, items: 8, capacity: 256 };

export function pins(wanted: object, parameters: KernelChoice["parameters"]): boolean {
  return Object.entries(wanted).every(([name, value]) => parameters[name] === value);
}

/** Every kernel that the tuner could try on a problem, and the untuned ones. */
export function choicesFor(problem: TopkProblem, device: Device["info"]): KernelChoice[] {
  const tunable = topkFamily.variants
    .filter(({ language }) => language === device.language)
    .flatMap((variant) => {
      const space = variant.space(problem, device);
      return [...(space ? buildSpace(space) : [])]
        .filter((parameters) => holds(variant.predicate(parameters), { ...problem, device }))
        .map((parameters) => ({ variant: variant.name, parameters }));
    });
  return [...topkFamily.defaults(problem, device), ...tunable];
}

/** Runs a kernel twice on raw bits, so that what it leaves in its scratch memory is tried too. */
export async function runTopk(
  device: Device,
  choice: KernelChoice,
  problem: TopkProblem,
  input: Uint16Array | Uint32Array,
) {
  const kernel = resolveKernel(topkFamily, choice);
  const compiled = programs.get(device) ?? new Map<string, Promise<Program>>();
  const program = compiled.get(kernel.source) ?? device.compile(kernel.source);
  programs.set(device, compiled.set(kernel.source, program));

  const bound = bindKernel(kernel, problem, device.info);
  const results = problem.rows * problem.k * problem.inner;
  const wanted: { name: string; bytes: number; zeroed?: boolean }[] = [
    { name: "input", bytes: input.byteLength },
    { name: "values", bytes: results * input.BYTES_PER_ELEMENT },
    { name: "indices", bytes: results * 4 },
    ...bound.scratch,
  ];
  const buffers: Record<string, BufferRange> = {};
  for (const { name, bytes, zeroed } of wanted) {
    buffers[name] = rangeOf(await device.allocate(16 * Math.ceil(bytes / 16) + 16));
    device.fill(buffers[name], zeroed ? 0 : 0xdeadbeef);
  }
  device.write(buffers.input, input);
  const call = bound.dispatches(await program, buffers);
  await device.run([...call, ...call]);
  const Bits = input instanceof Uint16Array ? Uint16Array : Uint32Array;
  const values = [...new Bits(await device.read(buffers.values), 0, results)];
  const indices = [...new Int32Array(await device.read(buffers.indices), 0, results)];
  for (const { buffer } of Object.values(buffers)) buffer.dispose();
  return { values, indices };
}
