/**
 * A thread sums one chunk of a line. On a GPU, few long lines are cut into about √n chunks: a first
 * launch totals each, and a thread of the second starts from the totals before its own.
 */
import { type CumsumProblem, cumsumSchema } from "@kernelpick/problem-key";
import {
  aligned,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { computedAs, hasLanes, load, store } from "../../toolkit/portable/storage.js";
import { constant, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";

type Signature = Pick<CumsumProblem, "type" | "exclusive" | "reverse">;

export const cumsumKernels: PortableKernels<CumsumProblem> = portableKernels<
  CumsumProblem,
  Signature
>({
  schema: cumsumSchema,
  signature: ({ type, exclusive, reverse }) => ({ type, exclusive, reverse }),
  tensors: ({ type }) => [
    { name: "x", type, length: "rows * n * inner", access: "read" },
    { name: "y", type, length: "rows * n * inner", access: "write" },
  ],
  layouts: ({ type }, lanes, isGpu): Record<string, Record<string, string>> =>
    lanes > 1
      ? { vectors: hasLanes(isGpu, type) ? { across: aligned(["inner"], lanes, isGpu) } : {} }
      : {},
  outermost: "rows",
  write,
});

/** Lines shorter than this, or more numerous than that, are not worth a second launch. */
const [longLine, manyLines] = [64, "256 * device.computeUnits"];
const axes = [
  ["within", "inner"],
  ["chunk", "chunks"],
  ["row", "rows"],
] as const;

function write(k: Writer, { type, exclusive, reverse }: Signature): void {
  const [x, y] = [k.buffer("x", type), k.buffer("y", type)];
  const sumType = type === "bool" ? "i32" : computedAs(type);
  const isCut = `n > ${longLine} and rows * inner < ${manyLines}`;
  k.derive({
    chunkLength: k.dialect.isGpu ? `ceil(sqrt(n)) if ${isCut} else n` : "n",
    chunks: "ceil(n / max(1, chunkLength))",
  });
  const [n, inner, length] = [k.size("n"), k.size("inner"), k.size("chunkLength")];
  const bytes = "8 * rows * chunks * inner if chunks > 1 else 32";
  const totals = k.dialect.isGpu && k.scratch("totals", sumType, bytes);

  /** Writes a launch that walks each chunk. Only the final one writes y. */
  function pass(name: string, isFinal: boolean): void {
    overPositions(
      k,
      { name, when: isFinal ? undefined : "chunks > 1" },
      axes,
      ([chunk, row], along) =>
        along((within, lanes) => {
          const totalOf = (of: Value): Value =>
            row.times(k.size("chunks")).plus(of).times(inner).plus(within);
          const sum = k.variable("sum", constant(0, sumType, lanes));
          if (totals && isFinal) {
            k.loop("earlier", { to: chunk }, (of) =>
              k.assign(sum, sum.plus(load(k, totals, totalOf(of), lanes))),
            );
          }
          const from = k.let("start", chunk.times(length));
          k.loop("taken", { from, to: k.let("end", from.plus(length).min(n)) }, (taken) => {
            const position = reverse ? n.minus(1).minus(taken) : taken;
            const index = k.let("place", row.times(n).plus(position).times(inner).plus(within));
            const value = load(k, x, index, lanes).to(sumType);
            if (isFinal && exclusive) store(k, y, index, sum);
            k.assign(sum, sum.plus(value));
            if (isFinal && !exclusive) store(k, y, index, sum);
          });
          if (totals && !isFinal) store(k, totals, totalOf(chunk), sum);
        }),
    );
  }

  if (totals) pass("totalChunks", false);
  pass("scan", true);
}
