import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { layered } from "../../../packages/inference/test/models.js";
import { kernelpickJson, scratchFolder } from "../../../test/command.js";
import { serve } from "../../../test/serve.js";
import { describeChromium, hostStatically, newPage } from "./browser.js";
import { button, download, trialsIn, tuneBriefly } from "./page-actions.js";

const problem = "gemm:m=32,n=16,k=24";

const devicesOf = (path: string) => [...new Set(trialsIn(path).map(({ device }) => device.name))];

describeChromium(() => {
  test("runs a dropped model, and after tuning shows both of its times", async () => {
    const address = await hostStatically("apps/web/dist/page");
    const page = await newPage(address);
    await page.goto(address.href, { waitUntil: "networkidle" });
    const buffer = layered({ file: "absent.bin" });
    const file = { name: "two.onnx", mimeType: "application/octet-stream", buffer };
    await page.getByLabel("Drop files").setInputFiles(file);
    await page.getByLabel("rows").fill("4..64");
    await page.getByLabel("rows").blur();
    await page.getByLabel("Device").selectOption("wasm");
    await button(page, "Run the model").click();
    await page.getByText(/two\.onnx, rows=16: [\d.]+ ms untuned$/).waitFor();
    await tuneBriefly(page, "Start", "wasm");
    await button(page, "Run the model").click();
    await page.getByText(/ms untuned, [\d.]+ ms tuned$/).waitFor();
  });

  test("tunes a served workload, resumes after a reload, and merges two runs into one selector", async () => {
    const [first, second, third] = [scratchFolder(), scratchFolder(), scratchFolder()];
    writeFileSync(join(first, "<b>shapes.csv"), "m,n,k\n32,16,24\n");
    const address = await serve(join(first, "<b>shapes.csv"));
    const page = await newPage(address);
    await page.goto(address.href);
    await page.getByText("<b>shapes.csv").waitFor();
    await tuneBriefly(page, "Start", "wasm");
    const stopped = await download(page, "↓ Trials", first);

    await page.reload();
    await tuneBriefly(page, "Resume", "wasm");
    const resumed = await download(page, "↓ Trials", second);
    const searched = trialsIn(resumed).filter(
      (trial) => trial.stage === "search" && trial.problem === problem,
    );
    expect(trialsIn(resumed).length).toBeGreaterThan(trialsIn(stopped).length);
    expect(new Set(searched.map(({ kernel }) => kernel.name)).size).toBe(searched.length);
    expect(devicesOf(resumed)).toEqual(devicesOf(stopped));

    const selector = await download(page, "↓ Selector", second);
    const { selections } = await kernelpickJson("select", selector, "gemm:m=100,n=7,k=9");
    expect(selections[0].kernel).toMatch(/^gemm\.wat/);
    expect(readFileSync(selector, "utf8")).not.toContain("(run ");
    expect(readFileSync(await download(page, "↓ TypeScript", second), "utf8")).toContain(
      selections[0].kernel,
    );
    const report = await download(page, "↓ Report", second);

    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "start over").click();
    await tuneBriefly(page, "Start", "wasm");
    const another = await download(page, "↓ Trials", third);

    const [store, merged] = [join(third, "store.db"), join(third, "merged.json")];
    await kernelpickJson("cache", "import", resumed, another, "--store", store);
    expect(await kernelpickJson("cache", "stats", "--store", store)).toMatchObject({ devices: 2 });
    const { defaults } = await kernelpickJson("learn", "--store", store, "--out", merged);
    expect(defaults.map(({ device }: { device: string }) => device).sort()).toEqual(
      [...devicesOf(resumed), ...devicesOf(another)].sort(),
    );
    expect((await kernelpickJson("select", merged, problem)).selections[0].kernel).toMatch(
      /^gemm\.wat/,
    );

    const reader = await newPage(pathToFileURL(report));
    await reader.setViewportSize({ width: 360, height: 700 });
    await reader.goto(pathToFileURL(report).href);
    expect(await reader.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const gain = await reader.getByRole("cell", { name: /×$/ }).boundingBox();
    expect(gain.width).toBeGreaterThan(30);
    expect(gain.x + gain.width).toBeLessThan(360);
    await button(reader, "Gain").click();
    expect(await reader.locator("th[aria-sort=descending]").textContent()).toBe("Gain");
    await reader.locator("td [title]").click();
    expect(await reader.locator("td [title]").textContent()).toMatch(/^gemm\.wat.*:/);
    await reader.getByLabel("Filter").fill("m=32");
    expect(await reader.getByRole("cell", { name: problem }).isVisible()).toBe(true);
    await reader.getByLabel("Filter").fill("m=33");
    expect(await reader.getByRole("cell", { name: problem }).isVisible()).toBe(false);
  });

  test("on a static host without WebGPU, it explains bad input and tunes WebAssembly", async () => {
    const address = await hostStatically("apps/web/dist/page");
    const page = await newPage(address);
    await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
    await page.goto(address.href);
    await page.getByText("offers no WebGPU").waitFor();
    const choose = (name: string, text: string) =>
      page
        .getByLabel("Drop files")
        .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

    await choose("mine.mjs", 'import "node:fs";');
    await page.getByRole("alert").getByText("mine.mjs: it imports node:fs").waitFor();
    await button(page, "Remove").click();
    await choose("shapes.csv", "m,n,k\n8,<i>,8\n");
    await page
      .getByRole("alert")
      .getByText(/shapes\.csv:2.*<i>/)
      .waitFor();
    expect(await button(page, "Start").isDisabled()).toBe(true);

    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["m;n;k\n32;16;24\n"], "shapes.csv"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await tuneBriefly(page, "Start", "wasm");
    const trials = trialsIn(await download(page, "↓ Trials", scratchFolder()));
    expect(trials[0]).toMatchObject({
      problem,
      device: { backend: "wasm" },
      outcome: { status: "measured" },
    });
  });

  test("binds a served model's symbols, and tunes a served kernel of one's own", async () => {
    const address = await serve(
      "examples/gpt2-kv-topk.onnx",
      "examples/softmax.tune.mjs",
      "--dim",
      "batch_size=1",
    );
    const page = await newPage(address);
    const symbol = (name: string) => page.getByLabel(name, { exact: true });
    await page.goto(address.href);
    await page.getByText("Give every symbol a value").waitFor();
    expect(await symbol("batch_size").inputValue()).toBe("1");
    await symbol("sequence_length").fill("3");
    await symbol("past_sequence_length").fill("7");
    await symbol("total_sequence_length").fill("past_sequence_length+sequence_length");
    await page.getByText(/^attention:heads=12,queries=3,keys=10,/).waitFor();

    await button(page, "Remove").first().click();
    await page.getByText("3 problems", { exact: true }).waitFor();
    await page.getByLabel("type problems").fill("softmax:rows=4,columns=50");
    await page.getByText("1 problem", { exact: true }).waitFor();
    await tuneBriefly(page, "Start", "webgpu");
    const trials = trialsIn(await download(page, "↓ Trials", scratchFolder()));
    expect(trials[0]).toMatchObject({
      kernel: { family: "softmax" },
      outcome: { status: "measured" },
    });
  });
});
