import { builtInFamilies, type Family } from "@kernelpick/kernels";
import { Laboratory } from "../runner/laboratory.js";
import { answer, type Request } from "../runner/protocol.js";
import { type DeviceWish, openDevice } from "./open-device.js";

/**
 * Makes this Web Worker the one that runs trials, of your own kernels and the built-in ones. Call
 * it before the worker's first `await`, so that no message is missed.
 */
export function serveTrials(families: readonly Family[] | Promise<readonly Family[]> = []): void {
  async function open(wish: DeviceWish): Promise<Laboratory> {
    const [own, device] = await Promise.all([families, openDevice(wish)]);
    return new Laboratory({ device, families: [...own, ...builtInFamilies] });
  }
  function onWish({ data: wish }: MessageEvent<DeviceWish>): void {
    const laboratory = open(wish);
    // Each request reports the failure to open, so it is not an unhandled one.
    laboratory.catch(() => undefined);
    addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
      postMessage(await answer(laboratory, request));
    });
  }
  addEventListener("message", onWish, { once: true });
}
