import { gemmFamily } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";

describeEachDevice(["wasm", "webgpu"], ({ info }) => {
  test("asking for a few untuned choices gives the start of the whole list", () => {
    const sizes = [1, 7, 64, 1000];
    const problems = sizes.flatMap((m) =>
      sizes.flatMap((n) => sizes.map((k) => gemm({ m, n, k }))),
    );
    const lists = problems.map((problem) => gemmFamily.defaults(problem, info));
    expect(lists.some((list) => list.length > 1)).toBe(true);
    for (const wanted of [1, 2]) {
      const starts = problems.map((problem) => gemmFamily.defaults(problem, info, wanted));
      expect(starts).toEqual(lists.map((list) => list.slice(0, wanted)));
    }
  });
});
