import type { Size } from "../../../kernel.js";
import type { IndexType, ParameterLines } from "../../../toolkit/cuda/entry-point.js";
import { type Input, inputParameters, inputsOf } from "./inputs.js";
import { declareResult, depth, result, resultParameters } from "./result.js";
import type { Extents } from "./schedule.js";
import type { Signature } from "./signature.js";
import { type Reading, readerStart, readerType, tileReader } from "./tile-reader.js";

/** A product as the tiled kernels see it. Only this differs between a GEMM and a convolution. */
export interface Product {
  /** What the source's first comment calls it, and the name of its entry point. */
  readonly title: string;
  readonly entry: string;
  readonly index: IndexType;
  /** Defines m, n and k, unless the problem has them. */
  readonly derived?: Readonly<Record<string, Size>>;
  readonly extents: Extents;
  /** The parameters that the readers need. */
  readonly operands: ParameterLines;
  readonly readers: {
    /** Defines at least `TileReader`. */
    readonly definitions: string;
    /** A type that reads one input as `TileReader` does. */
    type(reading: Reading): string;
    /** The arguments that start a reader at the current piece. */
    start(input: Input): string;
  };
  readonly result: {
    /** Among them m, n and k. */
    readonly parameters: ParameterLines;
    /** Defines `Result`, with `write<Layout>(sums, batch, row, column)` and `finish<Layout>(sums, row)`. */
    readonly definition: string;
    /** Declares `result` in the entry point. */
    readonly declaration: string;
    /** Statements that must come before `finish`, where the TMA writes the result. */
    readonly scaling?: string;
  };
}

export function gemmProduct(signature: Signature, index: IndexType = "int"): Product {
  return {
    title: "GEMM",
    entry: "gemm",
    index,
    extents: { depth, batch: "batch" },
    operands: inputsOf(signature).map((input) => inputParameters(input, index)),
    readers: { definitions: tileReader, type: readerType, start: readerStart },
    result: {
      parameters: resultParameters(signature, index),
      definition: result(signature),
      declaration: declareResult(signature),
      scaling: "#pragma unroll\nfor (int i = 0; i < Layout::COUNT; i++) sums[i] *= alpha;",
    },
  };
}
