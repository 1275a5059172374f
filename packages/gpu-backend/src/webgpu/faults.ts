import { DeviceError, type DeviceFault } from "../device-error.js";

/**
 * Turns WebGPU's late, out-of-band errors into exceptions. Its error scopes open and close within
 * one synchronous action, so they never catch the errors of others who use the same device.
 */
export class FaultMonitor {
  readonly #device: GPUDevice;
  #loss: DeviceError | undefined;
  #deferred: Promise<DeviceError | undefined> = Promise.resolve(undefined);

  constructor(device: GPUDevice) {
    this.#device = device;
    void device.lost.then(({ reason, message }) => {
      this.#loss = new DeviceError("device-lost", `the device is lost (${reason}): ${message}`);
    });
  }

  /** Runs an action that nobody awaits. Its fault is thrown by the next {@link perform}. */
  defer(action: () => void): void {
    const earlier = this.#deferred;
    const { raised } = this.#scoped("launch-failed", action);
    this.#deferred = earlier.then((error) => error ?? raised);
  }

  /** Runs an action and throws what it, or a deferred one before it, did wrong. */
  perform<Result>(action: () => Promise<Result>): Promise<Result> {
    const earlier = this.#deferred;
    this.#deferred = Promise.resolve(undefined);
    return this.attempt("launch-failed", action, earlier);
  }

  /** Runs an action, and reports it as `fault` if it is invalid. */
  async attempt<Result>(
    fault: DeviceFault,
    action: () => Promise<Result>,
    earlier?: Promise<DeviceError | undefined>,
  ): Promise<Result> {
    const { result, raised } = this.#scoped(fault, action);
    const [outcome] = await Promise.allSettled([result]);
    const reported = (await earlier) ?? (await raised);
    const error = this.#loss ?? reported;
    if (error) throw error;
    if (outcome.status === "fulfilled") return outcome.value;
    const { reason: cause } = outcome;
    throw cause instanceof DeviceError ? cause : new DeviceError(fault, String(cause), { cause });
  }

  #scoped<Result>(
    fault: DeviceFault,
    action: () => Result,
  ): { result: Result; raised: Promise<DeviceError | undefined> } {
    this.#device.pushErrorScope("validation");
    this.#device.pushErrorScope("out-of-memory");
    let result: Result;
    let raised: Promise<DeviceError | undefined>;
    try {
      result = action();
    } finally {
      raised = this.#closeScopes(fault);
    }
    return { result, raised };
  }

  async #closeScopes(fault: DeviceFault): Promise<DeviceError | undefined> {
    // Some implementations reject a pop once the device is lost, which is reported by itself.
    const pop = (): Promise<GPUError | null> => this.#device.popErrorScope().catch(() => null);
    const [memory, validation] = await Promise.all([pop(), pop()]);
    if (memory) return new DeviceError("out-of-memory", memory.message);
    return validation ? new DeviceError(fault, validation.message) : undefined;
  }
}
