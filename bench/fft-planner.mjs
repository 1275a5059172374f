// How long the default plan takes, over seeded lengths spread evenly in magnitude from 1 to 2^27.
//   node bench/fft-planner.mjs
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { maximumLength, planFft } from "../packages/fft-planner/dist/index.js";
import { seededRandom } from "../packages/kernels/dist/index.js";

const random = seededRandom(1);
const micros = Array.from({ length: 10_000 }, () => {
  const length = Math.ceil(maximumLength ** random());
  const start = performance.now();
  planFft(length);
  return 1000 * (performance.now() - start);
}).sort((a, b) => a - b);

const quantile = (share) => Math.round(micros[Math.floor(share * micros.length)]);
const result = {
  processor: cpus()[0].model,
  lengths: micros.length,
  medianMicros: quantile(0.5),
  p90Micros: quantile(0.9),
};
writeFileSync(
  new URL("results/fft-planner.json", import.meta.url),
  `${JSON.stringify(result, null, 2)}\n`,
);
console.log(result);
