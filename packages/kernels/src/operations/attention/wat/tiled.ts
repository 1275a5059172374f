/**
 * The kernel for prompts. A vector's lanes are rows, so the softmax needs no work across lanes, and
 * both products are the same loop: a strip of rows times single elements of k or v. A tile of keys
 * is copied together once, and stays in the cache for all the strips of a block.
 */
import type { KernelCode } from "../../../kernel.js";
import { type Piece, times } from "../../../source-text.js";
import { exp, expLocals } from "../../../toolkit/wat/exp.js";
import { type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import type { Signature } from "../signature.js";
import {
  attentionModule,
  block,
  capped,
  findSeen,
  formulas,
  keyAddress,
  reciprocal,
  rowAddress,
  scaleFactor,
  startingMaximum,
} from "./module.js";

export type Tiling = {
  /** The vectors of a strip. */
  readonly vectors: number;
  /** The keys, or the columns of v, whose products with a strip are summed together. */
  readonly columns: number;
  readonly blockStrips: number;
  readonly tileKeys: number;
  readonly fused: boolean;
};

type Parameters = Signature & Tiling;

const { assign, call, loop, when } = formulas;

/** A strip is its queries, sums, maxima and totals, as lines with an element for each row. */
type StripLayout = Record<"line" | "sums" | "most" | "total" | "stripBytes" | "stripRows", number>;

/** In bytes. The strips come first, and then one strip's scores and the tile. */
type Workspace = StripLayout &
  Record<"scores" | "keys" | "values" | "valueLines" | "bytes", number>;

function workspaceOf(parameters: Parameters): Workspace {
  const { headSize, valueSize, vectors, columns, blockStrips, tileKeys } = parameters;
  const line = vectors * vectorBytes;
  const valueLines = columns * Math.ceil(valueSize / columns);
  const [sums, most, total] = [headSize, headSize + valueLines, headSize + valueLines + 1];
  const stripBytes = (total + 1) * line;
  const scores = blockStrips * stripBytes;
  // The last products of a tile may run past its keys.
  const keys = scores + (tileKeys + columns) * line;
  const values = keys + (tileKeys + columns) * 4 * headSize;
  return {
    ...{ line, stripBytes, scores, keys, values, valueLines },
    ...{ sums: sums * line, most: most * line, total: total * line },
    stripRows: 4 * vectors,
    bytes: values + tileKeys * 4 * valueLines,
  };
}

/** Adds to `columns` lines the products of the lines from `left` up to `leftEnd` with `right`. */
function product(
  { vectors, columns }: Tiling,
  simd: Simd,
  name: string,
  strides: { column: number; line: number },
  ends: {
    start(vector: number, offset: number): string;
    finish(sum: string): string;
    takes?: string[];
  },
): string {
  const sums = times(columns, (column) => times(vectors, (vector) => `sum${column}_${vector}`));
  const lefts = times(vectors, (vector) => `left${vector}`);
  const forSums = (piece: (sum: string, vector: number, offset: number) => string): Piece =>
    sums.map((line, column) =>
      line.map((sum, vector) => piece(sum, vector, (column * vectors + vector) * vectorBytes)),
    );
  const { takes = [] } = ends;
  const variables = {
    takes: ["target", "left", "leftEnd", "right", ...takes],
    vectors: [...sums.flat(), ...lefts, "element", ...expLocals],
  };
  return func(name, variables, [
    forSums((sum, vector, offset) => set(sum, ends.start(vector, offset))),
    loop("at", { from: "left", to: "leftEnd", by: vectors * vectorBytes }, [
      lefts.map((left, vector) => set(left, simd.load("at", vector * vectorBytes))),
      sums.map((line, column) => [
        set("element", simd.broadcast("right", column * strides.column)),
        line.map((sum, vector) =>
          set(sum, simd.multiplyAdd(get(`left${vector}`), get("element"), get(sum))),
        ),
      ]),
      assign("right", `right + ${strides.line}`),
    ]),
    forSums((sum, _, offset) => simd.store("target", ends.finish(get(sum)), offset)),
  ]);
}

/** Turns a strip's scores into weights, and leaves at `kept` the factors for its sums so far. */
function weighFunction(parameters: Parameters, simd: Simd): string {
  const { apply, load, store } = simd;
  const { line, most, total } = workspaceOf(parameters);
  const overScores = (body: Piece): string =>
    loop("at", { from: "scores + lanes", to: "scoresEnd", by: line }, body);
  const variables = {
    takes: ["strip", "scores", "scoresEnd", "kept"],
    vectors: ["raised", "weight", "sum", ...expLocals],
  };
  return func(
    "weigh",
    variables,
    loop("lanes", { to: line, by: vectorBytes }, [
      set("raised", load("strip + lanes", most)),
      overScores(set("raised", apply("pmax", get("raised"), load("at")))),
      set("sum", simd.zero),
      overScores([
        set("weight", exp(apply("sub", load("at"), get("raised")))),
        store("at", get("weight")),
        set("sum", apply("add", get("sum"), get("weight"))),
      ]),
      set("weight", exp(apply("sub", load("strip + lanes", most), get("raised")))),
      store("kept + lanes", get("weight")),
      store("strip + lanes", get("raised"), most),
      store(
        "strip + lanes",
        simd.multiplyAdd(load("strip + lanes", total), get("weight"), get("sum")),
        total,
      ),
    ]),
  );
}

export function emitTiled(parameters: Parameters): KernelCode {
  const { headSize, valueSize, columns, blockStrips, tileKeys } = parameters;
  const simd = simdOf(parameters, formulas);
  const { apply, single } = simd;
  const space = workspaceOf(parameters);
  const { line, stripRows, stripBytes, valueLines } = space;
  const inStrip = `workspace + row // ${stripRows} * ${stripBytes} + row % ${stripRows} * 4`;
  const wholeStrips = `(rows + ${stripRows - 1}) // ${stripRows} * ${stripRows}`;
  const lineOf = (size: number, body: Piece): string => loop("index", { to: size }, body);

  // Rows past the last one repeat it.
  const begin = func(
    "begin",
    { takes: block },
    loop("row", { to: wholeStrips }, [
      assign("source", rowAddress("q", "min(row, rows - 1)")),
      assign("own", inStrip),
      lineOf(
        headSize,
        single.store(
          `own + index * ${line}`,
          apply("mul", single.load("source + 4 * index"), scaleFactor),
        ),
      ),
      lineOf(valueLines, single.store(`own + index * ${line}`, simd.zero, space.sums)),
      single.store("own", simd.constant(startingMaximum), space.most),
      single.store("own", simd.zero, space.total),
    ]),
  );

  const copy = func(
    "copy",
    { takes: ["target", "source", "count"] },
    simd.overElements("count", ({ load, store }) => store("target + at", load("source + at"))),
  );
  const [scores, kept] = [`workspace + ${space.scores}`, `workspace + ${space.bytes}`];
  const attendStrip = [
    assign("strip", `workspace + top // ${stripRows} * ${stripBytes}`),
    assign("scoresEnd", `${scores} + (end - first) * ${line}`),
    loop(
      "key",
      { from: "first", to: "end", by: columns },
      call(
        "score",
        `${scores} + (key - first) * ${line}`,
        "strip",
        `strip + ${space.sums}`,
        `workspace + ${space.keys} + (key - from) * ${4 * headSize}`,
      ),
    ),
    loop(
      "row",
      { from: "top", to: "bottom" },
      call("hide", ...block, "row", `${scores} + (row - top) * 4`, "first", "end"),
    ),
    call("weigh", "strip", scores, "scoresEnd", kept),
    loop(
      "column",
      { to: valueSize, by: columns },
      call(
        "sum",
        `strip + ${space.sums} + column * ${line}`,
        scores,
        "scoresEnd",
        `workspace + ${space.values} + (first - from) * ${4 * valueLines} + 4 * column`,
        kept,
      ),
    ),
  ];
  const step = func("step", { takes: [...block, "from", "to"] }, [
    loop("key", { from: "from", to: "to" }, [
      call(
        "copy",
        `workspace + ${space.keys} + (key - from) * ${4 * headSize}`,
        keyAddress("k", "key"),
        headSize,
      ),
      call(
        "copy",
        `workspace + ${space.values} + (key - from) * ${4 * valueLines}`,
        keyAddress("v", "key"),
        valueSize,
      ),
    ]),
    loop("top", { to: "rows", by: stripRows }, [
      assign("bottom", `min(rows, top + ${stripRows})`),
      findSeen(["top", "bottom - 1"], "from", "to"),
      when("first < end", attendStrip),
    ]),
  ]);

  const finish = func(
    "finish",
    { takes: block, vectors: ["factor"] },
    loop("row", { to: "rows" }, [
      assign("target", rowAddress("o", "row")),
      assign("own", inStrip),
      set("factor", reciprocal(simd, single.load("own", space.total))),
      lineOf(
        valueSize,
        single.store(
          "target + 4 * index",
          apply("mul", single.load(`own + index * ${line}`, space.sums), get("factor")),
        ),
      ),
    ]),
  );

  return attentionModule(parameters, {
    blockRows: blockStrips * stripRows,
    tileKeys,
    scoreStep: line,
    workspaceBytes: space.bytes + line,
    functions: [
      product(
        parameters,
        simd,
        "score",
        { column: 4 * headSize, line: 4 },
        {
          start: () => simd.zero,
          finish: (sum) => capped(parameters, simd, sum),
        },
      ),
      product(
        parameters,
        simd,
        "sum",
        { column: 4, line: 4 * valueLines },
        {
          takes: ["kept"],
          start: (vector, offset) =>
            apply("mul", simd.load("target", offset), simd.load("kept", vector * vectorBytes)),
          finish: (sum) => sum,
        },
      ),
      weighFunction(parameters, simd),
      ...[copy, begin, step, finish],
    ],
  });
}
