/**
 * Two elements of x can meet in y only if they differ along axes on which y does not advance. With
 * a reduction, one thread walks those axes in order, so no atomics are needed and every run gives
 * the same bits.
 */
import { type ScatterProblem, scatterSchema } from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import { times } from "../../source-text.js";
import {
  type Layouts,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { type Axis, inLoops, overPositions } from "../../toolkit/portable/positions.js";
import { hasLanes, load, store } from "../../toolkit/portable/storage.js";
import { select, type Value } from "../../toolkit/portable/value.js";
import {
  isDense,
  numberedAxes,
  refuseView,
  viewLength,
  viewPosition,
} from "../../toolkit/portable/views.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { functions } from "../elementwise/functions.js";

type Signature = Pick<ScatterProblem, "type" | "indexType" | "rank" | "reduction">;

export const scatterKernels: PortableKernels<ScatterProblem> = portableKernels<
  ScatterProblem,
  Signature
>({
  schema: scatterSchema,
  signature: ({ type, indexType, rank, reduction }) => ({ type, indexType, rank, reduction }),
  tensors: ({ type, indexType, rank }) => [
    { name: "x", type, length: viewLength("x", rank, false), access: "read" },
    { name: "index", type: indexType, length: viewLength("index", rank, false), access: "read" },
    { name: "y", type, length: viewLength("y", rank, true), access: "read-write" },
  ],
  layouts,
  write,
  refusal: (problem) =>
    ["x", "index", "y"].map((view) => refuseView(problem, view, view === "y")).find(Boolean),
});

function layouts({ type, rank, reduction }: Signature, lanes: number, isGpu: boolean): Layouts {
  const axes = times(reduction === "none" ? 0 : rank, (axis) => [
    `axis${axis}`,
    { parallel: `y${axis} != 0`, serial: `y${axis} == 0` },
  ]);
  const rows = ["x", "y"].map((view) =>
    isDense(view, { rank, isIndexed: view === "y" }, lanes, isGpu),
  );
  const dense = hasLanes(isGpu, type) ? `index0 == 0 and ${rows.join(" and ")}` : "false";
  return { ...Object.fromEntries(axes), ...(lanes > 1 && { rows: { dense } }) };
}

function write(k: Writer, parameters: Signature & Configuration): void {
  const { type, indexType, rank, reduction } = parameters;
  const [x, indices, y] = [k.buffer("x", type), k.buffer("index", indexType), k.buffer("y", type)];
  const axes = numberedAxes(rank);
  const serial = axes.filter((_, axis) => parameters[`axis${axis}`] === "serial");
  const [row = ["only", "one"] as Axis, ...outer] = axes.filter((axis) => !serial.includes(axis));
  k.derive({ one: 1 });

  overPositions(k, { name: scatterSchema.op }, [row, ...outer], (parallel, along) =>
    along((first, lanes) =>
      inLoops(k, serial, (inOrder) => {
        const [named, values] = [
          [row, ...outer, ...serial],
          [first, ...parallel, ...inOrder],
        ];
        const coordinates = axes.map((axis) => values[named.indexOf(axis)] as Value);
        const positionIn = (view: string): Value => viewPosition(k, view, coordinates, 0);
        const given = load(k, indices, positionIn("index"));
        const count = k.size("yCount").to(given.type);
        const index = k.let("forward", select(given.below(0), given.plus(count), given));
        k.when(index.within(count), () => {
          const place = k.let(
            "place",
            positionIn("y").plus(index.to("i32").times(k.size("yStep"))),
          );
          const update = load(k, x, positionIn("x"), lanes);
          const held = reduction !== "none" && load(k, y, place, lanes);
          store(k, y, place, held ? functions[reduction](k, held, update, update) : update);
        });
      }),
    ),
  );
}
