import { type PadProblem, padSchema, parseTerm } from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import { times } from "../../source-text.js";
import {
  aligned,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { inside } from "../../toolkit/portable/sampling.js";
import { computedAs, hasLanes, load, store } from "../../toolkit/portable/storage.js";
import { constant, integer, ramp, select, type Value } from "../../toolkit/portable/value.js";
import { numberedAxes } from "../../toolkit/portable/views.js";
import type { Writer } from "../../toolkit/portable/writer.js";

type Signature = Pick<PadProblem, "type" | "rank" | "mode" | "value">;

function product(prefix: string, rank: number): string {
  return times(rank, (axis) => `${prefix}${axis}`).join(" * ");
}

export function fillingOf({ value }: Signature): number {
  const term = parseTerm(value);
  return term.kind === "number" ? term.value : Number.NaN;
}

export const padKernels: PortableKernels<PadProblem> = portableKernels<PadProblem, Signature>({
  schema: padSchema,
  signature: ({ type, rank, mode, value }) => ({ type, rank, mode, value }),
  tensors: ({ type, rank }) => [
    { name: "x", type, length: product("size", rank), access: "read" },
    { name: "y", type, length: product("n", rank), access: "write" },
  ],
  layouts({ type }, lanes, isGpu): Record<string, Record<string, string>> {
    if (lanes === 1) return {};
    const padded = aligned(["n0"], lanes, isGpu);
    const whole = `before0 == 0 and size0 == n0 and ${padded}`;
    return { rows: hasLanes(isGpu, type) ? { whole, padded } : {} };
  },
  write,
});

/** Where an element comes from, as far as the axes so far say, and whether that is inside x. */
interface Source {
  readonly index: Value;
  readonly isInside: Value;
}

function write(k: Writer, parameters: Signature & Configuration): void {
  const { type, rank, mode } = parameters;
  const [x, y] = [k.buffer("x", type), k.buffer("y", type)];
  const filling = constant(fillingOf(parameters), computedAs(type));
  const further = ({ index, isInside }: Source, coordinate: Value, axis: number): Source => {
    const extent = k.size(`size${axis}`);
    const from = k.let(`from${axis}`, coordinate.minus(k.size(`before${axis}`)));
    const kept = inside(k, mode === "constant" ? "edge" : mode, from, extent);
    return {
      index: k.let("source", index.times(extent).plus(kept)),
      isInside: isInside.and(from.within(extent)),
    };
  };

  overPositions(k, { name: padSchema.op }, numberedAxes(rank), (outer, along) => {
    const hasElements = k.size("elements", product("size", rank)).above(0);
    const start = { index: integer(0), isInside: hasElements };
    const row = outer.reduceRight((source, at, axis) => further(source, at, axis + 1), start);
    const target = outer.reduceRight(
      (sum, at, axis) => sum.times(k.size(`n${axis + 1}`)).plus(at),
      integer(0),
    );
    along((first, lanes) => {
      const result = k.variable("result", filling.splat(lanes));
      k.when(mode === "constant" ? row.isInside : hasElements, () => {
        if (parameters.rows === "whole") {
          k.assign(result, load(k, x, row.index.times(k.size("n0")).plus(first), lanes));
          return;
        }
        const { index, isInside } = further(row, ramp(first, 1, lanes), 0);
        const value = load(k, x, index);
        k.assign(result, mode === "constant" ? select(isInside, value, filling) : value);
      });
      store(k, y, target.times(k.size("n0")).plus(first), result);
    });
  });
}
