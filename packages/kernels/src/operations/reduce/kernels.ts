import { type ReduceProblem, reduceSchema } from "@kernelpick/problem-key";
import type { Buffer } from "../../toolkit/portable/dialect.js";
import {
  aligned,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { inLanes, overPositions } from "../../toolkit/portable/positions.js";
import { hasLanes, load, store } from "../../toolkit/portable/storage.js";
import { integer, ramp } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { type Lanes, writeForGpu } from "./gpu.js";
import { Accumulator, type Kind, type Reduction, reductionOf, resultType } from "./reductions.js";

export const reduceKernels: PortableKernels<ReduceProblem> = portableKernels<ReduceProblem, Kind>({
  schema: reduceSchema,
  signature: ({ kind, type, last }) => ({ kind, type, last }),
  tensors: (signature) => [
    { name: "x", type: signature.type, length: "rows * n * inner", access: "read" },
    { name: "y", type: resultType(signature), length: "rows * inner", access: "write" },
  ],
  layouts({ type }, lanes, isGpu): Record<string, Record<string, string>> {
    if (lanes === 1) return {};
    const along = `inner == 1 and ${aligned(["n"], lanes, isGpu)}`;
    const across = aligned(["inner"], lanes, isGpu);
    return { vectors: hasLanes(isGpu, type) ? { along, across } : {} };
  },
  outermost: "rows",
  write(k, parameters) {
    const [x, y] = [k.buffer("x", parameters.type), k.buffer("y", resultType(parameters))];
    const count = k.settings.lanes;
    const isAlong = parameters.vectors === "along";
    const lanes = { along: isAlong ? count : 1, across: isAlong ? 1 : count };
    (k.dialect.isGpu ? writeForGpu : writeInLoops)(k, reductionOf(k, parameters), x, y, lanes);
  },
});

/** Long lines are summed in blocks, so that the rounding error does not grow with their length. */
const blockLength = 4096;

function writeInLoops(k: Writer, reduction: Reduction, x: Buffer, y: Buffer, lanes: Lanes): void {
  const [n, inner] = [k.size("n"), lanes.along > 1 ? integer(1) : k.size("inner")];
  const axes = [
    ["within", "inner"],
    ["row", "rows"],
  ] as const;
  overPositions(k, { name: reduceSchema.op, lanes: lanes.across }, axes, ([row], along) =>
    along((within, across) => {
      const total = new Accumulator(k, reduction, across);
      k.loop("start", { to: n, by: blockLength }, (start) => {
        const block = new Accumulator(k, reduction, lanes.along * across);
        const end = k.let("end", start.plus(blockLength).min(n));
        inLanes(k, "position", start, end, lanes.along, (position, count) => {
          const index = row.times(n).plus(position).times(inner).plus(within);
          const value = load(k, x, index, count * across);
          (count < lanes.along ? total : block).add(reduction.of(value, ramp(position, 1, count)));
        });
        if (lanes.along > 1) total.addLanes(block);
        else total.add(block.state);
      });
      store(k, y, row.times(inner).plus(within), reduction.result(total.state, n));
    }),
  );
}
