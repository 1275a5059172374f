import { openCudaCompiler } from "@kernelpick/gpu-backend/cuda";
import { expect, test } from "vitest";
import { tryOpening } from "./try-opening.js";

const compiler = await tryOpening(openCudaCompiler);

test.skipIf(!compiler)("NVRTC takes more sources at once than koffi can queue", async () => {
  // A source that is refused goes through the same queue, and takes far less time.
  const compiling = Array.from({ length: 300 }, (_, at) =>
    compiler.compile(`#error source ${at}.`, "sm_80").catch(({ message }) => message),
  );
  for (const [at, message] of (await Promise.all(compiling)).entries()) {
    expect(message).toContain(`source ${at}.`);
  }
});
