import { expect, test } from "vitest";
import { kernelpick, kernelpickJson } from "../../../test/command.js";

test("gives a plan for each length, in order", async () => {
  const { plans } = await kernelpickJson("plan-fft", "360", "1021", "2^20");
  expect(plans).toMatchObject([
    {
      length: 360,
      kind: "stockham",
      radices: [10, 6, 6],
      workGroupSize: 60,
      transformsPerGroup: 5,
    },
    { length: 1021, kind: "bluestein", convolution: { length: 2048 } },
    { length: 2 ** 20, kind: "split" },
  ]);
});

test("prints a tree", async () => {
  const { stdout } = await kernelpick("plan-fft", "8x2042", "--real");
  expect(stdout).toMatchInlineSnapshot(`
    "2d 8 rows of 2042
    ├─ real 2042, packed into half
    │  └─ bluestein 1021, padded to 2048
    │     └─ stockham 2048 = 8 × 8 × 8 × 4 (256 threads, 1 transform per group)
    └─ stockham 8 = 4 × 2 (64 threads, 32 transforms per group)
    "
  `);
});

test("lists alternatives within a device's limits", async () => {
  const { plans } = await kernelpickJson(
    "plan-fft",
    "4096",
    "--top",
    "3",
    "--shared-bytes",
    "16384",
  );
  expect(plans[0].alternatives.map(({ plan }) => plan.kind)).toEqual(["split", "split", "split"]);
});

test.each([
  ["0", "not 0"],
  ["12.5", '"12.5"'],
  ["-4", '"-4"'],
  ["134217729", "not 134217729"],
  ["2x3x4", '"2x3x4"'],
  ["", '""'],
])("refuses the length %j, and prints no plan", async (length, cause) => {
  const { code, stdout, stderr } = await kernelpick("plan-fft", "64", length);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(cause);
});
