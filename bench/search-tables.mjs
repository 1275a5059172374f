// The recorded tables and their spaces, for the search benchmarks.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readRecording } from "../packages/autotune/dist/interchange/index.js";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const data = join(process.env.KERNELPICK_DATA ?? here("../../shared/data"), "search-spaces");
export const readJson = (name) => JSON.parse(readFileSync(join(data, name), "utf8"));

export const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
export const rounded = (number) => Number(number.toFixed(4));
export const microsOf = ({ outcome }) => outcome.micros ?? Infinity;

export const definitions = Object.fromEntries(
  Object.entries(readJson("spaces.json")).map(([kernel, { parameters, conditions }]) => [
    kernel,
    { parameters, constraints: conditions },
  ]),
);
export const tables = readdirSync(join(data, "tables")).map((file) => {
  const name = file.replace(".csv.gz", "");
  return {
    name,
    kernel: name.split("-")[0],
    recording: readRecording(readFileSync(join(data, "tables", file)), file),
  };
});
