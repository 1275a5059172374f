import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { withGpuLock } from "../src/node/gpu-lock.js";

describe.skipIf(process.platform === "darwin")("the lock on a GPU", () => {
  async function mostAtOnce(gpus: string[]) {
    let [inside, most] = [0, 0];
    const work = async () => {
      most = Math.max(most, ++inside);
      await pause(20);
      inside--;
    };
    await Promise.all(gpus.map((gpu) => withGpuLock(`${gpu} ${process.pid}`, work)));
    return most;
  }

  test("has those on one GPU take turns, and lets others run side by side", async () => {
    expect(await mostAtOnce(["a", "a", "a", "a"])).toBe(1);
    expect(await mostAtOnce(["a", "b"])).toBe(2);
  });

  test("is let go after a failure, and a waiter can give up", async () => {
    const gpu = `c ${process.pid}`;
    const impatient = () => withGpuLock(gpu, async () => "ran", AbortSignal.timeout(20));
    await expect(withGpuLock(gpu, impatient)).rejects.toThrow(/timeout/);
    expect(await withGpuLock(gpu, async () => "ran")).toBe("ran");
  });
});
