import { verifyKernel } from "@kernelpick/autotune";
import { convFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { builtInSchemas, convOutputSize, convSchema } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { released } from "../../../../test/compatibility/fixture.js";
import { describeEachDevice } from "../../../../test/devices.js";
import { randomConv } from "./cases.js";

const devices = released("devices.json");
const layer = { channels: 16, height: 28, width: 28, filters: 16, kernel: 3, pad: 1 };
const fast = { layout: "nhwc", weightLayout: "packed" };

/** The buffer that a pattern describes. */
function expand({ values, axes }) {
  const buffer: number[] = [];
  const visit = (axis: number, place: number, offset: number) => {
    if (axis === axes.length) buffer[place] = values[offset];
    const { extent = 0, stride, offsets, positions } = axes[axis] ?? {};
    for (let at = 0; at < extent; at++) {
      visit(
        axis + 1,
        place + (positions?.[at] ?? at) * stride,
        offset + (offsets[at] ?? at * offsets),
      );
    }
  };
  visit(0, 0, 0);
  return buffer;
}

/** By the definition, with no classes: each pair of a pixel and a tap joins the input to the output. */
function convolve(p, input: number[], weights: number[]) {
  const [height, width] = convOutputSize(p);
  const [channels, filters, taps] = [
    p.channels / p.groups,
    p.filters / p.groups,
    p.kernel * p.kernelWidth,
  ];
  const index = (layout, [outer, inner, at], [inners, area]) =>
    layout === "nhwc" ? (outer * area + at) * inners + inner : (outer * inners + inner) * area + at;
  const output = new Array(p.batch * p.filters * height * width).fill(0);
  const [near, far] = [
    [height, width],
    [p.height, p.width],
  ][p.transposed ? "reverse" : "slice"]();
  for (let pair = 0; pair < near[0] * near[1] * taps; pair++) {
    const [pixel, tap] = [Math.floor(pair / taps), pair % taps];
    const y =
      Math.floor(pixel / near[1]) * p.stride - p.pad + Math.floor(tap / p.kernelWidth) * p.dilation;
    const x =
      (pixel % near[1]) * p.strideWidth - p.padLeft + (tap % p.kernelWidth) * p.dilationWidth;
    if (y < 0 || x < 0 || y >= far[0] || x >= far[1]) continue;
    const [from, to] = p.transposed ? [pixel, y * far[1] + x] : [y * far[1] + x, pixel];
    for (let term = 0; term < p.batch * p.filters * channels; term++) {
      const [own, filter, image] = [
        term % channels,
        Math.floor(term / channels) % p.filters,
        Math.floor(term / channels / p.filters),
      ];
      const channel = Math.floor(filter / filters) * channels + own;
      const weight =
        p.weightLayout === "packed"
          ? (((filter >> 3) * taps + tap) * channels + own) * 8 + (filter % 8)
          : p.transposed
            ? index(p.weightLayout, [channel, filter % filters, tap], [filters, taps])
            : index(p.weightLayout, [filter, own, tap], [channels, taps]);
      output[index(p.outputLayout, [image, filter, to], [p.filters, height * width])] +=
        weights[weight] *
        input[index(p.layout, [image, channel, from], [p.channels, p.height * p.width])];
    }
  }
  return output;
}

test("the checks expect what the definition gives", async () => {
  const random = seededRandom(2);
  const plain = { bias: false, residual: false, activation: "none", clipMin: 0, clipMax: 6 };
  for (let tried = 0; tried < 40; ) {
    const problem = { ...randomConv(random, ["f32"]), ...plain };
    if (convSchema.flops(problem) > 4e5) continue;
    const [, { inputs, outputs }] = await convFamily.checks(problem, tried++);
    const expected = convolve(problem, expand(inputs.input), expand(inputs.weights));
    expect(expand(outputs.output), convSchema.format(problem)).toEqual(expected);
  }
});

test("every problem has a key that reads back, and untuned kernels that apply", () => {
  const random = seededRandom(3);
  for (let run = 0; run < 100; run++) {
    const problem = randomConv(random, ["f32", "tf32"], 4);
    expect(builtInSchemas.parse(convSchema.format(problem))).toEqual(problem);
    for (const device of Object.values(devices)) {
      const choices = convFamily.defaults(problem, device);
      expect(choices).not.toEqual([]);
      for (const { variant, parameters } of choices) {
        const predicate = convFamily.variants
          .find(({ name }) => name === variant)
          .predicate(parameters);
        expect(holds(predicate, { ...problem, device })).toBe(true);
      }
    }
  }
});

test.each([
  [{ groups: 3 }, /groups=3 must divide both channels=16 and filters=16/],
  [{ kernel: 31 }, /no rows: the kernel is larger than the padded input/],
  [{ outputPad: 1 }, /outputPad needs transposed=true/],
  [{ clipMax: 1 }, /need activation=clip/],
])("%o is no convolution", (fields, message) => {
  expect(() => convSchema.make({ ...layer, ...fields })).toThrow(message);
});

test.each([
  [{ batch: 4096 }, "webgpu-defaults", /"input" takes 205520896 bytes, and this device can bind/],
  [{ batch: 2 ** 17 }, "hopper", /the most is 2\^30/],
  [{ type: "f16" }, "wasm", /no wasm kernel convolves f16/],
])("%o is refused on %s", (fields, device, reason) => {
  const problem = convSchema.make({ ...layer, ...fields });
  expect(convFamily.refusal(problem, devices[device])).toMatch(reason);
  expect(convFamily.defaults(problem, devices[device])).toEqual([]);
});

test("a kernel for pixels that stay in place refuses a stride or padding", () => {
  const problem = convSchema.make({ channels: 64, height: 28, width: 28, filters: 64, ...fast });
  for (const device of [devices.hopper, devices["webgpu-defaults"]]) {
    const { predicate, parameters } = resolveKernel(
      convFamily,
      convFamily.defaults(problem, device)[0],
    );
    const applies = (fields) => holds(predicate, { ...problem, ...fields, device });
    expect([parameters.pointwise, applies({})]).toEqual([true, true]);
    expect([{ strideWidth: 2 }, { padBottom: 1 }].map(applies)).toEqual([false, false]);
  }
});

test("a 16-bit image of three channels is padded to four for the matrix units", () => {
  const image = { batch: 32, channels: 3, height: 224, width: 224, filters: 64, kernel: 7 };
  const problem = convSchema.make({ ...image, stride: 2, pad: 3, type: "f16", ...fast });
  expect(convFamily.defaults(problem, devices.hopper)[0]).toMatchObject({
    variant: "cudaMmaViaNhwc",
    parameters: { padTo: 4 },
  });
});

test("a depthwise convolution stays one when its channels change", () => {
  const depthwise = convSchema.make({ ...layer, groups: 16 });
  expect(convSchema.change(depthwise, { channels: 24 })).toMatchObject({ filters: 24, groups: 24 });
});

describeEachDevice(["wasm"], (device) => {
  test.each([
    ["reads past the bottom", { padBottom: 0, height: 29 }],
    ["shifts the padding", { padLeft: 0, padRight: 2 }],
    ["forgets the residual", { residual: false }],
  ])("a kernel that %s fails", async (_, fields) => {
    const problem = convSchema.make({ ...layer, ...fast, residual: true });
    const other = convSchema.change(problem, fields);
    const kernel = resolveKernel(convFamily, convFamily.defaults(other, device.info)[0]);
    const overridden = Object.entries(other).filter(([, value]) => typeof value === "number");
    const wrong = { ...kernel, derived: { ...Object.fromEntries(overridden), ...kernel.derived } };
    const { fault } = await verifyKernel(device, { family: convFamily, problem, kernel: wrong });
    expect(fault).toMatch(/output/);
  });
});
