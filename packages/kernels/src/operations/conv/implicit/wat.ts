/**
 * Implicit GEMM in WebAssembly. What a block of pixels sees is packed into panels, and each panel of
 * filters is multiplied by those in GEMM's register tile. Packed weights are such panels already.
 */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, includes, satisfies } from "@kernelpick/predicates";
import type { ConvProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode, LaunchArgument, Size } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code, type Piece } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { storageOf } from "../../../storage.js";
import {
  activationFunction,
  inlineActivation,
  isCalled,
} from "../../../toolkit/wat/activations.js";
import { type Access, type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { multiplyAddCycles } from "../../gemm/wat/estimates.js";
import { registerTile } from "../../gemm/wat/register-tile.js";
import { canFuse, type Fusing, fusingChoices } from "../../gemm/wat/signature.js";
import { packedFilters, productOf } from "../geometry.js";
import { matchesSignature, type Signature, signatureOf } from "../signature.js";
import { productSizes, trimmedProduct } from "./depth.js";
import { formulas, globalIntegers, packWeights, packWindows, panelPixels } from "./wat-packing.js";

const { assign, call, integer, loop, when } = formulas;

type Tuned = Fusing & {
  /** The pixels that are packed at a time. Each block passes over all the weights. */
  readonly blockN: number;
};

type Parameters = Signature & Tuned;

const blockSizes = [4, 16, 64, 256];
const tileBytes = 4 * packedFilters * panelPixels;

function specialise(problem: ConvProblem): Signature | undefined {
  const { type, groups, filters } = problem;
  const fillsPanels = groups === 1 || (filters / groups) % packedFilters === 0;
  return storageOf(type) === "f32" && fillsPanels ? signatureOf(problem) : undefined;
}

export const watTiled: DefinedVariant<ConvProblem> = defineVariant<ConvProblem, Signature, Tuned>({
  name: "watTiled",
  language: "wat",
  tuned: ["fused", "blockN"],
  specialise,
  tunedSpace: (problem, device) => ({
    parameters: {
      fused: fusingChoices(device),
      blockN: sizesCovering(productOf(problem).n, blockSizes),
    },
  }),
  guesses: (_, device) => blockSizes.map((blockN) => ({ fused: canFuse(device), blockN })),
  predicate: (parameters) =>
    and(
      matchesSignature(parameters),
      satisfies(`groups == 1 or filters / groups % ${packedFilters} == 0`),
      parameters.fused ? includes("device.features", "relaxed-simd") : always,
    ),
  emit,
  estimateMicros,
});

function emit(parameters: Parameters): KernelCode {
  const { weightLayout, activation, blockN } = parameters;
  const simd = simdOf(parameters, formulas);
  const isPacked = weightLayout === "packed";
  const panelBytes = `k * ${vectorBytes}`;
  const derived = {
    ...productSizes(parameters),
    zerosBytes: "16 * ceil(groupChannels / 4)",
    windowsBytes: `ceil(min(n, ${blockN}) / ${panelPixels}) * ${panelBytes}`,
    filtersBytes: isPacked ? 0 : `ceil(m / ${packedFilters}) * k * ${4 * packedFilters}`,
  };
  const integer32 = (value: Size): LaunchArgument => ({ scalar: "u32", value });
  const given = (name: string): LaunchArgument => {
    if (name === "bias" || name === "residual")
      return parameters[name] ? { buffer: name } : integer32(0);
    return ["input", "output", "weights", "workspace"].includes(name)
      ? { buffer: name }
      : integer32(name);
  };
  const integers = [...globalIntegers, "weights", "groups", "zerosBytes", "windowsBytes"];
  const floats = activation === "clip" ? ["clipMin", "clipMax"] : [];
  const overPanels = (body: Piece): Piece => [
    assign("panel", "windows"),
    loop("pixel", { from: "first", to: "last", by: panelPixels }, [
      body,
      assign("panel", `panel + ${panelBytes}`),
    ]),
  ];
  const entry = func("conv", { takes: [...integers, ...floats], floats, exported: true }, [
    [...globalIntegers, ...floats].map((name) => `(global.set $${name} ${get(name)})`),
    `(memory.fill ${integer("workspace")} (i32.const 0) ${integer("zerosBytes")})`,
    assign("windows", `workspace + zerosBytes + ${tileBytes}`),
    loop("group", { to: "groups" }, [
      assign(
        "panels",
        isPacked
          ? `weights + 4 * (group * m * filterLength + ${packedFilters} * firstTap * groupChannels)`
          : "windows + windowsBytes",
      ),
      !isPacked && call("packWeights", "weights", "panels", "group"),
      loop("first", { to: "n", by: blockN }, [
        assign("last", `min(n, first + ${blockN})`),
        overPanels(call("packWindows", "panel", "group", "pixel")),
        loop(
          "row",
          { to: "m", by: packedFilters },
          overPanels(
            call(
              "tile",
              `panels + 4 * row * ${isPacked ? "filterLength" : "k"}`,
              "panel",
              "k",
              "group * m + row",
              "pixel",
              `windows - ${tileBytes}`,
            ),
          ),
        ),
      ]),
    ]),
  ]);
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${globalIntegers.map((name) => `(global $${name} (mut i32) (i32.const 0))`)}
      ${floats.map((name) => `(global $${name} (mut f32) (f32.const 0))`)}

      ${isCalled(activation) && activationFunction(activation, simd)}

      ${!isPacked && packWeights(parameters, simd)}

      ${packWindows(parameters, simd)}

      ${tileFunction(parameters, simd)}

      ${entry})`;
  const launchArguments = [
    ...integers.map(given),
    ...floats.map((value): LaunchArgument => ({ scalar: "f32", value })),
  ];
  return {
    source,
    derived,
    scratch: [
      { name: "workspace", bytes: `zerosBytes + ${tileBytes} + windowsBytes + filtersBytes` },
    ],
    launches: [{ entry: "conv", arguments: launchArguments }],
  };
}

/** Computes a panel of filters for a panel of pixels. A tile at an edge passes through `spilt`. */
function tileFunction(signature: Signature, simd: Simd): string {
  const { outputLayout, bias, residual, activation } = signature;
  const { sums, locals, multiply } = registerTile(
    packedFilters / simd.lanes,
    panelPixels,
    simd,
    formulas,
  );
  const finish = (
    { load, store }: Access,
    sum: string,
    filter: string,
    offset: number = 0,
  ): Piece => [
    bias && set(sum, simd.apply("add", get(sum), load(`bias + 4 * ${filter}`, offset))),
    residual && set(sum, simd.apply("add", get(sum), load("residual + at", offset))),
    store("output + at", inlineActivation(activation, simd, get(sum)), offset),
  ];
  const writeWhole = [
    assign("at", "4 * (pixel * filters + filter)"),
    sums.map((column) => [
      column.map((sum, vector) => finish(simd, sum, "filter", vector * vectorBytes)),
      assign("at", "at + 4 * filters"),
    ]),
  ];
  const [first, step] =
    outputLayout === "nhwc"
      ? ["(pixel + column) * filters + filter", "4"]
      : [
          "((pixel + column) // pixels * filters + filter) * pixels + (pixel + column) % pixels",
          "4 * pixels",
        ];
  const writeSingly = [
    sums.flat().map((sum, index) => simd.store("spilt", get(sum), index * vectorBytes)),
    assign("pixels", "outputHeight * outputWidth"),
    loop("column", { to: `min(${panelPixels}, n - pixel)` }, [
      assign("at", `4 * (${first})`),
      loop("row", { to: `min(${packedFilters}, filters - filter)` }, [
        set("value", simd.single.load(`spilt + 4 * (column * ${packedFilters} + row)`)),
        finish(simd.single, "value", "(filter + row)"),
        assign("at", `at + ${step}`),
      ]),
    ]),
  ];
  const isWhole = `filter + ${packedFilters} <= filters and pixel + ${panelPixels} <= n`;
  return func(
    "tile",
    { takes: ["panelA", "b", "steps", "filter", "pixel", "spilt"], vectors: [...locals, "value"] },
    [multiply, outputLayout === "nhwc" && when(isWhole, [writeWhole, "(return)"]), writeSingly],
  );
}

/** What a core's second-level cache holds, roughly. */
const nearBytes = 2 ** 18;

function estimateMicros(parameters: Parameters, problem: ConvProblem, device: DeviceInfo): number {
  const { blockN, layout, outputLayout, weightLayout } = parameters;
  const { m, n, k, batch: groups } = trimmedProduct(problem);
  const { cyclesPerMicro, memoryBytesPerCycle } = machineOf(device);
  const tiles = Math.ceil(m / packedFilters) * Math.ceil(n / panelPixels);
  const multiplying =
    tiles * (8 * k * multiplyAddCycles(parameters) + (outputLayout === "nhwc" ? 55 : 150));
  const packing =
    n * k * (layout === "nhwc" && problem.channels / groups >= 4 ? 0.5 : 2.5) +
    (weightLayout === "packed" ? 0 : 2 * m * k);
  // The weights come again for each block, and a block's panels for each panel of filters.
  const far = (bytes: number, passes: number): number =>
    bytes * (bytes > nearBytes ? passes : 1 + passes / 16);
  const fetched =
    far(4 * m * k, Math.ceil(n / blockN)) +
    Math.ceil(n / blockN) * far(4 * k * Math.min(n, blockN), m / packedFilters);
  return (groups * (multiplying + packing + fetched / (4 * memoryBytesPerCycle))) / cyclesPerMicro;
}
