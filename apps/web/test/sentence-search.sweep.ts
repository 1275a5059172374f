import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { beforeAll, describe, expect, test } from "vitest";
import { describeChromium, hostStatically, newPage } from "./browser.js";

const root = "examples/sentence-search";
const models = process.env.KERNELPICK_MODELS ?? "";
const isReady = [`${root}/node_modules`, `${models}/Xenova/all-MiniLM-L6-v2`].every(existsSync);

describe.skipIf(!isReady && !process.env.CI)("MiniLM under transformers.js, in a worker", () => {
  describeChromium(() => {
    let outDir: string;
    beforeAll(async () => {
      outDir = mkdtempSync(join(tmpdir(), "kernelpick-"));
      await build({ root, logLevel: "error", build: { outDir, minify: false } });
      symlinkSync(models, join(outDir, "models"));
      return () => rmSync(outDir, { recursive: true });
    });

    async function search(settings: Record<string, string>) {
      const address = await hostStatically(outDir);
      const page = await newPage(address);
      const fetched: string[] = [];
      page.context().on("request", (request) => fetched.push(request.url()));
      await page.goto(`${address}`);
      await page.evaluate(() => history.replaceState(null, "", "?models=models/"));
      for (const [name, value] of Object.entries(settings)) {
        await page.selectOption(`[name=${name}]`, value);
      }
      await page.click("button");
      await page.waitForSelector("button:enabled");
      expect(await page.textContent("[role=status]")).toMatch(/^Embedded in/);
      return {
        best: await page.textContent("li"),
        scores: await page.$$eval("data", (all) => all.map(({ value }) => Number(value))),
        usedOnnxruntime: fetched.some((url) => /ort-wasm.*\.wasm/.test(url)),
      };
    }

    test.for([
      ["fp32", 1e-4],
      // Rounding to 8 bits magnifies any difference: onnxruntime-node and -web are 0.014 apart here.
      ["q8", 3e-2],
    ])("in %s it gives onnxruntime's scores on either device", async ([dtype, tolerance]) => {
      const theirs = await search({ runtime: "onnxruntime", device: "wasm", dtype });
      expect([theirs.usedOnnxruntime, theirs.scores.length]).toEqual([true, 4]);
      for (const device of ["wasm", "webgpu"]) {
        const { best, scores, usedOnnxruntime } = await search({ device, dtype });
        expect([best, usedOnnxruntime]).toEqual([expect.stringContaining("Bread"), false]);
        const errors = theirs.scores.map((score, at) => Math.abs(score - scores[at]));
        expect(Math.max(...errors)).toBeLessThan(tolerance);
      }
    });
  });
});
