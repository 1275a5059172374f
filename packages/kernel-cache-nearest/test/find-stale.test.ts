import { findStale, memoryStore, type Trial } from "@kernelpick/kernel-cache-nearest";
import { expect, test, vi } from "vitest";
import { device, trial } from "./trials.js";

test("editing one kernel makes only its old trials stale", async () => {
  const { kernel } = trial(0);
  const store = memoryStore();
  await store.add([
    trial("old"),
    trial("old elsewhere", { problem: "gemm:m=1,n=1,k=1" }),
    trial("new", { sourceHash: "b2" }),
    trial("new again", { sourceHash: "b2" }),
    trial("other kernel", { kernel: { ...kernel, name: "tiled_32" } }),
  ]);
  const isStale = vi.fn((one: Trial) => one.kernel.name === "tiled_64" && one.sourceHash !== "b2");
  expect(await findStale(store, isStale)).toEqual([
    { device, kernel, sourceHash: "a1", ids: ["old", "old elsewhere"] },
  ]);
  expect(isStale).toHaveBeenCalledTimes(3);
  expect((await store.stats()).trials).toBe(5);
});
