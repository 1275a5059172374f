import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { DeviceError } from "@kernelpick/gpu-backend";
import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
import { benchPath } from "./paths.js";
import { importPeer } from "./peers/installed.js";

interface Page {
  on(event: "console", listener: (message: { type(): string; text(): string }) => void): void;
  goto(address: string): Promise<unknown>;
  evaluate<Given>(work: (given: Given) => unknown, given: Given): Promise<unknown>;
}

interface Playwright {
  readonly chromium: {
    launch(options: object): Promise<{ newPage(): Promise<Page>; close(): Promise<void> }>;
  };
}

export const chromiumPackages: string[] = ["playwright-core"];

/** Headless Chromium leaves the GPU alone unless it is given all of these. */
const flags = [
  "--enable-unsafe-webgpu",
  "--enable-gpu",
  "--use-angle=vulkan",
  "--enable-features=Vulkan",
  "--disable-vulkan-surface",
  "--ignore-gpu-blocklist",
];

const types: Record<string, string> = {
  "": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

function findChromium(): string {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const found = process.env.KERNELPICK_CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("chromium is not on the path; KERNELPICK_CHROMIUM may name it");
  return found;
}

/** A page has WebGPU only in a secure context, which loopback is. Any other address is blank. */
async function serve(files: Readonly<Record<string, string>>): Promise<Server> {
  const server = createServer(({ url = "" }, response) => {
    const file = files[url];
    response.setHeader("Content-Type", types[extname(url)] ?? "application/octet-stream");
    if (!file) return void response.end();
    response
      .setHeader("Content-Length", statSync(file).size)
      .setHeader("Cache-Control", "no-store");
    createReadStream(file, { highWaterMark: 2 ** 22 }).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** While a CUDA context exists, an NVIDIA card keeps its clock between short bursts of work. */
function steadyClock(): Promise<{ dispose(): void } | undefined> {
  return openCudaDevice().catch((error: unknown) => {
    if (!(error instanceof DeviceError)) throw error;
    return undefined;
  });
}

/**
 * Calls the default export of `<name>.browser.ts` in a fresh Chromium. It takes and gives plain data,
 * and can fetch `files`, which holds a path for each address. Unless `holdsClock` is false, the
 * card is kept at its full clock from outside the page.
 */
export async function inChromium<Called extends (...given: never[]) => unknown>(
  name: string,
  given: Parameters<Called>,
  files: Readonly<Record<string, string>>,
  { holdsClock = true }: { readonly holdsClock?: boolean } = {},
): Promise<Awaited<ReturnType<Called>>> {
  const { chromium } = await importPeer<Playwright>("playwright-core");
  const options = {
    executablePath: findChromium(),
    args: flags,
    ignoreDefaultArgs: ["--disable-gpu"],
  };
  const [browser, server, clock] = await Promise.all([
    chromium.launch(options),
    serve({ ...files, "/task.js": benchPath(`dist/${name}.browser.js`) }),
    holdsClock ? steadyClock() : undefined,
  ]);
  try {
    const page = await browser.newPage();
    page.on("console", (message) => {
      // onnxruntime prints its warnings as errors.
      if (message.type() === "error" && !message.text().includes("[W:"))
        console.error(message.text().slice(0, 300));
    });
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const result = await page.evaluate(
      async ([address, words]) => (await import(address)).default(...words),
      ["/task.js", given] as const,
    );
    return result as Awaited<ReturnType<Called>>;
  } finally {
    await browser.close();
    server.close();
    clock?.dispose();
  }
}
