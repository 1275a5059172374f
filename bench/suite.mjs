// Tunes each suite from an empty store, and then times the selected kernels beside cuBLASLt's.
//   node bench/suite.mjs [--budget 60s] [--out FOLDER] [--command MAIN.js] SUITE...
// Stores and selectors are left in kernelpick-out/<suite>. KERNELPICK_DATA names the data folder.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const data = process.env.KERNELPICK_DATA ?? beside("../../shared/data");
const server = join(data, "workloads/deepbench-inference-server.csv");
const half = [server, "--set", "type=f16"];
const ranges = ["m=32..8192,n=8..8192,k=256..4096", "m=256..2048,n=1..64,k=4096..524288"].map(
  (sizes) => `gemm:${sizes},transA=N|T,transB=N|T`,
);

const suites = {
  "cuda-gemm-f32": { workload: [server] },
  "cuda-gemm-f16": { workload: [...half, "gemm:m=4096,n=4096,k=4096"] },
  "cuda-gemm-bf16-llm": { workload: [join(data, "workloads/hipblaslt-bench-qwen3-32b.log")] },
  "cuda-gemm-f16-vendor": { workload: half, tuning: ["--vendor"] },
  "cuda-gemm-unseen": { workload: ranges, timed: [join(data, "workloads/deepbench-training.csv")] },
};

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    budget: { type: "string", default: "60s" },
    out: { type: "string", default: beside("results") },
    command: { type: "string", default: beside("../apps/tuner/dist/main.js") },
  },
});
if (names.length === 0 || names.some((name) => !Object.hasOwn(suites, name))) {
  console.error(`Name one or more of ${Object.keys(suites).join(", ")}.`);
  process.exit(2);
}

function kernelpick(...words) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync(process.execPath, [flags.command, ...words, "--backend", "cuda"], options);
}

for (const name of names) {
  const { workload, tuning = [], timed = workload } = suites[name];
  const folder = join("kernelpick-out", name);
  rmSync(folder, { recursive: true, force: true });
  kernelpick("tune", ...workload, ...tuning, "--budget", flags.budget, "--out", folder);
  const selector = ["--selector", join(folder, "selector.json")];
  const json = kernelpick("bench", ...timed, ...selector, "--against", "cublas", "--json");
  writeFileSync(join(flags.out, `${name}.json`), json);
  const { geomean, least } = JSON.parse(json).speedup;
  console.log(`${name}: geometric mean ${geomean.toFixed(3)}, worst ${least.toFixed(3)}`);
}
