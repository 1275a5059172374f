import { renderReport, resultsOf } from "@kernelpick/report";
import { expect, test } from "vitest";
import { describeChromium, newPage } from "../../../apps/web/test/browser.js";
import { problemOf, runOf, trialOf } from "./runs.js";
import { storedRun } from "./stored-runs.js";

async function open(html: string) {
  const page = await newPage(new URL("about:blank"));
  await page.setViewportSize({ width: 375, height: 700 });
  await page.setContent(html);
  async function filter(text: string) {
    await page.fill("#filter", text);
    return (await page.locator("tbody tr:visible td:first-child").allTextContents()).sort();
  }
  return { page, filter };
}

describeChromium(() => {
  test("the filter takes whole fields of the problem, and counts its matches", async () => {
    const keys = [
      "gemm:m=8,n=1,k=256",
      "gemm:m=8,n=1500,k=1024,type=bf16",
      "gemm:m=8,n=256,k=2560,type=f16",
    ];
    const [one, wide, half] = keys;
    const trials = keys.map((key, index) => {
      const trial = trialOf(key, 32 << index, 10);
      const name = `${trial.kernel.name},splitK=256,hidden=1`;
      return { ...trial, kernel: { ...trial.kernel, name } };
    });
    const problems = trials.map(({ problem, kernel }) =>
      problemOf(problem, { kernel: kernel.name, status: problem === half ? "partial" : "tuned" }),
    );
    const { page, filter } = await open(await renderReport(resultsOf(runOf(problems)), { trials }));
    await page.locator("td [title]").first().click();
    for (const [text, expected] of [
      ["k=256", [one]],
      ["n=1", [one]],
      [" N = 1, k=256 ", [one]],
      ["256", [one, half]],
      ["f16", [half]],
      ["type=f32", [one]],
      ["batch=1 k=", keys],
      [wide, [wide]],
      ["tileM=64", [wide]],
      ["tile partial", [half]],
      ["hidden", []],
      ["k=25", []],
    ] as const) {
      expect(await filter(text), text).toEqual(expected);
      expect(await page.textContent("#matches")).toBe(`Matches: ${expected.length} of 3`);
    }
    expect(await filter("")).toEqual(keys);
    expect(await page.textContent("#matches")).toBe("");
  });

  test.each([
    ["cuda", { "n=1": 2, "k=128": 2, "m=64 f32": 2, f16: 3, "m=128": 0 }],
    ["webgpu", { "k=768": 2, "m=768": 1, "n=3": 0, "n=32": 1, "m=64": 0 }],
  ] as const)("a stored %s run is filtered, labelled and fits a phone", async (backend, counts) => {
    const { html, results } = await storedRun(backend);
    const { page, filter } = await open(html);
    for (const [text, count] of Object.entries(counts)) {
      expect(await filter(text), text).toHaveLength(count);
    }

    const winners = new Set(results.problems.map(({ kernel }) => kernel)).size;
    const keys = page.locator("figure", { hasText: "kernel wins" }).locator(".legend li");
    expect(new Set(await page.locator("td [title]").allTextContents()).size).toBe(winners);
    expect(new Set(await keys.allTextContents()).size).toBe(winners);
    const colours = await keys.locator("i").evaluateAll((all) => all.map((i) => i.style.cssText));
    expect(new Set(colours).size).toBe(winners);

    const overflowing = await page.locator("figure text").evaluateAll((texts) =>
      texts
        .filter((text) => {
          const frame = text.closest("svg").getBoundingClientRect();
          return text.getBoundingClientRect().right > frame.right + 1;
        })
        .map(({ textContent }) => textContent),
    );
    expect(overflowing).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });
});
