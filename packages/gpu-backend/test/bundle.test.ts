import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("the WebAssembly device bundles for a browser, and then runs without Node", async () => {
  const contents = `
    import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
    globalThis.result = openWasmDevice().then((device) => device.compile("(module)").then(() => device.info.backend));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL("..", import.meta.url)) },
    tsconfigRaw: {},
    platform: "browser",
    bundle: true,
    write: false,
  });
  const page = { window: {}, navigator: { userAgent: "" }, TextDecoder, performance, console };
  runInNewContext(outputFiles[0].text, page);
  expect(await page.result).toBe("wasm");
});
