const [form, status, list] = ["form", "[role=status]", "ol"].map((of) =>
  document.querySelector(of),
);
const button = form.querySelector("button");

/** A worker holds one model, so other settings get a new one. */
let current;

function workerFor(settings) {
  if (current?.settings === settings) return current.worker;
  current?.worker.terminate();
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => show(data);
  worker.onerror = ({ message }) => show({ error: message });
  current = { settings, worker };
  return worker;
}

function show({ ranking = [], millis, error }) {
  button.disabled = false;
  status.textContent = error ? `It failed: ${error}` : `Embedded in ${millis.toFixed(1)} ms`;
  const items = ranking.map(({ sentence, score }) => {
    const item = document.createElement("li");
    const figure = Object.assign(document.createElement("data"), { value: score });
    figure.textContent = score.toFixed(2);
    item.append(figure, ` ${sentence}`);
    return item;
  });
  list.replaceChildren(...items);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { sentences, query, ...settings } = Object.fromEntries(new FormData(form));
  const lines = sentences.split(/\r?\n/).filter((line) => line.trim());
  // `?models=FOLDER/` reads the model from this site, in place of the Hugging Face Hub.
  const folder = new URLSearchParams(location.search).get("models");
  const models = folder && new URL(folder, location.href).pathname;
  button.disabled = true;
  status.textContent = "Working…";
  workerFor(JSON.stringify(settings)).postMessage({ ...settings, models, query, sentences: lines });
});

if (!(await navigator.gpu?.requestAdapter())) form.elements.device.value = "wasm";
