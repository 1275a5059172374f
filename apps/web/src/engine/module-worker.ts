/** The worker in which a user's module is loaded first, to learn whether that ever ends. */
import { importFamily } from "./own-kernels.js";

addEventListener("message", async ({ data: source }: MessageEvent<string>) => {
  postMessage("began");
  // Describing the checks runs the reference. What is thrown here is thrown again in the engine.
  await importFamily(source)
    .then((family) => family.describeChecks?.())
    .catch(() => undefined);
  postMessage("ended");
});
