/** The processor's kernel: a pass over each row for the centre, the spread and the result. */
import { type DefinedVariant, defineVariant } from "../../define-variant.js";
import type { Configuration, KernelCode } from "../../kernel.js";
import { inLanes } from "../../toolkit/portable/positions.js";
import { load, store } from "../../toolkit/portable/storage.js";
import { integer, type Value } from "../../toolkit/portable/value.js";
import { Writer } from "../../toolkit/portable/writer.js";
import type { RowFormulas, RowOperation, RowProblem } from "./row-operation.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import {
  accessRows,
  centreFold,
  deviationOf,
  type Fold,
  foldLanes,
  resultOf,
  summing,
} from "./statements.js";

const lanes = 4;

/** A long row is summed in blocks, since one running f32 total would swallow its small terms. */
type Blocking = { readonly block: number };

export function passes<Subject extends RowProblem>({
  schema,
  formulas,
}: RowOperation<Subject>): DefinedVariant<Subject> {
  return defineVariant<Subject, Signature, Blocking>({
    name: "wat-passes",
    language: "wat",
    tuned: ["block"],
    // The processor loads from any address, so no width is compiled in.
    specialise: (problem) => signatureOf(schema, problem, 1),
    tunedSpace: () => ({ parameters: { block: [256, 1024] } }),
    guesses: () => [{ block: 1024 }],
    predicate: (parameters) => matchesSignature(schema, parameters),
    emit: (parameters) => emit(formulas(parameters as Configuration), parameters),
  });
}

function emit(formulas: RowFormulas, parameters: Signature & Blocking): KernelCode {
  const k = new Writer("wat", { lanes, threads: 1, overlap: false });
  const rows = accessRows(k, parameters);
  const n = k.size("n");
  // An exponential costs more than a load, so the output holds the terms until they are scaled.
  const keepsTerms = !formulas.result && parameters.type === "f32";

  function foldRow(name: string, fold: Fold, item: (column: Value, lanes: number) => Value): Value {
    const total = k.variable(name, fold.identity);
    k.loop("block", { to: n, by: parameters.block }, (block) => {
      const end = k.let("blockEnd", block.plus(parameters.block).min(n));
      const partial = k.variable("partial", fold.identity.splat(lanes));
      inLanes(k, "column", block, end, lanes, (column, width) => {
        const running = width > 1 ? partial : total;
        k.assign(running, fold.combine(running, item(column, width)));
      });
      k.assign(total, fold.combine(total, foldLanes(fold, partial)));
    });
    return total;
  }

  k.entry("rescaleRows", { groups: 1 }, () => {
    k.loop("row", { to: k.size("rows") }, (row) => {
      const start = k.let("start", row.times(n));
      const read = (column: Value, width: number): Value => rows.read(start, column, width);
      const fold = centreFold(formulas);
      const folded = fold && foldRow("folded", fold, read);
      const centre =
        folded && k.let("centre", fold === summing ? folded.over(rows.field("n")) : folded);
      const deviation = (column: Value, width: number): Value =>
        k.let("deviation", deviationOf(read(column, width), centre));

      const spread = foldRow("spread", summing, (column, width) => {
        const term = k.let("term", formulas.term(deviation(column, width), rows));
        if (keepsTerms) store(k, rows.output, start.plus(column), term);
        return term;
      });
      const factor = k.let("factor", formulas.factor(spread, rows));
      inLanes(k, "column", integer(0), n, lanes, (column, width) => {
        const rescaled = keepsTerms
          ? load(k, rows.output, start.plus(column), width).times(factor)
          : resultOf(formulas, deviation(column, width), factor, rows);
        rows.write(start, column, rescaled, () => read(column, width));
      });
    });
  });
  return k.finish();
}
