/** A convolution as CUDA's tiled kernels read and write it. */

import { code } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/cuda/activations.js";
import { buffer, type Parameter, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Product } from "../../gemm/cuda/product.js";
import { readerType, tileReader } from "../../gemm/cuda/tile-reader.js";
import { mostElements, type Signature } from "../signature.js";
import { productSizes } from "./depth.js";
import { type Gather, gatherSizes, inputGather, type Steps, weightGather } from "./gather.js";

const sizes = gatherSizes.split(" ");

function declare(steps: Steps): string[] {
  return Object.entries(steps).map(([name, value]) => `const unsigned ${name} = ${value};`);
}

function lineOf(name: string, { line, kept, element, inside = "true" }: Gather): string {
  return code`
    struct ${name} {
      unsigned ${kept.join(", ")};

      __device__ static ${name} at(const Problem& problem, unsigned group, unsigned outer) {
        ${declare(line)}
        return {${kept.join(", ")}};
      }

      __device__ Element element(const Problem& problem, unsigned depth) const {
        ${declare(element)}
        return {index, ${inside}};
      }
    };`;
}

/** A load into registers that is not present keeps what was there, so padding must then be read. */
function gatherReader(signature: Signature, throughRegisters: boolean): string {
  const copy = throughRegisters
    ? "copy(i, element.inside ? tensor + element.index : (const Input*)&zeros, present);"
    : "copy(i, tensor + element.index, present && element.inside);";
  return code`
    ${tileReader}

    struct Problem {
      int m, ${sizes.join(", ")};
    };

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

/** The epilogue. It works in passes, so that the loads of each are in flight together. */
function outputWriter({ type, outputLayout, bias, residual, activation }: Signature): string {
  const isLast = outputLayout === "nhwc";
  const add = (name: string, index: string, present: string): string => code`
    #pragma unroll
    for (int i = 0; i < COUNT; i += RUN) {
      const Run run = ${present} ? *(const Run*)(${name} + ${index}) : Run{};
      #pragma unroll
      for (int j = 0; j < RUN; j++) sums[i + j] += widen(run.elements[j]);
    }`;
  return code`
    ${activationFunction(activation, type)}

    // Turns sums into the output. A Layout places a thread's COUNT sums: sum i lies row(i) filters
    // and column(i) pixels past the first, and each RUN of them are neighbouring filters.
    struct Result {
      Output* output;
      ${bias && "const Output* bias;"}
      ${residual && "const Output* residual;"}
      ${activation === "clip" && "Sum clipMin, clipMax;"}
      int filters, pixels, m, n;

      __device__ unsigned indexOf(unsigned filter, unsigned pixel) const {
        return ${isLast ? "pixel * filters + filter" : "(pixel / pixels * filters + filter) * pixels + pixel % pixels"};
      }

      template <class Layout, int RUN>
      __device__ void writeRuns(Sum* sums, int group, int row, int column) const {
        constexpr int COUNT = Layout::COUNT;
        using Run = Vector<Output, RUN>;
        auto inside = [&](int i) { return Layout::row(i) < m - row && Layout::column(i) < n - column; };
        auto filter = [&](int i) { return group * m + row + Layout::row(i); };
        auto index = [&](int i) { return indexOf(filter(i), column + Layout::column(i)); };
        ${bias && add("bias", "filter(i)", "Layout::row(i) < m - row")}
        ${residual && add("residual", "index(i)", "inside(i)")}
        #pragma unroll
        for (int i = 0; i < COUNT; i += RUN) {
          Run run;
          #pragma unroll
          for (int j = 0; j < RUN; j++) run.elements[j] = narrow(activate(sums[i + j]${activation === "clip" && ", clipMin, clipMax"}));
          if (inside(i)) *(Run*)(output + index(i)) = run;
        }
      }

      template <class Layout>
      __device__ void write(Sum* sums, int group, int row, int column) const {
        ${isLast && "if (m % Layout::RUN == 0) return writeRuns<Layout, Layout::RUN>(sums, group, row, column);"}
        writeRuns<Layout, 1>(sums, group, row, column);
      }
    };`;
}

export function convProduct(signature: Signature, throughRegisters: boolean): Product {
  const { bias, residual, activation } = signature;
  const added = [...(bias ? ["bias"] : []), ...(residual ? ["residual"] : [])];
  const bounds = activation === "clip" ? ["clipMin", "clipMax"] : [];
  const integers = (...names: readonly string[]): Parameter[] =>
    names.map((name) => scalar("int", name));
  return {
    title: "Convolution",
    entry: "conv",
    index: "int",
    derived: { ...productSizes(signature), pixels: "outputHeight * outputWidth" },
    extents: { depth: "k", batch: "groups" },
    operands: [
      [buffer("const Input*", "input"), buffer("const Input*", "weights")],
      integers(...sizes.slice(0, 6)),
      integers(...sizes.slice(6)),
    ],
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
        integers("filters", "pixels", "m", "n", "k"),
      ],
      definition: outputWriter(signature),
      declaration: code`
        const Problem problem{m, ${sizes.join(", ")}};
        const Result result{${["output", ...added, ...bounds].join(", ")}, filters, pixels, m, n};`,
    },
  };
}
