import { wrap } from "comlink";
import { html, render } from "lit-html";
import { Controller } from "./controller.js";
import type { Engine } from "./engine/engine.js";
import { modelView } from "./views/model.js";
import { resultsView } from "./views/results.js";
import { runView } from "./views/run.js";
import { workloadView } from "./views/workload.js";

const main = document.querySelector("main") as HTMLElement;
const worker = new Worker(new URL("./engine/engine-worker.ts", import.meta.url), {
  type: "module",
});
const controller = new Controller(wrap<Engine>(worker), (page) =>
  render(
    html`${workloadView(page)}<div class="stack">${runView(page)}${modelView(page)}${resultsView(page)}</div>`,
    main,
  ),
);

worker.addEventListener("error", ({ message = "its script did not load" }) =>
  controller.fail(`The worker failed: ${message}`),
);
// A file dropped beside the target would otherwise replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  await controller.addFiles([...event.dataTransfer.files]);
});

await controller.open();
