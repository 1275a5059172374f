import { attentionFamily, seededRandom } from "@kernelpick/kernels";
import { attention, attentionSchema, parseFields } from "@kernelpick/problem-key";
import { test } from "vitest";
import { expectCorrect } from "../../../../test/devices.js";
import { randomCases } from "./cases.js";

const edges = [
  "queries=0,keys=5,headSize=32",
  "batch=0,queries=20,keys=5,headSize=32",
  "queries=20,keys=0,headSize=32",
  "queries=1,keys=1,headSize=32",
  // The first queries stand before the first key.
  "heads=2,queries=70,keys=9,headSize=32,causal=true",
];

const large = [
  "batch=70000,queries=2,keys=3,headSize=32",
  "heads=32,kvHeads=8,queries=1,keys=32768,headSize=128",
  "batch=8,heads=32,kvHeads=8,queries=3,keys=2048,headSize=128,causal=true,lengths=true",
  "heads=32,kvHeads=8,queries=2048,keys=2048,headSize=128,causal=true,layout=packed",
  "batch=32,heads=12,queries=197,keys=197,headSize=64,layout=tokens",
  "batch=6,heads=8,kvHeads=4,queries=900,keys=1300,headSize=256,window=500,lengths=true,softCap=50",
];

/** Tries each variant on random problems, and the untuned choices on extreme ones. */
export function testAttention(device) {
  const { info } = device;
  const isGpu = info.backend !== "wasm" && !info.software;
  const count = isGpu ? 24 : process.env.KERNELPICK_SWEEP ? 12 : 2;

  for (const variant of attentionFamily.variants.filter((of) => of.language === info.language)) {
    const options = { count, largest: isGpu ? 900 : 150, random: seededRandom(11) };
    for (const { problem, choice } of randomCases(variant, info, options)) {
      test(`${variant.name} solves ${attentionSchema.format(problem)}`, async () => {
        await expectCorrect(device, attentionFamily, choice, problem);
      }, 120_000);
    }
  }

  if (info.backend !== "wasm") {
    test("a long cache is split and merged", async () => {
      const sizes = { batch: 2, heads: 4, kvHeads: 1, queries: 2, keys: 2500, headSize: 32 };
      const problem = attention({ ...sizes, causal: true, lengths: true });
      for (const choice of attentionFamily.defaults(problem, info)) {
        const parameters = { ...choice.parameters, groupsPerUnit: 32 };
        await expectCorrect(device, attentionFamily, { ...choice, parameters }, problem);
      }
    });
  }

  const type = info.backend === "cuda" ? "bf16" : "f32";
  test.each(isGpu ? [...edges, ...large] : edges)(
    "every default solves %s",
    async (fields) => {
      const problem = attention({ ...parseFields(fields), type });
      for (const choice of attentionFamily.defaults(problem, info)) {
        await expectCorrect(device, attentionFamily, choice, problem);
      }
    },
    120_000,
  );
}
