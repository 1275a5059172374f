import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { createSession } from "@kernelpick/inference";
import { expect, test, vi } from "vitest";
import { counting, layer, layered } from "./models.js";

// The runner starts a worker from the file beside it, which only the build has.
vi.mock("@kernelpick/autotune/node", () => import("../../autotune/dist/node/index.js"));

// The search ends when it has tried the few kernels for so small a product, long before the budget.
test("tuning on WebAssembly gives a selector, and leaves results as they were", async () => {
  const device = await openWasmDevice();
  const session = await createSession(device, layered());
  const x = counting([1, 8]);
  const expected = { y: layer(layer(x)) };
  expect(await session.run({ x })).toEqual(expected);

  const selector = await session.tune({ budgetSeconds: 100 });
  expect(selector.devices.map(({ backend }) => backend)).toEqual(["wasm"]);
  expect(selector.kernels.map(({ family }) => family)).toContain("gemm");
  expect(await session.run({ x })).toEqual(expected);

  const later = await createSession(device, layered(), { selector });
  const other = counting([5, 8]);
  expect(await later.run({ x: other })).toEqual({ y: layer(layer(other)) });
  await Promise.all([session.release(), later.release()]);
  device.dispose();
}, 150_000);
