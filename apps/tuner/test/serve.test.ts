import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type IncomingMessage, type RequestOptions, request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kernelpick, scratchFolder } from "../../../test/command.js";
import { serve } from "../../../test/serve.js";

/** Unlike `fetch`, this sends a path and a host as they are written. */
async function statusOf(address: URL, options: RequestOptions) {
  const [response] = (await once(request(address, options).end(), "response")) as IncomingMessage[];
  return response.resume().statusCode;
}

test("serves the page and the workload on loopback, and nothing else", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "shapes.csv"), "m,n,k\n8,8,8\n");
  writeFileSync(join(folder, "private.txt"), "private");
  const address = await serve(join(folder, "shapes.csv"), "fft:n=8", "--set", "batch=2");
  const text = async (path: string) => (await fetch(new URL(path, address))).text();

  expect(address.hostname).toBe("127.0.0.1");
  expect(await text("/")).toContain("<title>kernelpick");
  expect(JSON.parse(await text("/workload.json"))).toEqual({
    files: [{ name: "shapes.csv", url: "workload/0" }],
    problems: ["fft:n=8"],
    dims: [],
    cases: [],
    set: ["batch=2"],
  });
  expect(await text("/workload/0")).toBe("m,n,k\n8,8,8\n");
  for (const path of [
    "/private.txt",
    "/workload/1",
    "/workload/../private.txt",
    "/../main.js",
    "/%2e%2e/main.js",
    "/assets/",
    "/%",
  ]) {
    expect(await statusOf(address, { path }), path).toBe(404);
  }
  expect(await statusOf(address, { method: "POST" })).toBe(405);
  expect(await statusOf(address, { headers: { host: "localhost.example" } })).toBe(403);

  const taken = await kernelpick("serve", "--port", address.port);
  expect(taken).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`--port ${address.port}`),
  });
});

test.each([
  [["missing.csv"], "neither a file nor a problem"],
  [["gemm:m=-1,n=1,k=1"], "-1"],
  [["examples/gpt2-kv-topk.onnx", "--dim", "bacth_size=1"], '"bacth_size" is not a symbol'],
  [["--port", "70000"], "at most 65535"],
])("refuses %j", async (words, message) => {
  const { code, stderr } = await kernelpick("serve", ...words);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});
