import { bytesOf } from "../data-types.js";
import type { Session, TensorDeclaration } from "../session.js";
import type { DeviceTensor, Feed, Tensor } from "../tensor.js";
import type { Ort, OrtSessionOptions, OrtTensor } from "./types.js";

/** WebGPU's `STORAGE`, `COPY_SRC` and `COPY_DST`, which are a global in browsers only. */
const bufferUsage = 0x80 | 0x4 | 0x8;
/** The types that onnxruntime lets a `GPUBuffer` hold, with their bytes. */
const gpuTypes: Readonly<Record<string, number>> = {
  float32: 4,
  float16: 2,
  int64: 8,
  int32: 4,
  uint32: 4,
  uint8: 1,
  bool: 1,
};

/** What lies behind each of the GPU tensors that sessions have given out. */
const keptTensors = new WeakMap<OrtTensor, DeviceTensor>();

/** A session, as onnxruntime's `InferenceSession` drives a back end's. */
export class Handler {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  readonly inputMetadata: readonly object[];
  readonly outputMetadata: readonly object[];
  readonly #ort: Ort;
  readonly #session: Session;
  readonly #gpu: GPUDevice | undefined;
  readonly #preferredOnGpu: ReadonlySet<string>;

  constructor(ort: Ort, session: Session, gpu: GPUDevice | undefined, options: OrtSessionOptions) {
    const { freeDimensionOverrides: sizes = {}, preferredOutputLocation: preferred } = options;
    const metadataOf = ({ name, type, shape }: TensorDeclaration): object => ({
      name,
      isTensor: true,
      type,
      shape: shape.map((extent) => (Object.hasOwn(sizes, extent) ? sizes[extent] : extent)),
    });
    const staysOnGpu = ({ name, type }: TensorDeclaration): boolean =>
      (typeof preferred === "object" ? preferred[name] : preferred) === "gpu-buffer" &&
      type in gpuTypes;
    this.inputNames = session.inputs.map(({ name }) => name);
    this.outputNames = session.outputs.map(({ name }) => name);
    this.inputMetadata = session.inputs.map(metadataOf);
    this.outputMetadata = session.outputs.map(metadataOf);
    this.#ort = ort;
    this.#session = session;
    this.#gpu = gpu;
    this.#preferredOnGpu = new Set(
      gpu && session.outputs.filter(staysOnGpu).map(({ name }) => name),
    );
  }

  /** `fetches` names the outputs, each with the tensor to fill if the caller has one. */
  async run(
    feeds: Readonly<Record<string, OrtTensor>>,
    fetches: Readonly<Record<string, OrtTensor | null>>,
  ): Promise<Record<string, OrtTensor>> {
    const outputs = Object.keys(fetches);
    const keepOnDevice = outputs.filter((name) =>
      fetches[name] ? fetches[name].location === "gpu-buffer" : this.#preferredOnGpu.has(name),
    );
    const given = Object.entries(feeds).map(([name, tensor]) => [name, feedOf(tensor)]);
    const results = await this.#session.run(Object.fromEntries(given), { outputs, keepOnDevice });
    const tensors = Object.entries(results).map(([name, result]) => {
      const target = fetches[name];
      if (target) return [name, fill(name, target, result)];
      return [name, "data" in result ? this.#onHost(result) : this.#onGpu(result)];
    });
    return Object.fromEntries(tensors);
  }

  dispose(): Promise<void> {
    return this.#session.release();
  }

  startProfiling(): void {}

  endProfiling(): void {}

  #onHost({ type, data, dims }: Tensor): OrtTensor {
    return new this.#ort.Tensor(type, data, dims);
  }

  /** A cache that is only fed back never needs a buffer of its own, so that is made on demand. */
  #onGpu(kept: DeviceTensor): OrtTensor {
    const { type, dims } = kept;
    let buffer: GPUBuffer | undefined;
    const tensor = this.#ort.Tensor.fromGpuBuffer(kept, {
      dataType: type,
      dims,
      download: async () => this.#onHost({ type, dims, data: await kept.getData() }).data,
      dispose(): void {
        kept.dispose();
        buffer?.destroy();
      },
    });
    const gpuBuffer = (): GPUBuffer => {
      const bytes = dims.reduce((count, extent) => count * extent, gpuTypes[type] ?? 0);
      const size = 16 * Math.ceil(bytes / 16);
      const made = (this.#gpu as GPUDevice).createBuffer({ size, usage: bufferUsage });
      kept.copyTo(made);
      // From now on the caller may write to the buffer.
      keptTensors.delete(tensor);
      return made;
    };
    keptTensors.set(tensor, kept);
    return Object.defineProperty(tensor, "gpuBuffer", { get: () => (buffer ??= gpuBuffer()) });
  }
}

function feedOf(tensor: OrtTensor): Feed {
  if (tensor?.location !== "gpu-buffer") return tensor;
  const { type, dims } = tensor;
  const kept = keptTensors.get(tensor);
  // transformers.js reshapes a tensor by assigning to its dims.
  return kept && `${kept.dims}` === `${dims}` ? kept : { type, dims, buffer: tensor.gpuBuffer };
}

function fill(name: string, target: OrtTensor, result: Tensor | DeviceTensor): OrtTensor {
  try {
    const [wanted, made] = [target, result].map(({ type, dims }) => `${type} [${dims.join(", ")}]`);
    if (wanted !== made) throw new TypeError(`output "${name}" is ${made}, not ${wanted}`);
    if ("data" in result) bytesOf(target.data).set(bytesOf(result.data));
    else result.copyTo(target.gpuBuffer);
    return target;
  } finally {
    if ("dispose" in result) result.dispose();
  }
}
