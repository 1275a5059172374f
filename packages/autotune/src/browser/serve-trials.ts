import { builtInFamilies, type Family } from "@kernelpick/kernels";
import { answer, type Request } from "../runner/protocol.js";
import { TrialExecutor } from "../runner/trial-executor.js";
import { type DeviceWish, openDevice } from "./open-device.js";

/**
 * Makes this Web Worker the one that runs trials, of your own kernels and the built-in ones. Call
 * it before the worker's first `await`, so that no message is missed.
 *
 * @param families - Your own kernels, from `defineKernel`, or a promise of them.
 * @example
 * ```js
 * import { serveTrials } from "@kernelpick/autotune/browser";
 *
 * // This is all of the worker's module. List your own kernels in the array.
 * serveTrials([]);
 * ```
 */
export function serveTrials(families: readonly Family[] | Promise<readonly Family[]> = []): void {
  async function open(wish: DeviceWish): Promise<TrialExecutor> {
    const [own, device] = await Promise.all([families, openDevice(wish)]);
    return new TrialExecutor({ device, families: [...own, ...builtInFamilies] });
  }
  function onWish({ data: wish }: MessageEvent<DeviceWish>): void {
    const executor = open(wish);
    // Each request reports the failure to open, so it is not an unhandled one.
    executor.catch(() => undefined);
    addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
      postMessage(await answer(executor, request));
    });
  }
  addEventListener("message", onWish, { once: true });
}
