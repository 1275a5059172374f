import type { Device } from "@kernelpick/gpu-backend";
import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { lower, type Program, type Stage } from "@kernelpick/lowering";
import type { Selector } from "@kernelpick/selector";
import { dataTypes } from "./data-types.js";
import type { Wishes } from "./device/executor.js";
import { DeviceMachine } from "./device/machine.js";
import { familiesFor, targetOf } from "./device/target.js";
import { release, type Value } from "./device/values.js";
import { hostTensor, KeptTensor, type Owner } from "./device-tensor.js";
import { SessionError } from "./errors.js";
import { readerOf, readModel, toBytes } from "./external-data.js";
import { type Input, takeFeeds } from "./feeds.js";
import { type Machine, runProgram } from "./host/run-program.js";
import type {
  Feeds,
  Outputs,
  Profile,
  RunOptions,
  Session,
  SessionOptions,
  StepProfile,
  TensorDeclaration,
  TuningOptions,
} from "./session.js";
import type { DeviceTensor, Tensor } from "./tensor.js";
import { memoKey, recall, remember } from "./tuning/remembered.js";

/** A plan ends where the host needs a result, so its small outputs come back in the same wait. */
const smallBytes = 2 ** 16;

/**
 * Reads an ONNX model and brings its weights to a device: your `GPUDevice`, or one from
 * `@kernelpick/gpu-backend`. The device stays yours to dispose of.
 *
 * @param device - Where the model runs.
 * @param model - The bytes of an `.onnx` file. Leave them unchanged while the session lives.
 * @param options - External data, and a selector.
 * @throws `ModelError` if the bytes are no whole model, and `UnsupportedError`, which names the
 * operator, if the model cannot be run.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { createSession } from "@kernelpick/inference";
 *
 * // This model computes y = Relu(x).
 * const session = await createSession(await openWasmDevice(), readFileSync("relu.onnx"));
 * const data = Float32Array.of(-1, 2, 3);
 * const { y } = await session.run({ x: { type: "float32", dims: [3], data } });
 * console.log([...y.data]); // → [ 0, 2, 3 ]
 * await session.release();
 * ```
 */
export async function createSession(
  device: GPUDevice | Device,
  model: ArrayBufferView | ArrayBuffer,
  options: SessionOptions = {},
): Promise<Session> {
  refuseStrays(options, ["externalData", "selector"]);
  if (!ArrayBuffer.isView(model) && !("byteLength" in Object(model))) {
    throw new SessionError("the model must be the bytes of an ONNX file");
  }
  const reached = reach(device);
  const read = readerOf(options.externalData);
  const bytes = toBytes(model);
  const key = memoKey(reached.info, bytes);
  const [decoded, remembered, families] = await Promise.all([
    readModel(bytes, read),
    recall(key),
    familiesFor(reached.info),
  ]);
  const program = lower(decoded, targetOf(reached.info, families));
  const selector = options.selector ?? remembered;
  const machine = new DeviceMachine(reached, device, families, read, selector);
  const session = new ModelSession(device, program, machine, key);
  try {
    for (let stage: Stage | undefined = program.first; stage; stage = stage.successor) {
      await machine.load(stage.plan);
    }
  } catch (error) {
    await session.release();
    throw error;
  }
  return session;
}

function reach(device: GPUDevice | Device): Device {
  if ("allocate" in Object(device)) return device as Device;
  if ("queue" in Object(device)) return webGpuDevice(device as GPUDevice);
  throw new SessionError("a session needs a device, such as `await adapter.requestDevice()`");
}

function refuseStrays(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray) throw new SessionError(`the options are ${known.join(" and ")}, and have no ${stray}`);
}

function declarationOf({ name, type, shape }: Program["inputs"][number]): TensorDeclaration {
  const extents = shape.map((extent) => (typeof extent === "number" ? extent : String(extent)));
  return { name, type: dataTypes[type].name, shape: extents };
}

class ModelSession implements Session {
  readonly inputs: readonly TensorDeclaration[];
  readonly outputs: readonly TensorDeclaration[];
  readonly #owner: Owner & { isReleased: boolean };
  readonly #inputs: readonly Input[];
  readonly #program: Program;
  readonly #memoKey: string;
  readonly #machine: DeviceMachine;
  /** Settles when the runs that were asked for have ended. */
  #line: Promise<unknown> = Promise.resolve();
  #released: Promise<void> | undefined;

  constructor(origin: GPUDevice | Device, program: Program, machine: DeviceMachine, key: string) {
    this.#memoKey = key;
    this.#inputs = program.inputs.map((one) => ({ ...one, declaration: declarationOf(one) }));
    this.inputs = this.#inputs.map(({ declaration }) => declaration);
    this.outputs = program.outputs.map(declarationOf);
    this.#owner = { origin, device: machine.context.device, isReleased: false };
    this.#program = program;
    this.#machine = machine;
  }

  async run<Kept extends string = never>(
    feeds: Feeds,
    options: RunOptions<Kept> = {},
  ): Promise<Outputs<Kept>> {
    refuseStrays(options, ["outputs", "keepOnDevice"]);
    return (await this.#run(feeds, options)) as Outputs<Kept>;
  }

  async profile(feeds: Feeds): Promise<Profile> {
    const steps: StepProfile[] = [];
    await this.#run(feeds, {}, steps);
    return { steps, peakBytes: this.#machine.context.memory.peakBytes };
  }

  async tune(options: TuningOptions): Promise<Selector | undefined> {
    refuseStrays(options, ["budgetSeconds", "signal"]);
    this.#refuseIfReleased();
    const [{ tuneCalls }] = await Promise.all([import("./tuning/tune-calls.js"), this.#line]);
    const { origin, device } = this.#owner;
    const { selector } = await tuneCalls(origin, device.info, this.#machine.calls(), options);
    if (!selector) return undefined;
    this.#line = this.#line.then(() => this.#machine.useSelector(selector));
    await Promise.all([this.#line, remember(this.#memoKey, selector)]);
    return selector;
  }

  release(): Promise<void> {
    this.#released ??= this.#line.then(async () => {
      const owner = this.#owner;
      owner.isReleased = true;
      await this.#machine.dispose();
      if (owner.device !== owner.origin) owner.device.dispose();
    });
    return this.#released;
  }

  #run(feeds: Feeds, options: RunOptions, profile?: StepProfile[]): Promise<Outputs<string>> {
    this.#refuseIfReleased();
    const wanted = this.#named(options.outputs ?? this.outputs.map(({ name }) => name));
    const kept = this.#named(options.keepOnDevice ?? []);
    const isOutput = (name: string): boolean => this.outputs.some((one) => one.name === name);
    const wishes: Wishes = {
      isKept: (name) => kept.has(name),
      isRead: (name, bytes) =>
        !kept.has(name) && (wanted.has(name) || (bytes <= smallBytes && !isOutput(name))),
      profile,
    };
    const inputs = takeFeeds(feeds, this.#inputs, this.#owner);
    const turn = this.#line
      .then(() => runProgram(this.#program, inputs, this.#machineFor(wishes)))
      .then((values) => this.#deliver(values, wanted, kept))
      .finally(() => {
        for (const value of inputs.values()) release(value);
        this.#machine.context.memory.endRun();
      });
    this.#line = turn.then(
      () => {},
      () => {},
    );
    return turn;
  }

  #refuseIfReleased(): void {
    if (this.#released) throw new SessionError("the session has been released");
  }

  #named(names: readonly string[]): Set<string> {
    const known = this.outputs.map(({ name }) => name);
    const stray = names.find((name) => !known.includes(name));
    if (stray === undefined) return new Set(names);
    throw new SessionError(`the model has no output "${stray}"; it has ${known.join(", ")}`);
  }

  #machineFor(wishes: Wishes): Machine<Value> {
    const machine = this.#machine;
    return {
      describe: (value) => value,
      run: (plan, sizes, inputs) => machine.run(plan, sizes, inputs, wishes),
      read: async (value) => (await machine.toHost(value)).bytes,
      make: (type, dims, bytes) => ({ type, dims, bytes }),
      release,
      onHost(label, op, millis) {
        wishes.profile?.push({ label, op, dispatches: 0, micros: 1000 * millis, isOnHost: true });
      },
    };
  }

  async #deliver(
    values: ReadonlyMap<string, Value>,
    wanted: ReadonlySet<string>,
    kept: ReadonlySet<string>,
  ): Promise<Outputs<string>> {
    const outputs: [string, Tensor | DeviceTensor][] = [];
    const delivered = new Set<Value>();
    try {
      for (const name of wanted) {
        const value = values.get(name) as Value;
        if (kept.has(name)) {
          outputs.push([name, new KeptTensor(await this.#machine.toDevice(value), this.#owner)]);
        } else {
          const onHost = await this.#machine.toHost(value);
          outputs.push([
            name,
            hostTensor(delivered.has(onHost) ? { ...onHost, isFresh: false } : onHost),
          ]);
          delivered.add(onHost);
        }
      }
      return Object.fromEntries(outputs);
    } catch (error) {
      for (const [, tensor] of outputs) if ("dispose" in tensor) tensor.dispose();
      throw error;
    } finally {
      for (const value of values.values()) release(value);
    }
  }
}
