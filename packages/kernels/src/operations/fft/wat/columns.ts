import type { ComplexPlan } from "@kernelpick/fft-planner";
import { defineComplex } from "./convolution.js";
import { get, integer, type Module } from "./module.js";

/** Columns are gathered this many at a time, to use whole cache lines of every row. */
const columnsPerTile = 8;

/** Defines `(from, to)`, which transforms every column of a matrix. They may be one place. */
export function defineColumns(
  module: Module,
  plan: ComplexPlan,
  columns: number,
  inverse: boolean,
): string {
  const { pointBytes } = module;
  const [rowBytes, columnBytes] = [columns * pointBytes, plan.length * pointBytes];
  const transform = defineComplex(module, "column", plan, inverse);
  const gathered = module.scratch("gathered", columnsPerTile * plan.length);
  const transformed = module.scratch("transformed", columnsPerTile * plan.length);
  const word = pointBytes === 8 ? "i64" : "v128";

  return module.define("columns", `Transforms ${columns} columns.`, ["from", "to"], (body) => {
    const tile = (width: number) => (): void => {
      const transpose = (matrix: string, buffer: string, from: string, to: string): void => {
        body.set("inMatrix", get(matrix));
        body.set("inTile", buffer);
        const tileStep = pointBytes - width * columnBytes;
        body.repeat(
          plan.length,
          { inMatrix: rowBytes - width * pointBytes, inTile: tileStep },
          () =>
            body.repeat(width, { inMatrix: pointBytes, inTile: columnBytes }, () =>
              body.add(`(${word}.store ${get(to)} (${word}.load ${get(from)}))`),
            ),
        );
      };
      transpose("from", gathered, "inMatrix", "inTile");
      const offset = body.set("offset", integer(0));
      body.repeat(width, { offset: columnBytes }, () =>
        body.call(
          transform,
          `(i32.add ${gathered} ${offset})`,
          `(i32.add ${transformed} ${offset})`,
        ),
      );
      transpose("to", transformed, "inTile", "inMatrix");
    };
    const steps = { from: columnsPerTile * pointBytes, to: columnsPerTile * pointBytes };
    body.repeat(Math.floor(columns / columnsPerTile), steps, tile(columnsPerTile));
    if (columns % columnsPerTile > 0) tile(columns % columnsPerTile)();
  });
}
