import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { beforeAll, expect, test } from "vitest";
import { describeChromium, hostStatically, newPage } from "./browser.js";

describeChromium(() => {
  let outDir: string;

  // Bundled from the built packages, with nothing configured, as an application would be.
  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), "kernelpick-"));
    const root = "apps/web/test/application";
    await build({ root, base: "./", logLevel: "error", build: { outDir, minify: false } });
    return () => rmSync(outDir, { recursive: true });
  });

  /** Each call of the result is a fresh visit to the application. */
  async function application() {
    const address = await hostStatically(outDir);
    const page = await newPage(address);
    return async (...given: unknown[]) => {
      await page.goto(address.href);
      return page.evaluate((all) => Reflect.get(globalThis, "tuneFor")(...all), given);
    };
  }

  test("an aborted call keeps its trials, the next finishes, and the third measures nothing", async () => {
    const visit = await application();
    const problems = ["gemm:m=32,n=2,k=24", "gemm:m=24,n=2,k=24"];
    const aborted = await visit(problems, { abortAfter: 1 });
    expect(aborted.answers).toMatchObject([{ via: "tree" }, { via: "tree" }]);
    expect(aborted.trials[0].device.details.limits).toEqual(aborted.info.limits);

    const finished = await visit(problems);
    expect(finished.answers).toMatchObject([{ via: "exact" }, { via: "tree" }]);
    expect(finished.trials).not.toContainEqual(
      expect.objectContaining({ kernel: aborted.trials[0].kernel, stage: "search" }),
    );
    expect(await visit(problems)).toMatchObject({ trials: [], answers: finished.answers });
  });

  test("a runtime that is given the result runs the winners, and gets the same answers", async () => {
    const address = await hostStatically(outDir);
    const page = await newPage(address);
    await page.goto(address.href);
    const { before, after, raced } = await page.evaluate("tuneAndInfer()");
    expect(before.map(({ via }) => via)).toEqual(["default", "default", "planner", "default"]);
    expect(after.map(({ via }) => via)).toEqual(["exact", "exact", "exact", "default"]);
    for (const { problem, kernel } of after.slice(0, 3)) {
      expect(raced).toContainEqual({ problem, kernel });
    }
    const results = [[6, 6, 6, 6, 6, 6, 6, 6], [2, 5], [4, 4, 0, 0, 0, 0, 0, 0], [3]];
    for (const outcomes of [before, after]) {
      expect(outcomes.map(({ result }) => result.map((value) => value + 0))).toEqual(results);
    }
  });

  test("without timestamps, the fast kernel of one's own beats a slow and a wrong one", async () => {
    const { trials, answers } = await (await application())(["spin:length=256"]);
    expect(trials[0].device.details.features).not.toContain("timestamp-query");
    expect(trials).toContainEqual(
      expect.objectContaining({ outcome: expect.objectContaining({ status: "wrong-result" }) }),
    );
    expect(answers).toMatchObject([{ via: "exact", kernel: { parameters: { turns: 1 } } }]);
  });
});
