// Runs every example of the reference, and those of the guides that say what they print, as they
// stand and on the built packages.
import { execFile } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { countCudaDevices } from "@kernelpick/gpu-backend/cuda";
import { build } from "vite";
import { beforeAll, expect, test } from "vitest";
import { describeChromium, hostStatically, newPage } from "../../apps/web/test/browser.js";
import { blocksOf, brokenPromises, pages, read, referenceExamples } from "../../scripts/manual.mjs";
import { root, workspace } from "../../scripts/workspace.mjs";
import { kernelpickJson } from "../command.js";
import { dataPath, lacksData } from "../data.js";

const guideExamples = pages
  .filter((page) => page.startsWith("docs/"))
  .flatMap((name) => blocksOf(read(name), "js").map((code) => ({ name, code })))
  .filter(({ code }) => code.includes("// → "));
const examples = [...referenceExamples(), ...guideExamples].map((example, at) => {
  return { ...example, file: `${at}.mjs` };
});
const inBrowser = examples.filter(({ code }) => /navigator\.gpu|\/(browser|indexeddb)"/.test(code));
const underNode = examples.filter((example) => !inBrowser.includes(example));
const logicFile = "aldebaran_Cijk_Alik_Bljk_DB.yaml";
let folder: string;

function hasCard() {
  try {
    return countCudaDevices() > 0;
  } catch {
    return false;
  }
}

// A reader's project, with the packages and the files that the examples name.
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "kernelpick-"));
  mkdirSync(join(folder, "node_modules/@kernelpick"), { recursive: true });
  const install = (name: string, path: string) =>
    symlinkSync(join(root, path), join(folder, "node_modules", name));
  for (const member of workspace) install(member.name, member.folder);
  // It holds all of onnxruntime-web's interface, without the back ends that ours stands in for.
  install("onnxruntime-web", "packages/inference/node_modules/onnxruntime-common");

  for (const name of ["relu.onnx", "softmax.tune.mjs"]) {
    cpSync(join(root, "examples", name), join(folder, name));
  }
  if (!lacksData) cpSync(dataPath("tensile/rocblas/euclidean", logicFile), join(folder, logicFile));
  for (const { file, code } of examples) writeFileSync(join(folder, file), code);

  // What `tune` would leave, but from a stored run, so that a busy machine changes nothing.
  const run = readFileSync(join(root, "packages/report/test/fixtures/cuda.jsonl.gz"));
  writeFileSync(join(folder, "run.jsonl"), gunzipSync(run));
  const store = ["--store", join(folder, "kernelpick-out/store.db")];
  await kernelpickJson("cache", "import", join(folder, "run.jsonl"), ...store);
  await kernelpickJson("learn", ...store, "--out", join(folder, "kernelpick-out/selector.json"));
  return () => rmSync(folder, { recursive: true });
});

test.for(underNode)("$name", async ({ file, code }, { skip }) => {
  skip(code.includes("openCudaDevice") && !hasCard(), "it needs an NVIDIA card");
  skip(code.includes(logicFile) && lacksData, "it needs the data folder");
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" };
  const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd: folder, env });
  expect(brokenPromises(code, stdout), stdout).toEqual([]);
});

describeChromium(() => {
  beforeAll(async () => {
    const files = JSON.stringify(inBrowser.map(({ file }) => `./${file}`));
    const script = `globalThis.examples = import.meta.glob(${files});`;
    writeFileSync(join(folder, "index.html"), `<script type="module">${script}</script>`);
    await build({ root: folder, base: "./", logLevel: "error", build: { minify: false } });
  });

  test.for(inBrowser)("$name", async ({ file, code }) => {
    const address = await hostStatically(join(folder, "dist"));
    const page = await newPage(address);
    const lines: string[] = [];
    page.on("console", (message) => lines.push(message.text()));
    await page.goto(address.href);
    await page.evaluate(`examples["./${file}"]().then(() => {})`);
    expect(brokenPromises(code, lines.join("\n")), lines.join("\n")).toEqual([]);
    expect(lines.filter((line) => /invalid|error/i.test(line) && !/404/.test(line))).toEqual([]);
  });
});
