/** How a warpgroup kernel finds and loads plain matrices. One that computes C's transpose has them `exchanged`. */
import { elementBytes } from "@kernelpick/problem-key";
import type { Size } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import {
  boxScalar,
  type Parameter,
  type ParameterLines,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import type { Input } from "./inputs.js";
import { placementOf } from "./packing.js";
import { lineBytes, resultMap, tensorMap } from "./tensor-maps.js";
import { isPacked, mappedInputsOf, planOf, type WgmmaParameters } from "./wgmma-plan.js";
import { type Feed, loadInto } from "./wgmma-producer.js";

function factorsOf(parameters: WgmmaParameters, exchanged: boolean): readonly [Input, Input] {
  const [left, right] = mappedInputsOf(parameters);
  return exchanged ? [right, left] : [left, right];
}

/** Whether A has many tiles, and one or two workers read each of them, at one time. */
function isStreamed({ stride }: Input): string {
  return `tilesN <= 2 and tilesM >= 8 and (batch == 1 or ${stride} != 0)`;
}

/** A factor that runs along k has a second map, whose box holds just the lines that are left over. */
function mapsOf(factor: "A" | "B", input: Input, parameters: WgmmaParameters): Parameter[] {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const [outer, sharers] = input.outer === "m" ? [tileM, clusterN] : [tileN, clusterM];
  const packed = isPacked(input, parameters);
  const placement = placementOf(input, packed);
  // Packing pads such lines to whole strips, so that the TMA has nothing to fill in.
  const length = packed && !input.alongK ? placement.leading : input.contiguous;
  const lines = (input.alongK ? outer : lineBytes / 2) / sharers;
  const map = (name: string, fittedLines?: Size): Parameter =>
    tensorMap(name, placement, [length, input.lines], {
      elementBytes: elementBytes(parameters.type) as 1 | 2 | 4,
      boxLines: lines,
      fittedLines,
    });
  const whole = map(factor.toLowerCase());
  return input.alongK
    ? [whole, map(`edge${factor}`, `(${input.outer} - 1) % ${lines} + 1`)]
    : [whole];
}

/** Nothing past it is loaded. Without the second map's smaller box, every box has to be whole. */
function loadedExtent(name: string, { alongK, outer }: Input): Parameter {
  return boxScalar(name, { whole: alongK ? 2 ** 31 - 1 : outer, fitted: outer });
}

/** The maps come first, so that the numbers share as few lines of the constant cache as they can. */
export function mappedOperands(
  parameters: WgmmaParameters,
  exchanged: boolean = false,
): ParameterLines {
  const [a, b] = factorsOf(parameters, exchanged);
  const mapC = resultMap({ buffer: "c", leading: "ldc", stride: "strideC" }, parameters);
  const flag = (name: string, condition: string): Parameter =>
    scalar("int", name, `1 if ${condition} else 0`);
  return [
    mapsOf("A", a, parameters),
    mapsOf("B", b, parameters),
    ...(parameters.bulkStore ? [[mapC]] : []),
    [
      flag("batchedA", `${a.stride} != 0`),
      flag("batchedB", `${b.stride} != 0`),
      flag("streamsA", isStreamed(a)),
      loadedExtent("extentA", a),
      loadedExtent("extentB", b),
    ],
  ];
}

/** Loads from what {@link mappedOperands} gives. */
export function matrixFeed(parameters: WgmmaParameters, exchanged: boolean = false): Feed {
  const { clustered } = planOf(parameters);
  const [a, b] = factorsOf(parameters, exchanged);
  const edges = [...(a.alongK ? ["edgeA"] : []), ...(b.alongK ? ["edgeB"] : [])];
  const [mapA, mapB] = [a.alongK ? "fromA" : "a", b.alongK ? "fromB" : "b"];
  const numbers = ["batchedA", "batchedB", "streamsA", "extentA", "extentB"];
  return {
    hasPolicy: true,
    maps: edges,
    parameters: [
      ...edges.map((map) => `const TensorMap& ${map}`),
      ...numbers.map((name) => `int ${name}`),
    ].join(", "),
    arguments: [...edges, ...numbers].join(", "),
    setUp: code`
      ${a.alongK && `const TensorMap& fromA = TileA::endsWithin(row, extentA, rankN()) ? a : edgeA;`}
      ${b.alongK && `const TensorMap& fromB = TileB::endsWithin(column, extentB, rankM()) ? b : edgeB;`}
      const int bytes = TileA::bytesWithin(row, extentA) + TileB::bytesWithin(column, extentB);`,
    bytes: "bytes",
    beforeWait: "const int k = piece.firstK + step * TILE_K;",
    loads: code`
      TileA::forEachBox(row, k, piece.batch * batchedA, rankN(), [&](int3 at, int offset) {
        if (!TileA::startsWithin(at, extentA)) return;
        if (streamsA) {
          ${loadInto("A", clustered, mapA, "evictFirst()")}
        } else {
          ${loadInto("A", clustered, mapA)}
        }
      });
      TileB::forEachBox(column, k, piece.batch * batchedB, rankM(), [&](int3 at, int offset) {
        if (!TileB::startsWithin(at, extentB)) return;
        ${loadInto("B", clustered, mapB)}
      });`,
  };
}
