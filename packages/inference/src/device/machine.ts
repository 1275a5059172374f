import type { Device } from "@kernelpick/gpu-backend";
import type { Family } from "@kernelpick/kernels";
import type { Plan, Sizes } from "@kernelpick/lowering";
import { assembleRuntime } from "@kernelpick/runtime/assemble";
import type { Selector, SelectorJson } from "@kernelpick/selector";
import type { ExternalDataReader } from "../external-data.js";
import { Constants } from "./constants.js";
import type { Context } from "./context.js";
import { Executor, type Wishes } from "./executor.js";
import { Memory } from "./memory.js";
import { Trust } from "./trust.js";
import { DeviceValue, type HostValue, type Value } from "./values.js";

/** More than the plans of a model with many branches. Unusual inputs can make further ones. */
const executorsKept = 512;

/** One model's plans on one device. It does one thing at a time. */
export class DeviceMachine {
  readonly context: Context;
  readonly #trust: Trust;
  readonly #constants: Constants;
  /** The least recently used comes first. */
  readonly #executors = new Map<Plan, Executor>();

  /** `origin` is the device as the caller gave it. */
  constructor(
    device: Device,
    origin: object,
    families: readonly Family[],
    read: ExternalDataReader,
    selector?: SelectorJson,
  ) {
    this.#trust = new Trust(device, origin);
    const options = { selector, trusts: this.#trust.trusts };
    this.context = {
      device,
      runtime: assembleRuntime(families, device, options),
      memory: new Memory(device),
    };
    this.#constants = new Constants(this.context, read);
  }

  async load(plan: Plan): Promise<Executor> {
    let executor = this.#executors.get(plan);
    if (!executor) {
      executor = new Executor(this.context, this.#constants, plan);
      await executor.load();
    }
    this.#executors.delete(plan);
    this.#executors.set(plan, executor);
    for (const [oldest, its] of this.#executors) {
      if (this.#executors.size <= executorsKept) break;
      its.dispose();
      this.#executors.delete(oldest);
    }
    return executor;
  }

  async run(
    plan: Plan,
    sizes: Sizes,
    inputs: ReadonlyMap<string, Value>,
    wishes: Wishes,
  ): Promise<Map<string, Value>> {
    return (await this.load(plan)).run(sizes, inputs, wishes);
  }

  /** The calls that the plans make, and how often. */
  calls(): ReturnType<Executor["usage"]["calls"]> {
    return [...this.#executors.values()].flatMap(({ usage }) => usage.calls());
  }

  useSelector(selector: Selector): void {
    this.context.runtime.useSelector(selector);
    for (const executor of this.#executors.values()) executor.forgetChoices();
  }

  async toHost(value: Value): Promise<HostValue> {
    if (!(value instanceof DeviceValue)) return value;
    return value.fromRange(await this.context.device.read(value.range));
  }

  /** The result is the caller's to release. */
  async toDevice(value: Value): Promise<DeviceValue> {
    if (value instanceof DeviceValue) return value.share();
    const { memory } = this.context;
    const placed = await memory.take(value.type, value.dims);
    memory.write(placed.allocation.buffer, value.bytes);
    return placed;
  }

  async dispose(): Promise<void> {
    for (const executor of this.#executors.values()) executor.dispose();
    this.#executors.clear();
    this.context.runtime.dispose();
    this.context.memory.dispose();
    await this.#trust.close();
  }
}
