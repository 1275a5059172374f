/** The worker in which kernels run. Its first message is the user's own modules. */
import { serveTrials } from "@kernelpick/autotune/browser";
import { importFamilies } from "./own-kernels.js";

addEventListener("message", ({ data }: MessageEvent<File[]>) => serveTrials(importFamilies(data)), {
  once: true,
});
