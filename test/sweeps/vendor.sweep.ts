import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { kernelpickJson, scratchFolder } from "../command.js";
import { lacksHostCard, useHostCard } from "../host-card.js";

// On this card our kernel takes 100 µs. cuBLASLt's take 150 and 20, and a third takes 1 but is wrong.
describe.skipIf(lacksHostCard)("on a stand-in for a card", () => {
  useHostCard();
  const problem = "gemm:m=12,n=3,k=8";

  test.each([
    [[], /^gemm\.cuda-direct/, 100],
    [["--vendor"], /^gemm\.vendor-cublas:.*\bid=1,/, 20],
  ])("tune %j leads to the fastest right kernel that may win", async (flags, kernel, micros) => {
    const out = scratchFolder();
    await kernelpickJson("tune", problem, "--backend=cuda", "--budget=20s", "--out", out, ...flags);
    const selector = join(out, "selector.json");
    const raced = await kernelpickJson(
      "bench",
      problem,
      "--selector",
      selector,
      "--against=cublas",
    );
    expect(raced).toMatchObject({
      peer: "cuBLASLt 13.1.2",
      rows: [
        {
          kernel: expect.stringMatching(kernel),
          micros: expect.closeTo(micros),
          peerMicros: expect.closeTo(150),
        },
      ],
    });
  });
});
