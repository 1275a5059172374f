/**
 * Implicit GEMM in WebAssembly. What a block of pixels sees is packed into panels, and each panel of
 * filters is multiplied by those in GEMM's register tile. Packed weights are such panels already.
 */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and } from "@kernelpick/predicates";
import type { ConvProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode, LaunchArgument, Size } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code, type Piece } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { storageOf } from "../../../storage.js";
import { activationFunction, isCalled } from "../../../toolkit/wat/activations.js";
import { allowsFusing, canFuse, fusingChoices } from "../../../toolkit/wat/fusing.js";
import { simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get } from "../../../toolkit/wat/text.js";
import { multiplyAddCycles } from "../../gemm/wat/estimates.js";
import { packFunction } from "../../gemm/wat/packing.js";
import type { Fusing } from "../../gemm/wat/signature.js";
import { packedFilters } from "../geometry.js";
import { type Signature, signatureOf } from "../signature.js";
import { productSizes, trimmedProduct } from "./extents.js";
import { matchesImplicit, suitsImplicitGemm } from "./signature.js";
import { convFormulas, panelPixels } from "./wat-formulas.js";
import { packWeights, packWindows } from "./wat-packing.js";
import { tileBytes, tileFunction } from "./wat-tile.js";

type Tuned = Fusing & {
  /** The pixels that are packed at a time. Each block passes over all the weights. */
  readonly blockN: number;
};

type Parameters = Signature & Tuned;

const blockSizes = [4, 16, 64, 256];

function specialise(problem: ConvProblem): Signature | undefined {
  return storageOf(problem.type) === "f32" && suitsImplicitGemm(problem)
    ? signatureOf(problem)
    : undefined;
}

/** A phase of a transposed convolution has only some of the taps. */
function liesInPanels({ weightLayout, transposed }: Signature): boolean {
  return weightLayout === "packed" && !transposed;
}

export const watTiled: DefinedVariant<ConvProblem> = defineVariant<ConvProblem, Signature, Tuned>({
  name: "watTiled",
  language: "wat",
  tuned: ["fused", "blockN"],
  specialise,
  tunedSpace: (problem, device) => ({
    parameters: {
      fused: fusingChoices(device),
      blockN: sizesCovering(trimmedProduct(problem).n, blockSizes),
    },
  }),
  guesses: (_, device) => blockSizes.map((blockN) => ({ fused: canFuse(device), blockN })),
  predicate: (parameters) => and(matchesImplicit(parameters), allowsFusing(parameters.fused)),
  emit,
  estimateMicros,
});

/** Weights that are not packed are the rows of a GEMM's A, `lda` bytes apart. */
const gemmLayout = { transA: "T", transB: "N" } as const;

function emit(parameters: Parameters): KernelCode {
  const { transposed, activation, blockN } = parameters;
  const formulas = convFormulas(parameters);
  const { globals, assign, call, integer, loop } = formulas;
  const simd = simdOf(parameters, formulas);
  const isPacked = liesInPanels(parameters);
  const panelBytes = `k * ${vectorBytes}`;
  const derived = {
    ...productSizes(parameters),
    lda: "4 * filterLength",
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
  const integers = [...globals, "weights", "products", "zerosBytes", "windowsBytes"];
  const floats = activation === "clip" ? ["clipMin", "clipMax"] : [];
  const overPanels = (body: Piece): Piece => [
    assign("panel", "windows"),
    loop("pixel", { from: "first", to: "last", by: panelPixels }, [
      body,
      assign("panel", `panel + ${panelBytes}`),
    ]),
  ];
  const tile = call(
    "tile",
    `panels + 4 * (filter - firstFilter) * ${isPacked ? "filterLength" : "k"}`,
    ...["panel", "k", "product", "filter", "pixel", `windows - ${tileBytes}`],
  );
  const findPanels = isPacked
    ? [
        assign("firstFilter", `group * m - group * m % ${packedFilters}`),
        assign(
          "panels",
          `weights + 4 * (firstFilter * filterLength + ${packedFilters} * firstTap * groupChannels)`,
        ),
      ]
    : [
        assign("firstFilter", "group * m"),
        assign("panels", "windows + windowsBytes"),
        transposed
          ? call("packWeights", "weights", "panels", "product")
          : call(
              "packA",
              "weights + 4 * (firstFilter * filterLength + firstTap * groupChannels)",
              "panels",
              "m",
              "k",
            ),
      ];
  const entry = func("conv", { takes: [...integers, ...floats], floats, exported: true }, [
    [...globals, ...floats].map((name) => `(global.set $${name} ${get(name)})`),
    `(memory.fill ${integer("workspace")} (i32.const 0) ${integer("zerosBytes")})`,
    assign("windows", `workspace + zerosBytes + ${tileBytes}`),
    loop("product", { to: "products" }, [
      assign("group", transposed ? "product // phases" : "product"),
      findPanels,
      loop("first", { to: "n", by: blockN }, [
        assign("last", `min(n, first + ${blockN})`),
        overPanels(call("packWindows", "panel", "product", "pixel")),
        loop(
          "filter",
          { from: "firstFilter", to: "(group + 1) * m", by: packedFilters },
          overPanels(tile),
        ),
      ]),
    ]),
  ]);
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${globals.map((name) => `(global $${name} (mut i32) (i32.const 0))`)}
      ${floats.map((name) => `(global $${name} (mut f32) (f32.const 0))`)}

      ${isCalled(activation) && activationFunction(activation, simd)}

      ${transposed ? packWeights(parameters, simd, formulas) : !isPacked && packFunction(gemmLayout, simd, "A", packedFilters)}

      ${packWindows(parameters, simd, formulas)}

      ${tileFunction(parameters, simd, formulas)}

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

/** What a core's second-level cache holds, roughly. */
const nearBytes = 2 ** 18;

function estimateMicros(parameters: Parameters, problem: ConvProblem, device: DeviceInfo): number {
  const { blockN, layout, outputLayout, transposed } = parameters;
  const { m, n, k, batch: products } = trimmedProduct(problem);
  const { cyclesPerMicro, memoryBytesPerCycle } = machineOf(device);
  const tiles = Math.ceil(m / packedFilters) * Math.ceil(n / panelPixels);
  const multiplying =
    tiles *
    (8 * k * multiplyAddCycles(parameters) + (outputLayout === "nhwc" && !transposed ? 55 : 150));
  const packing =
    n * k * (layout === "nhwc" && problem.channels / problem.groups >= 4 ? 0.5 : 3) +
    (liesInPanels(parameters) ? 0 : (transposed ? 2 : 0.5) * m * k);
  // The weights come again for each block, and a block's panels for each panel of filters.
  const far = (bytes: number, passes: number): number =>
    bytes * (bytes > nearBytes ? passes : 1 + passes / 16);
  const fetched =
    far(4 * m * k, Math.ceil(n / blockN)) +
    Math.ceil(n / blockN) * far(4 * k * Math.min(n, blockN), m / packedFilters);
  return (
    (products * (multiplying + packing + fetched / (4 * memoryBytesPerCycle))) / cyclesPerMicro
  );
}
