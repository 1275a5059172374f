import { topkFamily } from "@kernelpick/kernels";
import { topk } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { expectCorrect } from "../../../../test/devices.js";
import { choicesFor, pins, smallestSieve } from "./run.js";

/** Each is there for a path through the named algorithm, which the parameters pin down. */
const gpuCases = [
  ["insertion", { rows: 3, n: 37, k: 5, inner: 50 }, {}],
  ["insertion", { rows: 70, n: 24, k: 16, type: "bf16", largest: false }, {}],
  ["knockout", { rows: 45, n: 128, k: 3 }, { shortcut: true }],
  ["knockout", { rows: 5, n: 61, k: 4, inner: 3, type: "f16" }, { shortcut: false }],
  ["sieve", { rows: 11, n: 5000, k: 8 }, { ...smallestSieve, fill: 0 }],
  ["sieve", { rows: 2, n: 30000, k: 128 }, { ...smallestSieve, fill: 8 }],
  ["sieve", { rows: 2, n: 100, k: 100, inner: 5 }, { ...smallestSieve, fill: 0 }],
  [
    "sieve",
    { n: 9000, k: 50, type: "f16", largest: false },
    { threads: 128, items: 8, capacity: 256, fill: 8 },
  ],
  ["radix", { rows: 5, n: 9000, k: 2100, largest: false }, {}],
  ["radix", { rows: 10, n: 2500, k: 2500 }, {}],
  ["radix", { rows: 2, n: 3001, k: 301, inner: 5 }, {}],
] as const;

const cpuCases = ["heap", "quickselect"].flatMap((algorithm) =>
  [
    { rows: 11, n: 70001, k: 50 },
    { rows: 3, n: 1000, k: 1000, type: "f16", largest: false },
    { rows: 2, n: 999, k: 1, inner: 7, type: "bf16" },
  ].map((fields) => [algorithm, fields, {}] as const),
);

/** Takes each path through each algorithm. */
export function testTopkPaths(device) {
  const { language, software, subgroupMin } = device.info;

  for (const [algorithm, fields, pinned] of language === "wat" ? cpuCases : gpuCases) {
    const applies = algorithm !== "knockout" || subgroupMin > 0;
    test.runIf(applies)(`${algorithm} passes on ${JSON.stringify(fields)}`, async () => {
      const problem = topk(fields);
      const [choice] = choicesFor(problem, device.info).filter(
        ({ variant, parameters }) =>
          variant === `${language}-${algorithm}` && pins(pinned, parameters),
      );
      expect(choice).toBeDefined();
      await expectCorrect(device, topkFamily, choice, problem);
    });
  }

  test("the last resort takes a k of several pages", async () => {
    const problem = topk({ rows: 5, n: 1500, k: 600, inner: 2 });
    const [lastResort] = topkFamily.defaults(problem, device.info).slice(-1);
    await expectCorrect(device, topkFamily, lastResort, problem);
  });

  test.skipIf(software && language === "cuda")("lines may outnumber a grid's axis", async () => {
    const problem = topk({ rows: 70_000, n: 4, k: 2 });
    const choices = choicesFor(problem, device.info);
    const choice = choices.find(({ variant }) => variant.endsWith("knockout")) ?? choices[0];
    await expectCorrect(device, topkFamily, choice, problem);
  });
}
