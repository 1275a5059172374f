/**
 * Makes an onnxruntime or transformers.js program run its models on kernelpick.
 * @module
 */
import type { Device } from "@kernelpick/gpu-backend";
import type { Selector, SelectorJson } from "@kernelpick/selector";
import { createSession } from "../create-session.js";
import { deviceFor } from "./devices.js";
import { Handler } from "./handler.js";
import { externalDataOf, findRuntimes, modelBytes } from "./host.js";
import type { Ort, OrtSessionOptions } from "./types.js";

/** How to stand in for onnxruntime. */
export interface AdapterOptions {
  /**
   * The onnxruntime module that your program imports. By default it is the one that transformers.js
   * uses: `onnxruntime-web/webgpu` in a browser, and `onnxruntime-node` in Node.
   */
  readonly onnxruntime?: object;
  /** Where all models run. By default each runs where its session's execution providers say. */
  readonly device?: GPUDevice | Device;
  /** Chooses kernels, as `kernelpick tune` has learnt to. */
  readonly selector?: Selector | SelectorJson;
  /** Hears why a model goes to onnxruntime, in place of the console. It may throw to forbid that. */
  onFallback?(reason: unknown): void;
}

const backendName = "kernelpick";
/** onnxruntime never chooses a back end with this priority by itself. */
const onRequestOnly = -1;

/** The latest options for each runtime that has been adapted, by its session class. */
const adapted = new WeakMap<object, AdapterOptions>();

/**
 * From now on, onnxruntime's sessions run on kernelpick. A model that kernelpick refuses still goes
 * to onnxruntime, and the reason is logged. Call it in each worker that makes sessions.
 *
 * @param options - Which onnxruntime, which device and which selector, if not the usual ones.
 *
 * @example
 * ```js
 * import { useKernelpick } from "@kernelpick/inference/onnxruntime";
 * import * as ort from "onnxruntime-web";
 *
 * await useKernelpick({ onnxruntime: ort }); // under transformers.js, give no option
 * const session = await ort.InferenceSession.create("relu.onnx", { executionProviders: ["wasm"] });
 * const { y } = await session.run({ x: new ort.Tensor("float32", [-1, 2, 3]) });
 * console.log([...y.data]); // → [ 0, 2, 3 ]
 * await session.release();
 * ```
 */
export async function useKernelpick(options: AdapterOptions = {}): Promise<void> {
  const runtimes = options.onnxruntime ? [options.onnxruntime as Ort] : await findRuntimes();
  for (const ort of runtimes) {
    if (typeof ort.registerBackend !== "function") {
      throw new TypeError("the option onnxruntime must be a whole module: import * as ort");
    }
    const isNew = !adapted.has(ort.InferenceSession);
    adapted.set(ort.InferenceSession, options);
    if (isNew) adapt(ort, () => adapted.get(ort.InferenceSession) ?? options);
  }
}

/** Registering `webgpu` or `wasm` again would be ignored, so sessions are asked for by another name. */
function adapt(ort: Ort, current: () => AdapterOptions): void {
  async function createInferenceSessionHandler(
    model: string | Uint8Array,
    { asked }: { asked: OrtSessionOptions },
  ): Promise<Handler> {
    const { device: chosen, selector } = current();
    const [device, bytes, externalData] = await Promise.all([
      chosen ?? deviceFor(ort, asked.executionProviders),
      modelBytes(model),
      externalDataOf(model, asked),
    ]);
    const session = await createSession(device, bytes, { externalData, selector });
    return new Handler(ort, session, "queue" in device ? device : undefined, asked);
  }
  const backend = { async init(): Promise<void> {}, createInferenceSessionHandler };
  ort.registerBackend(backendName, backend, onRequestOnly);

  const create = ort.InferenceSession.create.bind(ort.InferenceSession);
  ort.InferenceSession.create = async (model, ...rest) => {
    // A part of a buffer comes as an offset and a length, before the options.
    const asked = rest.find((given) => typeof given === "object") ?? {};
    const [offset, length] = rest.filter((given) => typeof given === "number");
    const whole =
      offset === undefined ? model : new Uint8Array(model as ArrayBuffer, offset, length);
    try {
      return await create(whole, { executionProviders: [backendName], asked });
    } catch (reason) {
      (current().onFallback ?? warn)(reason);
      return create(model, ...rest);
    }
  };
}

function warn(reason: unknown): void {
  const text = reason instanceof Error ? reason.message : reason;
  console.warn(`kernelpick leaves this model to onnxruntime: ${text}`);
}
