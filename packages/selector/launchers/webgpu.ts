// The part of a TypeScript launcher that is the same for every selector.
// These lines stand in for what is generated, so that the file can be type-checked by itself.
type Target = object;
declare function targetOf(device: object): Target;
declare const tunedDevice: TunedDevice;
declare const sources: readonly (readonly string[])[];

export type { Context, Plan };

// The export starts here.
type TunedDevice = Record<string, unknown> & {
  limits: Record<string, number> & { bindingBytes: number };
};

type Plan<Problem> = readonly [source: number, steps: (run: Run, problem: Problem) => void];

/** A buffer with the usage STORAGE, or a part of one that starts at a multiple of 256 bytes. */
export type Operand = GPUBuffer | GPUBufferBinding;

const usage = { uniform: 64, scratch: 128 | 8 };

/** The device as the selector knows one: what it really has enabled, under the tuned one's name. */
function describe({ features, limits, adapterInfo }: GPUDevice): TunedDevice {
  const groups = limits.maxComputeWorkgroupsPerDimension;
  const hasSubgroups = features.has("subgroups");
  return {
    ...tunedDevice,
    features: [...features],
    subgroupMin: hasSubgroups ? adapterInfo.subgroupMinSize : 0,
    subgroupMax: hasSubgroups ? adapterInfo.subgroupMaxSize : 0,
    limits: {
      threadsPerGroup: Math.min(
        limits.maxComputeInvocationsPerWorkgroup,
        limits.maxComputeWorkgroupSizeX,
      ),
      sharedBytesPerGroup: limits.maxComputeWorkgroupStorageSize,
      groupsX: groups,
      groupsY: groups,
      groupsZ: groups,
      bufferBytes: limits.maxBufferSize,
      bindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
      bindings: limits.maxStorageBuffersPerShaderStage,
    },
  };
}

/** What the calls on one device share. */
class Context {
  readonly gpu: GPUDevice;
  readonly device: TunedDevice;
  readonly target: Target;
  readonly scratch: GPUBuffer[] = [];
  readonly #pipelines = new Map<string, GPUComputePipeline>();
  /** The compiler's log for each source that failed, until a call has warned of it. */
  readonly #failures = new Map<number, string | undefined>();

  constructor(gpu: GPUDevice) {
    this.gpu = gpu;
    this.device = describe(gpu);
    this.target = targetOf(this.device);
  }

  run<Problem>(
    encoder: GPUCommandEncoder,
    plan: Plan<Problem> | undefined,
    problem: Problem,
    operands: Readonly<Record<string, Operand | undefined>>,
  ): boolean {
    if (!plan) return false;
    const [source, steps] = plan;
    if (this.#failures.has(source)) {
      this.#warnOf(source);
      return false;
    }
    steps(new Run(this, encoder, source, operands), problem);
    return true;
  }

  /** A kernel may need more than this device has, so a failure is told only once a call picks it. */
  async warmUp(): Promise<void> {
    const builds = sources.flatMap((lines, source) => {
      const code = lines.join("\n");
      const [module, error] = this.#watching(() => this.gpu.createShaderModule({ code }));
      return Array.from(code.matchAll(/@compute[^{]*?\bfn\s+(\w+)/g), ([, entryPoint]) =>
        this.gpu
          .createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } })
          .then(
            (pipeline) => this.#pipelines.set(`${source} ${entryPoint}`, pipeline),
            async (reason: Error) => this.#failures.set(source, ((await error) ?? reason).message),
          ),
      );
    });
    await Promise.all(builds);
  }

  pipeline(source: number, entryPoint: string): GPUComputePipeline {
    const key = `${source} ${entryPoint}`;
    const known = this.#pipelines.get(key);
    if (known) return known;
    const [pipeline, error] = this.#watching(() => {
      const module = this.gpu.createShaderModule({ code: sources[source]?.join("\n") ?? "" });
      return this.gpu.createComputePipeline({ layout: "auto", compute: { module, entryPoint } });
    });
    void error.then((found) => {
      if (!found || this.#failures.has(source)) return;
      this.#failures.set(source, found.message);
      this.#warnOf(source);
    });
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  #watching<Made>(make: () => Made): [Made, Promise<GPUError | null>] {
    this.gpu.pushErrorScope("validation");
    return [make(), this.gpu.popErrorScope()];
  }

  #warnOf(source: number): void {
    const log = this.#failures.get(source);
    if (log) console.warn(`kernelpick: a kernel did not compile, and is no longer used.\n${log}`);
    this.#failures.set(source, undefined);
  }
}

/** One call in the making. */
class Run {
  readonly device: TunedDevice;
  readonly #context: Context;
  readonly #encoder: GPUCommandEncoder;
  readonly #source: number;
  readonly #slots: [name: string, operand: Operand | undefined][];
  #scratchCount = 0;
  #resources: GPUBufferBinding[] = [];
  #words: number[] = [];

  constructor(
    context: Context,
    encoder: GPUCommandEncoder,
    source: number,
    operands: Readonly<Record<string, Operand | undefined>>,
  ) {
    this.device = context.device;
    this.#context = context;
    this.#encoder = encoder;
    this.#source = source;
    this.#slots = Object.entries(operands);
  }

  /** Passes run in order, so calls can share scratch memory. What is outgrown is left to be collected. */
  scratch(bytes: number, zeroed: number): void {
    const { gpu, scratch } = this.#context;
    const size = 4 * Math.ceil(bytes / 4);
    let buffer = scratch[this.#scratchCount];
    if (!buffer || buffer.size < size) buffer = gpu.createBuffer({ size, usage: usage.scratch });
    scratch[this.#scratchCount++] = buffer;
    if (zeroed) this.#encoder.clearBuffer(buffer, 0, size);
    this.#slots.push(["scratch", { buffer, size }]);
  }

  buffer(slot: number, skipped: number, bytes: number): void {
    const [name, operand] = this.#slots[slot] ?? [];
    if (!operand) throw new TypeError(`this problem needs the operand ${name}`);
    const { gpu, device } = this.#context;
    const whole: GPUBufferBinding = "buffer" in operand ? operand : { buffer: operand };
    const { buffer, offset = 0, size: length = buffer.size - offset } = whole;
    const size = Math.min(length - skipped, bytes < 0 ? device.limits.bindingBytes : bytes);
    // An empty binding is invalid, but an empty operand is not.
    this.#resources.push(
      size > 0
        ? { buffer, offset: offset + skipped, size: 4 * Math.ceil(size / 4) }
        : { buffer: gpu.createBuffer({ size: 256, usage: usage.scratch }) },
    );
  }

  integer(value: number): void {
    this.#words.push(value);
  }

  single(value: number): void {
    this.#words.push(...new Uint32Array(Float32Array.of(value).buffer));
  }

  launch(entryPoint: string, x: number, y: number, z: number): void {
    const { gpu } = this.#context;
    const [resources, words] = [this.#resources.splice(0), this.#words.splice(0)];
    if (words.length > 0) {
      // Each launch has its own, so that two calls in one encoder keep their sizes.
      const size = 16 * Math.ceil(words.length / 4);
      const buffer = gpu.createBuffer({ size, usage: usage.uniform, mappedAtCreation: true });
      new Uint32Array(buffer.getMappedRange()).set(words);
      buffer.unmap();
      resources.push({ buffer });
    }
    const pipeline = this.#context.pipeline(this.#source, entryPoint);
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const pass = this.#encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
  }
}
