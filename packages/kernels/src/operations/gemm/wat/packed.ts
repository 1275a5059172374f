/**
 * The kernel for products that arithmetic bounds. Blocks of A and B that fit the caches are packed
 * into panels, and each pair of panels gives one tile of C, summed in registers.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { canFuse, fusingChoices } from "../../../toolkit/wat/fusing.js";
import { elementBytesOf, type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get } from "../../../toolkit/wat/text.js";
import { multiplyAddCycles, spillFactor } from "./estimates.js";
import { formulas } from "./formulas.js";
import { finishColumn, gemmModule, scaleInto } from "./module.js";
import { packFunction, stepBytes } from "./packing.js";
import { dequantiseFunction } from "./quantised-packing.js";
import { registerTile } from "./register-tile.js";
import {
  type Fusing,
  matchesSignature,
  type Signature,
  type Specialised,
  specialise,
  stepsOf,
  weightsOf,
} from "./signature.js";
import type { Blocking } from "./tuned.js";

const { assign, call, integer, loop, when } = formulas;

/** The columns of B's block, in whole panels of any width. A is packed again for each block. */
const blockN = 1920;

export const generalBlocking: Blocking = { vectors: 2, columns: 4, blockM: 192, blockK: 256 };
/** For so few rows that half of the general tile would be padding. */
const flatBlocking: Blocking = { ...generalBlocking, vectors: 1, columns: 8 };

export const packed: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Specialised,
  Fusing & Blocking
>({
  name: "watPacked",
  language: "wat",
  tuned: ["fused", "vectors", "columns", "blockM", "blockK"],
  specialise,
  tunedSpace: (problem, device) => ({
    parameters: {
      fused: fusingChoices(device),
      vectors: [1, 2, 3, 4],
      columns: [2, 3, 4, 5, 6, 8],
      blockM: sizesCovering(problem.m, [48, 96, 192, 384]),
      blockK: sizesCovering(problem.k, [128, 256, 512]),
    },
    // Fewer accumulators leave the adders waiting, and more than this fit no processor's registers.
    constraints: ["8 <= vectors * columns <= 16"],
  }),
  guesses: (_, device) =>
    [generalBlocking, flatBlocking].map((blocking) => ({ fused: canFuse(device), ...blocking })),
  predicate: matchesSignature,
  emit,
  estimateMicros,
});

function emit(parameters: Signature & Blocking): KernelCode {
  const { vectors, columns, blockM, blockK } = parameters;
  const simd = simdOf(parameters, formulas);
  const rows = vectors * simd.lanes;
  // The workspace holds one tile of accumulators, then A's panels, then B's.
  const panelsA = vectors * columns * vectorBytes;
  const panelsB = panelsA + Math.ceil(blockM / rows) * blockK * stepBytes(rows, simd);
  const bytesB = `ceil(min(n, ${blockN}) / ${columns}) * min(k, ${blockK}) * ${stepBytes(columns, simd)}`;
  const weights = weightsOf(parameters);
  const functions = [
    weights ? dequantiseFunction(weights, simd, rows) : packFunction(parameters, simd, "A", rows),
    packFunction(parameters, simd, "B", columns),
    tileFunction(parameters, simd),
    blockFunction(parameters, simd),
    productFunction(parameters, simd, { panelsA, panelsB }),
  ];
  return gemmModule(parameters, simd, { functions, workspaceBytes: `${panelsB} + ${bytesB}` });
}

/** Updates the first `rows` × `columns` of the tile at `c` with the product of two panels. */
function tileFunction({ vectors, columns }: Blocking, simd: Simd): string {
  const { elementBytes, lanes } = simd;
  const rows = vectors * lanes;
  const { accumulators, locals, multiply } = registerTile(vectors, columns, simd, formulas);
  const writeWhole = scaleInto(simd, (combine) =>
    accumulators.map((column) => [
      column.map((sum, vector) => {
        const offset = vector * vectorBytes;
        return simd.store("c", combine(get(sum), simd.load("c", offset)), offset);
      }),
      assign("c", "c + ldc"),
    ]),
  );
  const spilt = `workspace + column * ${rows * elementBytes}`;
  const writePart = [
    accumulators.flat().map((sum, index) => simd.store("workspace", get(sum), index * vectorBytes)),
    loop(
      "column",
      { to: `min(columns, ${columns})` },
      call("update", spilt, "c + column * ldc", `min(rows, ${rows})`),
    ),
  ];
  const takes = ["panelA", "b", "steps", "c", "rows", "columns"];
  return func("tile", { takes, vectors: [...locals, "alpha", "keep"] }, [
    multiply,
    code`
      (if ${integer(`rows >= ${rows} and columns >= ${columns}`)}
        (then
          ${writeWhole})
        (else
          ${writePart}))`,
  ]);
}

/** Multiplies two packed blocks. One panel of B stays in the nearest cache while A's pass by. */
function blockFunction(parameters: Signature & Blocking, simd: Simd): string {
  const { vectors, columns } = parameters;
  const { elementBytes, lanes } = simd;
  const panelA = `a + row * steps * ${elementBytes}`;
  const tile = call(
    "tile",
    panelA,
    "b",
    "steps",
    `c + column * ldc + row * ${elementBytes}`,
    "rows - row",
    "columns - column",
  );
  return func("block", { takes: ["a", "b", "steps", "c", "rows", "columns"] }, [
    loop("column", { to: "columns", by: columns }, [
      loop("row", { to: "rows", by: vectors * lanes }, tile),
      assign("b", `b + steps * ${stepBytes(columns, simd)}`),
    ]),
  ]);
}

function productFunction(
  parameters: Signature & Blocking,
  simd: Simd,
  offsets: { panelsA: number; panelsB: number },
): string {
  const { blockM, blockK } = parameters;
  const { elementBytes, scalar } = simd;
  const [a, b] = [stepsOf(parameters, "A", elementBytes), stepsOf(parameters, "B", elementBytes)];
  const [panelsA, panelsB] = [`workspace + ${offsets.panelsA}`, `workspace + ${offsets.panelsB}`];
  const finish = finishColumn(parameters, "corner + done * ldc", "row", "rows");
  const blockOfA = parameters.blockSize
    ? ["a", "row", "depth"]
    : [`a + row * ${a.outer} + depth * ${a.depth}`];
  const overRows = loop("row", { to: "m", by: blockM }, [
    assign("rows", `min(${blockM}, m - row)`),
    assign("corner", `c + column * ldc + row * ${elementBytes}`),
    call("packA", ...blockOfA, panelsA, "rows", "steps"),
    call("block", panelsA, panelsB, "steps", "corner", "rows", "columns"),
    finish && when("depth + steps >= k", loop("done", { to: "columns" }, finish)),
  ]);
  // With k = 0 there is still one turn, which scales C.
  const overDepth = loop("depth", { to: "max(k, 1)", by: blockK }, [
    assign("steps", `min(${blockK}, k - depth)`),
    call("packB", `b + column * ${b.outer} + depth * ${b.depth}`, panelsB, "columns", "steps"),
    ";; Later blocks of k add to what the first one wrote.",
    `(global.set $keep (select (${scalar}.const 1) (global.get $beta) ${get("depth")}))`,
    overRows,
  ]);
  return func("product", { takes: ["a", "b", "c"] }, [
    loop("column", { to: "n", by: blockN }, [
      assign("columns", `min(${blockN}, n - column)`),
      overDepth,
    ]),
  ]);
}

function estimateMicros(
  parameters: Signature & Blocking,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
): number {
  const { vectors, columns, blockM, blockK } = parameters;
  const elementBytes = elementBytesOf(parameters);
  const { cyclesPerMicro, memoryBytesPerCycle, cacheBytesPerCycle } = machineOf(device);
  const accumulators = vectors * columns;
  const tiles = Math.ceil((m * elementBytes) / (vectors * vectorBytes)) * Math.ceil(n / columns);
  const step = Math.max(accumulators * multiplyAddCycles(parameters), (vectors + columns) / 2);
  const multiplying = tiles * k * step * spillFactor(accumulators + vectors + columns, device);
  const updating = tiles * Math.ceil(k / blockK) * (30 + 4 * accumulators);
  const packing = (2 * elementBytes * k * (m + n)) / memoryBytesPerCycle;
  // B's panels come from afar once for each block of A, which itself should stay near.
  const fetching = (elementBytes * k * n * Math.ceil(m / blockM)) / cacheBytesPerCycle;
  const crowding = blockM * blockK * elementBytes > 2 ** 18 ? 1.05 : 1;
  return (batch * (200 + multiplying * crowding + updating + packing + fetching)) / cyclesPerMicro;
}
