import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const built = new URL("../dist/node/index.js", import.meta.url);

test("a program waits for its runner's answers, but ends without closing it", async () => {
  const program = `
    const { startRunner } = await import(${JSON.stringify(built)});
    const runner = await startRunner({ backend: "wasm" });
    console.log((await runner.ceilings()).bytesPerMicro > 0);`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "--eval", program],
    { timeout: 20_000 },
  );
  expect(stdout).toBe("true\n");
}, 30_000);
