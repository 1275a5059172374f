/** A convolution as CUDA's tiled kernels read and write it. */

import { code } from "../../../source-text.js";
import { buffer, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Product } from "../../gemm/cuda/product.js";
import { readerType, tileReader } from "../../gemm/cuda/tile-reader.js";
import { mostElements } from "../signature.js";
import { declare, declareProblem, problemStruct, sizeParameters } from "./cuda-problem.js";
import { resultStruct } from "./cuda-result.js";
import { productSizes } from "./extents.js";
import { type Gather, inputGather, weightGather } from "./gather.js";
import type { Implicit } from "./signature.js";

function lineOf(name: string, { line, kept, split, element, inside = "true" }: Gather): string {
  return code`
    struct ${name} {
      unsigned ${kept.join(", ")};

      __device__ static ${name} at(const Problem& problem, unsigned product, unsigned outer) {
        ${declare(line)}
        return {${kept.join(", ")}};
      }

      __device__ Element element(const Problem& problem, unsigned depth) const {
        ${declare(split)}
        ${declare(element)}
        return {index, ${inside}};
      }
    };`;
}

/** A load into registers that is not present keeps what was there, so padding must then be read. */
function gatherReader(signature: Implicit, throughRegisters: boolean): string {
  const copy = throughRegisters
    ? "copy(i, element.inside ? tensor + element.index : (const Input*)&zeros, present);"
    : "copy(i, tensor + element.index, present && element.inside);";
  return code`
    ${tileReader}

    // Where an element lies in its tensor, unless it is padding.
    struct Element {
      unsigned index;
      bool inside;
    };

    // A row of A: the weights of one filter.
    ${lineOf("Filter", weightGather(signature))}

    // A column of B: what one pixel of the output sees of the input.
    ${lineOf("Window", inputGather(signature))}

    ${throughRegisters && "__device__ uint4 zeros;"}

    // Shares out a tile among the threads as Tile does, but asks each Line where its elements are.
    template <class Tile, class Line>
    struct GatherReader : Tile {
      const Input* tensor;
      Problem problem;
      Line lines[Tile::OUTER_PASSES];
      unsigned depth;

      __device__ GatherReader(const Input* tensor, const Problem& problem, const Piece& piece, int first, int extent)
          : Tile(tensor, 0, first, extent, 0), tensor(tensor), problem(problem), depth(piece.firstK) {
        #pragma unroll
        for (int i = 0; i < Tile::OUTER_PASSES; i++) {
          lines[i] = Line::at(problem, piece.batch, first + Tile::outer(i * Tile::K_PASSES));
        }
      }

      template <class Copy>
      __device__ void read(unsigned firstK, int depthLeft, Copy copy) const {
        Tile::forEachLoad([&](int i) {
          const Element element = lines[i / Tile::K_PASSES].element(problem, firstK + Tile::inner(i));
          const bool present = i / Tile::K_PASSES * Tile::OUTER_STEP < this->rowsLeft && Tile::inner(i) < depthLeft;
          ${copy}
        });
      }

      template <class Copy>
      __device__ void readLast(const Piece& piece, Copy copy) const {
        const int skipped = (piece.steps() - 1) * TILE_K;
        read(depth + skipped, piece.depth - skipped, copy);
      }

      template <class Copy>
      __device__ void readNext(bool wanted, Copy copy) {
        if (!wanted) this->rowsLeft = 0;
        read(depth, ${mostElements}, copy);
        depth += TILE_K;
      }
    };`;
}

export function convProduct(signature: Implicit, throughRegisters: boolean): Product {
  const { bias, residual, activation } = signature;
  const added = [...(bias ? ["bias"] : []), ...(residual ? ["residual"] : [])];
  const bounds = activation === "clip" ? ["clipMin", "clipMax"] : [];
  return {
    title: "Convolution",
    entry: "conv",
    index: "int",
    derived: productSizes(signature),
    extents: { depth: "k", batch: "products" },
    operands: [[buffer("const Input*", "input"), buffer("const Input*", "weights")]],
    readers: {
      definitions: gatherReader(signature, throughRegisters),
      type: (reading) =>
        `GatherReader<${readerType(reading)}, ${reading.input.outer === "m" ? "Filter" : "Window"}>`,
      start: ({ outer }) =>
        outer === "m"
          ? "weights, problem, piece, piece.row, m"
          : "input, problem, piece, piece.column, n",
    },
    result: {
      parameters: [
        [
          buffer("Output*", "output"),
          ...added.map((name) => buffer("const Output*", name)),
          ...bounds.map((name) => scalar("float", name)),
        ],
        ...sizeParameters(signature),
      ],
      definition: `${problemStruct(signature)}\n\n${resultStruct(signature)}`,
      declaration: code`
        ${declareProblem(signature)}
        const Result result{${["output", ...added, ...bounds].join(", ")}, problem};`,
    },
  };
}
