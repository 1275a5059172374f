/** The parameters by which a warpgroup kernel finds plain matrices, as `matrixFeed` expects them. */
import { elementBytes } from "@kernelpick/problem-key";
import { type Parameter, type ParameterLines, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Input } from "./inputs.js";
import { placementOf } from "./packing.js";
import { lineBytes, resultMap, tensorMap } from "./tensor-maps.js";
import { isPacked, mappedInputsOf, type WgmmaParameters } from "./wgmma-plan.js";

/** Whether A has many tiles, and one or two workers read each of them, at one time. */
function isStreamed({ stride }: Input): string {
  return `tilesN <= 2 and tilesM >= 8 and (batch == 1 or ${stride} != 0)`;
}

function mapOf(name: string, input: Input, parameters: WgmmaParameters): Parameter {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const [outer, sharers] = input.outer === "m" ? [tileM, clusterN] : [tileN, clusterM];
  const placement = placementOf(input, isPacked(input, parameters));
  const boxLines = (input.alongK ? outer : lineBytes / 2) / sharers;
  const box = { elementBytes: elementBytes(parameters.type) as 1 | 2 | 4, boxLines };
  return tensorMap(name, placement, [input.contiguous, input.lines], box);
}

/**
 * The maps come first, so that the numbers share as few lines of the constant cache as they can. A
 * kernel that computes C's transpose gets the factors `exchanged`.
 */
export function mappedOperands(
  parameters: WgmmaParameters,
  exchanged: boolean = false,
): ParameterLines {
  const [left, right] = mappedInputsOf(parameters);
  const [a, b] = exchanged ? [right, left] : [left, right];
  const mapC = resultMap({ buffer: "c", leading: "ldc", stride: "strideC" }, parameters);
  const flag = (name: string, condition: string): Parameter =>
    scalar("int", name, `1 if ${condition} else 0`);
  return [
    [mapOf("a", a, parameters), mapOf("b", b, parameters)],
    ...(parameters.bulkStore ? [[mapC]] : []),
    [
      flag("batchedA", `${a.stride} != 0`),
      flag("batchedB", `${b.stride} != 0`),
      flag("streamsA", isStreamed(a)),
    ],
  ];
}
