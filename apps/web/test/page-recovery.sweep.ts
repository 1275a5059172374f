import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { describeChromium, hostStatically, insecureHost, newPage } from "./browser.js";
import { button, download } from "./page-actions.js";

async function openPage(hostname = "127.0.0.1") {
  const address = Object.assign(await hostStatically("apps/web/dist/page"), { hostname });
  const page = await newPage(address);
  await page.goto(address.href);
  return page;
}

const choose = (page: Page, name: string, text: string) =>
  page
    .getByLabel("Drop files")
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

const alert = (page: Page, text: string | RegExp) => page.getByRole("alert").getByText(text);

/** A kernel that doubles, whose reference multiplies by `factor`. */
const doubling = (factor: number) => `
  import { defineKernel } from "@kernelpick/kernels";
  export default defineKernel({
    name: "twice",
    language: "wgsl",
    source: \`
      @group(0) @binding(0) var<storage> x: array<f32>;
      @group(0) @binding(1) var<storage, read_write> y: array<f32>;
      @compute @workgroup_size(threads)
      fn twice(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&y)) { y[id.x] = 2 * x[id.x]; }
      }\`,
    parameters: { threads: [32, 64] },
    default: { threads: 32 },
    sizes: ["n"],
    problems: [{ n: 64 }],
    buffers: { x: { length: "n" }, y: { length: "n", access: "write" } },
    launch: { grid: ["ceil(n / threads)"] },
    reference: ({ x }) => ({ y: x.map((value) => ${factor} * value) }),
  });`;

describeChromium(() => {
  test("on plain HTTP, a run outlives a saved file, a double click, another tab, an edit and a reload", async () => {
    const page = await openPage(insecureHost);
    expect(await page.evaluate(() => [isSecureContext, "randomUUID" in crypto])).toEqual([
      false,
      false,
    ]);
    await page.getByText("Give a workload first.").waitFor();
    const path = join(scratchFolder(), "shapes.csv");
    writeFileSync(path, "m,n,k\n32,16,24\n");
    await page.getByLabel("Drop files").setInputFiles(path);
    await page.getByText("gemm:m=32,n=16,k=24").waitFor();
    const typed = "# Too large:\ngemm:m=60000,n=60000,k=8 # 13 GiB";
    await page.getByLabel("type problems").fill(typed);
    await page.getByText("The chosen device cannot run 1 problem.").waitFor();
    await page.getByText(/Left out: it needs 13.4 GiB/).waitFor();

    writeFileSync(path, "m,n,k\n8,8,8\n");
    utimesSync(path, 1, 1);
    await page.getByLabel("Budget").selectOption("10 minutes");
    await button(page, "Start").dblclick();
    await page.getByText("Changed on disk: shapes.csv.").waitFor();
    await page.getByText(/· ([3-9]|\d\d+) trials ·/).waitFor();

    const other = await page.context().newPage();
    await other.goto(page.url());
    other.once("dialog", (dialog) => dialog.accept());
    await button(other, "start over").click();
    await alert(other, "Another tab is tuning with these trials").waitFor();
    await button(other, "Resume").click();
    await alert(other, "two runs would disturb").waitFor();
    await other.close();

    await button(page, "Stop").click();
    const row = page.locator("#results tbody");
    expect((await row.innerText()).trim()).toMatch(
      /^gemm:m=32,n=16,k=24\s+([\d.]+ [µm]s\s+){2}[\d.]+×\s+(Winner|Best so far): gemm\.wat\S+$/,
    );
    await page.getByLabel("type problems").fill(`${typed}!`);
    await page.getByText("from before you changed the workload").waitFor();
    const selector = await download(page, "↓ Selector", scratchFolder());
    expect(readFileSync(selector, "utf8")).toContain("gemm.wat");

    await page.reload();
    await page.getByText("Ready to tune.").waitFor();
    await page.getByText("gemm:m=32,n=16,k=24").waitFor();
    expect(await page.getByLabel("type problems").inputValue()).toBe(`${typed}!`);
    expect(await page.getByLabel("Budget").inputValue()).toBe("600");

    await page.getByLabel("Drop files").setInputFiles(path);
    await page.getByText("This replaced the earlier shapes.csv.").waitFor();
    await page.getByText("gemm:m=32,n=16,k=24").waitFor({ state: "detached" });
    await button(page, "Keep both").click();
    await page.getByText("3 problems", { exact: true }).waitFor();
    expect(await page.locator(".files code").allTextContents()).toEqual([
      "shapes.csv",
      "shapes (2).csv",
    ]);
  });

  test("explains a module's wrong reference, even on resuming, and tunes it once corrected", async () => {
    const page = await openPage();
    await page.getByLabel("Device").selectOption("wasm");
    await choose(page, "twice.mjs", doubling(3));
    await page.getByText("This device can run none of the problems.").waitFor();
    await page.getByText(/Left out: .*wgsl/i).waitFor();
    expect(await button(page, "Start").isDisabled()).toBe(true);

    await page.getByLabel("Device").selectOption("webgpu");
    await page.getByLabel("Budget").selectOption("10 minutes");
    await button(page, "Start").click();
    await alert(page, "No kernel passed.").waitFor();
    await page.reload();
    await button(page, "Resume").click();
    await alert(page, /Every kernel failed in an earlier run.*The last was \S+: \w/).waitFor();
    expect(await page.getByLabel("Device").inputValue()).toBe("webgpu");

    await choose(page, "twice.mjs", doubling(2));
    await page.getByText("This replaced the earlier twice.mjs.").waitFor();
    await button(page, "Resume").click();
    await page.getByText(/· [1-9]\d* trials? ·|3\. Results/).waitFor();
    // With two kernels to try, the run may have ended by itself.
    await button(page, "Stop").evaluateAll(([stop]) => stop?.click());
    await page.getByText(/(Winner|Best so far): twice/).waitFor();
  });

  test("refuses a module that never finishes loading, and stays usable", async () => {
    const page = await openPage();
    await choose(page, "waits.mjs", "await new Promise(() => {});");
    await alert(page, "waits.mjs: it was still loading after 10 s").waitFor();
    await button(page, "Remove").click();
    const loading = page.waitForEvent("console", (message) => message.text() === "looping");
    await choose(page, "loops.mjs", 'console.log("looping"); for (;;);');
    await loading;
    await button(page, "Remove").click();
    await button(page, "Use an example").click();
    await page.getByText("3 problems", { exact: true }).waitFor();
  });
});
