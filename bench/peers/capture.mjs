/**
 * Records what a library asks of WebGPU, as one of our kernels. The trial runner then verifies and
 * times the library's own shader on the same operands and by the same clock as ours, and none of
 * the library's time on the host counts against it.
 */

import { loadDawn } from "../../packages/gpu-backend/dist/dawn/index.js";
import { globals } from "../../packages/gpu-backend/node_modules/webgpu/index.js";

// The libraries look for a browser's globals as they load.
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", {
  value: { gpu: await loadDawn(), userAgent: "node" },
});

/** The descriptor that each shader module, pipeline and bind group was made from. */
const descriptors = new WeakMap();
/** What was last written to each uniform buffer. */
const uniformWords = new WeakMap();
let state = {};
let dispatches = [];

function intercept(type, method, replacement) {
  const original = type.prototype[method];
  type.prototype[method] = function (...given) {
    return replacement(original.bind(this), ...given);
  };
}

for (const method of ["createShaderModule", "createComputePipeline", "createBindGroup"]) {
  intercept(GPUDevice, method, (create, descriptor) => {
    const made = create(descriptor);
    descriptors.set(made, descriptor);
    return made;
  });
}
intercept(GPUDevice, "createComputePipelineAsync", async (create, descriptor) => {
  const made = await create(descriptor);
  descriptors.set(made, descriptor);
  return made;
});
intercept(GPUQueue, "writeBuffer", (write, buffer, offset, data, start = 0, length) => {
  // A copy, since Dawn refuses views of shared memory.
  const part = data.slice(start, length === undefined ? undefined : start + length);
  const bytes = new Uint8Array(part.buffer ?? part).slice();
  if (buffer.usage & GPUBufferUsage.UNIFORM) {
    const words = uniformWords.get(buffer) ?? new Uint32Array(buffer.size / 4);
    words.set(new Uint32Array(bytes.buffer), offset / 4);
    uniformWords.set(buffer, words);
  }
  write(buffer, offset, bytes);
});
intercept(GPUComputePassEncoder, "setPipeline", (set, pipeline) => {
  state = { ...state, compute: descriptors.get(pipeline).compute };
  set(pipeline);
});
intercept(GPUComputePassEncoder, "setBindGroup", (set, index, group, ...rest) => {
  state = { ...state, entries: descriptors.get(group).entries };
  set(index, group, ...rest);
});
// The capture needs no results, and a software driver would take minutes to compute them.
intercept(GPUComputePassEncoder, "dispatchWorkgroups", (_dispatch, x, y = 1, z = 1) => {
  dispatches.push({ ...state, grid: [x, y, z] });
});

/**
 * `call` makes one call of the library, and resolves to its `GPUBuffer` for each operand's name.
 * `bytes` has each operand's size.
 */
export async function captureKernel(name, bytes, call) {
  dispatches = [];
  const buffers = await call();
  const argumentsOf = ({ resource: { buffer, offset = 0, size = buffer.size - offset } }) => {
    const words = uniformWords.get(buffer)?.subarray(offset / 4, (offset + size) / 4);
    if (words) return Array.from(words, (value) => ({ scalar: "u32", value }));
    const operand = Object.keys(buffers).find((key) => buffers[key] === buffer);
    if (!operand) throw new Error(`${name} bound a buffer that is no operand`);
    return { buffer: operand, bytes: bytes[operand] };
  };
  let source = "";
  const launches = dispatches.map(({ compute, entries, grid }, index) => {
    const own = withConstants(descriptors.get(compute.module).code, compute.constants);
    const rename = renamer(source, `_${index}`);
    source += rename(own);
    const ordered = entries.toSorted((first, second) => first.binding - second.binding);
    return { entry: rename(compute.entryPoint), arguments: ordered.flatMap(argumentsOf), grid };
  });
  const identity = { name, family: "peer", variant: name, parameters: {} };
  return { ...identity, language: "wgsl", predicate: { kind: "always" }, source, launches };
}

/** A kernel has one source, so a later shader must give up the names that earlier ones declare. */
function renamer(earlier, suffix) {
  const declarations = earlier.matchAll(/\b(?:fn|struct|const|override|alias|var<[^>]*>)\s+(\w+)/g);
  const taken = new Set(Array.from(declarations, ([, declared]) => declared));
  return (text) =>
    text.replace(/(?<![.\w])\w+/g, (word) => (taken.has(word) ? word + suffix : word));
}

/** Writes a pipeline's constants into its source, as the values of its overrides. */
function withConstants(source, constants = {}) {
  return source.replace(/\boverride\s+(\w+)\s*(:\s*\w+)?[^;]*;/g, (whole, name, type = "") =>
    name in constants ? `override ${name}${type} = ${constants[name]};` : whole,
  );
}
