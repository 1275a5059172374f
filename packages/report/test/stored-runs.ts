import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { recallTuning } from "@kernelpick/autotune";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { renderReport, resultsOf } from "@kernelpick/report";

/** The report on a few problems' trials from one of kernelpick's own runs on an H200. */
export async function storedRun(backend: "cuda" | "webgpu") {
  const file = readFileSync(new URL(`fixtures/${backend}.jsonl.gz`, import.meta.url));
  const lines = gunzipSync(file).toString().trim().split("\n");
  const trials = lines.map((line) => JSON.parse(line)) as [Trial, ...Trial[]];
  const results = resultsOf(recallTuning(trials));
  return { results, html: await renderReport(results, { trials, selector: results.selector }) };
}
