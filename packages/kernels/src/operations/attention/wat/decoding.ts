/**
 * The kernel for a few rows. Vectors run along a head, so keys and values are read where they lie,
 * and a tile of them stays in the cache for all the rows that share it.
 */
import type { KernelCode } from "../../../kernel.js";
import { type Piece, times } from "../../../source-text.js";
import { exp, expLocals } from "../../../toolkit/wat/exp.js";
import { type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { transpose, transposeLocals } from "../../../toolkit/wat/transpose.js";
import { type Signature, scoreFloors } from "../signature.js";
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

export type Streaming = {
  readonly tileKeys: number;
  /** The vectors of a row's sums that are held in registers at once. */
  readonly vectors: number;
  readonly fused: boolean;
};

type Parameters = Signature & Streaming;

const { assign, call, loop, when } = formulas;
const blockRows = 16;

/** In bytes. A row is its query, its sums, and a vector each for its maximum and its total. */
function workspaceOf({
  headSize,
  valueSize,
  tileKeys,
}: Parameters): Record<"sums" | "most" | "total" | "rowBytes" | "scores" | "bytes", number> {
  const [sums, most] = [4 * headSize, 4 * (headSize + valueSize)];
  const rowBytes = most + 2 * vectorBytes;
  const scores = blockRows * rowBytes;
  return { sums, most, total: most + vectorBytes, rowBytes, scores, bytes: scores + 4 * tileKeys };
}

/** Combines a vector's lanes, and leaves the result in all of them. */
function acrossLanes({ apply }: Simd, name: string, instruction: string): Piece {
  return [4, 8].map((distance) => {
    const pattern = times(vectorBytes, (byte) => byte ^ distance).join(" ");
    return set(
      name,
      apply(instruction, get(name), `(i8x16.shuffle ${pattern} ${get(name)} ${get(name)})`),
    );
  });
}

/** Four keys at a time. One past the end reads the last again, so nothing past a length is touched. */
function scoreFunction(parameters: Parameters, simd: Simd): string {
  const sums = times(4, (key) => `sum${key}`);
  const turned = transpose(sums.map(get));
  const scores = turned.results.reduce((sum, part) => simd.apply("add", sum, part));
  const variables = {
    takes: ["own", "scores", "firstKey", "count"],
    vectors: [...sums, "query", ...transposeLocals(4), ...expLocals],
  };
  return func(
    "score",
    variables,
    loop("key", { to: "count", by: 4 }, [
      sums.map((sum, key) => [
        assign(`key${key}`, `firstKey + min(key + ${key}, count - 1) * kTokenStride`),
        set(sum, simd.zero),
      ]),
      loop("at", { to: 4 * parameters.headSize, by: vectorBytes }, [
        set("query", simd.load("own + at")),
        sums.map((sum, key) =>
          set(sum, simd.multiplyAdd(get("query"), simd.load(`key${key} + at`), get(sum))),
        ),
      ]),
      turned.statements,
      simd.store("scores + 4 * key", capped(parameters, simd, scores)),
    ]),
  );
}

/** Turns a row's scores into weights, and adds the values that they weigh to its sums. */
function sumFunction(parameters: Parameters, simd: Simd): string {
  const { apply, load, store } = simd;
  const { valueSize, vectors } = parameters;
  const { sums, most, total } = workspaceOf(parameters);
  const overScores = (body: Piece): string =>
    loop("at", { from: "scores", to: "scoresEnd", by: vectorBytes }, body);
  const names = times(vectors, (vector) => `sum${vector}`);
  const addColumns = (pass: number): Piece => {
    const held = names.slice(0, valueSize / 4 - pass * vectors);
    const offset = (vector: number): number => (pass * vectors + vector) * vectorBytes;
    return [
      held.map((sum, vector) =>
        set(sum, apply("mul", load("own", sums + offset(vector)), get("kept"))),
      ),
      assign("value", "firstValue"),
      loop("at", { from: "scores", to: "scoresEnd", by: 4 }, [
        set("weight", simd.broadcast("at")),
        held.map((sum, vector) =>
          set(sum, simd.multiplyAdd(get("weight"), load("value", offset(vector)), get(sum))),
        ),
        assign("value", "value + vTokenStride"),
      ]),
      held.map((sum, vector) => store("own", get(sum), sums + offset(vector))),
    ];
  };
  const variables = {
    takes: ["own", "scores", "scoresEnd", "firstValue"],
    vectors: [...names, "raised", "kept", "weight", "total", ...expLocals],
  };
  return func("sum", variables, [
    set("raised", load("own", most)),
    overScores(set("raised", apply("pmax", get("raised"), load("at")))),
    acrossLanes(simd, "raised", "pmax"),
    set("kept", exp(apply("sub", load("own", most), get("raised")))),
    set("total", apply("mul", load("own", total), get("kept"))),
    overScores([
      set("weight", exp(apply("sub", load("at"), get("raised")))),
      store("at", get("weight")),
      set("total", apply("add", get("total"), get("weight"))),
    ]),
    store("own", get("raised"), most),
    store("own", get("total"), total),
    times(Math.ceil(valueSize / 4 / vectors), addColumns),
  ]);
}

export function emitDecoding(parameters: Parameters): KernelCode {
  const { headSize, valueSize, tileKeys } = parameters;
  const simd = simdOf(parameters, formulas);
  const { apply, load, store } = simd;
  const space = workspaceOf(parameters);
  const scores = `workspace + ${space.scores}`;
  const overRows = (...body: Piece[]): string =>
    loop("row", { to: "rows" }, [assign("own", `workspace + row * ${space.rowBytes}`), body]);
  const along = (size: number, body: Piece): string =>
    loop("at", { to: 4 * size, by: vectorBytes }, body);

  const begin = overRows(
    assign("source", rowAddress("q", "row")),
    along(headSize, store("own + at", apply("mul", load("source + at"), scaleFactor))),
    along(valueSize, store("own + at", simd.zero, space.sums)),
    store("own", simd.constant(startingMaximum), space.most),
    store("own", simd.zero, space.total),
  );
  const step = overRows(
    findSeen(["row", "row"], "from", "to"),
    when("first < end", [
      call("score", "own", scores, keyAddress("k", "first"), "end - first"),
      call("hide", ...block, "row", scores, "first", "end"),
      assign("scoresEnd", `${scores} + 4 * (end - first)`),
      store("scoresEnd", simd.constant(Number(scoreFloors.hidden))),
      call("sum", "own", scores, "scoresEnd", keyAddress("v", "first")),
    ]),
  );
  const finish = overRows(
    assign("target", rowAddress("o", "row")),
    set("factor", load("own", space.total)),
    acrossLanes(simd, "factor", "add"),
    set("factor", reciprocal(simd, get("factor"))),
    along(
      valueSize,
      store("target + at", apply("mul", load("own + at", space.sums), get("factor"))),
    ),
  );
  return attentionModule(parameters, {
    blockRows,
    tileKeys,
    scoreStep: 4,
    // A vector of hidden scores follows the last one.
    workspaceBytes: space.bytes + vectorBytes,
    functions: [
      scoreFunction(parameters, simd),
      sumFunction(parameters, simd),
      func("begin", { takes: block }, begin),
      func("step", { takes: [...block, "from", "to"] }, step),
      func("finish", { takes: block, vectors: ["factor"] }, finish),
    ],
  });
}
