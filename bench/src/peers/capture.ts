/**
 * Records what a library asks of WebGPU, as one of our kernels. The library's own shader is then
 * verified and timed on the same operands and by the same clock as ours, and none of its time on
 * the host counts against it.
 */
import type { Triple } from "@kernelpick/gpu-backend";
import type { Kernel, Launch, LaunchArgument } from "@kernelpick/kernels";

/** The library's buffer for each operand's name. */
export type GpuBuffers = Readonly<Record<string, GPUBuffer>>;

interface PassState {
  readonly compute: GPUProgrammableStage;
  readonly entries: readonly GPUBindGroupEntry[];
}

/** The descriptor that each shader module, pipeline and bind group was made from. */
const descriptors = new WeakMap<object, unknown>();
/** What was last written to each uniform buffer. */
const uniformWords = new WeakMap<GPUBuffer, Uint32Array>();
let state: Partial<PassState> = {};
let dispatches: (PassState & { readonly grid: Triple })[] = [];

type Method = (...given: unknown[]) => unknown;

function intercept<Given extends unknown[]>(
  { prototype }: { readonly prototype: object },
  method: string,
  replacement: (original: Method, ...given: Given) => unknown,
): void {
  const methods = prototype as Record<string, Method>;
  const original = methods[method] as Method;
  methods[method] = function (this: object, ...given: unknown[]): unknown {
    return replacement(original.bind(this), ...(given as Given));
  };
}

function remember(made: unknown, descriptor: unknown): unknown {
  descriptors.set(made as object, descriptor);
  return made;
}

function writeBuffer(
  write: Method,
  buffer: GPUBuffer,
  offset: number,
  data: ArrayBuffer | Uint8Array,
  start = 0,
  length?: number,
): void {
  // A copy, since Dawn refuses views of shared memory.
  const part = data.slice(start, length === undefined ? undefined : start + length);
  const bytes = new Uint8Array("buffer" in part ? part.buffer : part).slice();
  if (buffer.usage & GPUBufferUsage.UNIFORM) {
    const words = uniformWords.get(buffer) ?? new Uint32Array(buffer.size / 4);
    words.set(new Uint32Array(bytes.buffer), offset / 4);
    uniformWords.set(buffer, words);
  }
  write(buffer, offset, bytes);
}

/** From now on this process records dispatches and runs none. */
export function interceptWebGpu(): void {
  for (const method of ["createShaderModule", "createComputePipeline", "createBindGroup"]) {
    intercept(GPUDevice, method, (create, given: object) => remember(create(given), given));
  }
  intercept(GPUDevice, "createComputePipelineAsync", async (create, given: object) =>
    remember(await create(given), given),
  );
  intercept(GPUQueue, "writeBuffer", writeBuffer);
  intercept(GPUComputePassEncoder, "setPipeline", (set, pipeline: object) => {
    const { compute } = descriptors.get(pipeline) as GPUComputePipelineDescriptor;
    state = { ...state, compute };
    set(pipeline);
  });
  intercept(GPUComputePassEncoder, "setBindGroup", (set, ...given: [number, object]) => {
    const { entries } = descriptors.get(given[1]) as GPUBindGroupDescriptor;
    state = { ...state, entries: [...entries] };
    set(...given);
  });
  // The capture needs no results, and a software driver would take minutes to compute them.
  intercept(
    GPUComputePassEncoder,
    "dispatchWorkgroups",
    (_, ...[x = 1, y = 1, z = 1]: number[]) => {
      dispatches.push({ ...(state as PassState), grid: [x, y, z] });
    },
  );
}

/**
 * `call` makes one call of the library. `bytes` has each operand's size. A dispatch that binds one
 * of the call's buffers that is no operand prepares the operands, and is left out.
 */
export async function captureKernel(
  name: string,
  bytes: Readonly<Record<string, number>>,
  call: () => Promise<GpuBuffers>,
): Promise<Kernel> {
  dispatches = [];
  const buffers = await call();
  const nameOf = (buffer: GPUBuffer): string | undefined =>
    Object.keys(buffers).find((key) => buffers[key] === buffer);
  const prepares = ({ resource }: GPUBindGroupEntry): boolean => {
    const given = nameOf((resource as GPUBufferBinding).buffer);
    return given !== undefined && !(given in bytes);
  };
  const temporaries: GPUBuffer[] = [];
  const argumentsOf = ({ resource }: GPUBindGroupEntry): LaunchArgument[] => {
    const { buffer, offset = 0, size = buffer.size - offset } = resource as GPUBufferBinding;
    const words = uniformWords.get(buffer)?.subarray(offset / 4, (offset + size) / 4);
    if (words) return Array.from(words, (value) => ({ scalar: "u32", value }));
    const operand = nameOf(buffer);
    if (operand) return [{ buffer: operand, bytes: bytes[operand] }];
    if (!temporaries.includes(buffer)) temporaries.push(buffer);
    return [{ buffer: `temporary${temporaries.indexOf(buffer)}` }];
  };
  let source = "";
  const timed = dispatches.filter(({ entries }) => !entries.some(prepares));
  const launches = timed.map(({ compute, entries, grid }, index): Launch => {
    const { code } = descriptors.get(compute.module) as GPUShaderModuleDescriptor;
    const rename = renamer(source, `_${index}`);
    source += rename(withZeros(withConstants(code, compute.constants)));
    const ordered = entries.toSorted((first, second) => first.binding - second.binding);
    const entry = rename(compute.entryPoint ?? "main");
    return { entry, arguments: ordered.flatMap(argumentsOf), grid };
  });
  const identity = { name, family: "peer", variant: name, parameters: {}, deterministic: true };
  const scratch = temporaries.map(({ size }, index) => ({
    name: `temporary${index}`,
    bytes: size,
  }));
  return {
    ...identity,
    language: "wgsl",
    predicate: { kind: "always" },
    source: withDirectivesFirst(source),
    scratch,
    launches,
  };
}

/**
 * Spells out the zero that a variable starts as. Under Dawn on lavapipe, one that is declared in a
 * loop keeps its last value instead, which makes onnxruntime-web's attention wrong.
 */
function withZeros(source: string): string {
  return source.replace(/\bvar\s+(\w+)\s*:\s*([^;=]+);/g, "var $1 = $2();");
}

function withDirectivesFirst(source: string): string {
  const directive = /^\s*(?:enable|requires|diagnostic)\b[^;]*;/gm;
  const directives = new Set(Array.from(source.matchAll(directive), ([text]) => text.trim()));
  return [...directives, source.replace(directive, "")].join("\n");
}

/** A kernel has one source, so a later shader must give up the names that earlier ones declare. */
function renamer(earlier: string, suffix: string): (text: string) => string {
  const declarations = earlier.matchAll(/\b(?:fn|struct|const|override|alias|var<[^>]*>)\s+(\w+)/g);
  const taken = new Set(Array.from(declarations, ([, declared]) => declared));
  return (text) =>
    text.replace(/(?<![.\w])\w+/g, (word) => (taken.has(word) ? word + suffix : word));
}

/** Writes a pipeline's constants into its source, as the values of its overrides. */
function withConstants(source: string, constants: Record<string, number> = {}): string {
  return source.replace(
    /\boverride\s+(\w+)\s*(:\s*\w+)?[^;]*;/g,
    (whole, name: string, type = "") =>
      name in constants ? `override ${name}${type} = ${constants[name]};` : whole,
  );
}
