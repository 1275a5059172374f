import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, describe, expect, onTestFinished } from "vitest";

const executablePath =
  process.env.KERNELPICK_CHROMIUM ??
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

/** A name for the loopback address that, like any on a local network, is no secure context. */
export const insecureHost = "phone.test";
const args = ["--enable-unsafe-webgpu", `--host-resolver-rules=MAP ${insecureHost} 127.0.0.1`];

let browser: Promise<Browser> | undefined;

/** Declares tests that need Chromium. Only outside CI may they skip for the lack of it. */
export function describeChromium(declare: () => void) {
  describe.skipIf(!executablePath && !process.env.CI)("in Chromium", () => {
    afterAll(async () => (await browser)?.close());
    declare();
  });
}

/** A page with storage of its own. Its test fails if it throws, or asks another origin for anything. */
export async function newPage(address: URL) {
  browser ??= chromium.launch({ executablePath, args });
  const context = await (await browser).newContext();
  const faults: string[] = [];
  context.setDefaultTimeout(150_000);
  context.on("weberror", (thrown) => faults.push(String(thrown.error())));
  context.on("request", (request) => {
    const isOurs = new URL(request.url()).origin === address.origin && request.method() === "GET";
    if (!isOurs) faults.push(`${request.method()} ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

const types: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
};

/** Serves a folder below a base path, with no special headers, as a static host would. */
export async function hostStatically(folder: string) {
  const base = "/some/base/";
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.startsWith(base) ? url.slice(base.length) || "index.html" : "";
    const body = await readFile(join(folder, name)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`);
}
