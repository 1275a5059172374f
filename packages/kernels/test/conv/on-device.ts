import { convFamily, seededRandom } from "@kernelpick/kernels";
import { convSchema } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { expectCorrect } from "../../../../test/devices.js";
import { isSweep, randomCases, typesFor, variantsIn } from "./cases.js";

export const seed = Number(process.env.KERNELPICK_SEED ?? 1);
const fast = { layout: "nhwc", weightLayout: "packed", bias: true };

const layers = [
  {
    channels: 3,
    height: 30,
    width: 30,
    filters: 16,
    kernel: 7,
    stride: 2,
    pad: 3,
    ...fast,
    layout: "nchw",
    outputLayout: "nhwc",
  },
  { channels: 96, height: 7, width: 7, filters: 40, kernel: 3, pad: 1, residual: true, ...fast },
  { channels: 24, height: 17, width: 19, filters: 24, groups: 24, kernel: 3, pad: 1, ...fast },
  { channels: 72, height: 1, width: 1, filters: 21, activation: "relu", ...fast },
  { batch: 2, channels: 24, height: 13, width: 9, filters: 40, groups: 2, ...fast },
  { channels: 8, height: 5, width: 6, filters: 8, kernel: 3, dilation: 7, pad: 7, ...fast },
  { batch: 0, channels: 2, height: 3, width: 3, filters: 2 },
].map((fields) => convSchema.make(fields));

/** Tries each variant on random problems, and the untuned choices on each kind of layer. */
export function testConvolution(device) {
  const isGpu = device.info.language !== "wat" && !device.info.software;
  const usual = device.info.language === "wat" ? 25 : isGpu ? 5 : 2;
  const count = isSweep ? 6 * usual : usual;

  test.for(variantsIn(device.info.language))(
    "any $name kernel is right on any problem",
    { timeout: 600_000 },
    async (variant) => {
      const cases = randomCases(
        variant,
        device.info,
        seededRandom(seed),
        typesFor(variant),
        isGpu ? 3 : 1,
      );
      for (let run = 0; run < count; run++) {
        const { problem, choice } = cases.next().value;
        await expectCorrect(device, convFamily, choice, problem);
      }
    },
  );

  test("the untuned kernels are right on each kind of layer", { timeout: 600_000 }, async () => {
    for (const problem of layers) {
      const choices = convFamily.defaults(problem, device.info);
      expect(choices).not.toEqual([]);
      for (const choice of device.info.software && !isSweep ? choices.slice(0, 1) : choices) {
        await expectCorrect(device, convFamily, choice, problem);
      }
    }
  });
}
