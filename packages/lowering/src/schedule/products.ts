/* Products as column-major GEMMs, in which the right factor is A and the left one is B. */
import { isGated } from "@kernelpick/problem-key";
import { shortestDecimal } from "@kernelpick/shape-inference/stepwise";
import {
  ceilDivide,
  type Extent,
  entry,
  exactQuotient,
  isAtMost,
  multiply,
  product,
} from "../extents.js";
import type { Product, Value } from "../graph/value.js";
import { moveAxis, reshape } from "../graph/views.js";
import { productKind } from "../kinds.js";
import type { Operand, StepFields } from "../plan.js";
import { denseView, fromView, type Lazy } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";
import { whole } from "./steps.js";

type Sizes = readonly [batch: Extent, rows: Extent, columns: Extent];

interface Factor {
  readonly operand: Operand;
  readonly trans: "N" | "T";
  readonly leading: Extent;
  readonly stride: Extent;
}

/** Whether a stride steps past a whole line. A multiple of its length is 0 only in an empty tensor. */
const clears = (stride: Extent, length: Extent): boolean =>
  isAtMost(length, stride) ||
  (stride !== 0 && isAtMost(0, stride) && exactQuotient(stride, length) !== undefined);

/** How BLAS would describe matrices with these strides, if it can. */
function blasLayout(
  [, rows, columns]: Sizes,
  strides: readonly Extent[],
): Omit<Factor, "operand"> | undefined {
  const [stride, down, across] = strides as Sizes;
  if (!isAtMost(0, stride)) return undefined;
  if ((across === 1 || columns === 1) && (rows === 1 || clears(down, columns))) {
    return { trans: "N", leading: rows === 1 ? columns : down, stride };
  }
  if ((down === 1 || rows === 1) && (columns === 1 || clears(across, rows))) {
    return { trans: "T", leading: columns === 1 ? rows : across, stride };
  }
  return undefined;
}

function factor(value: Value, sizes: Sizes, scheduler: Scheduler, allowed = "NT"): Factor {
  const accepts = (strides: readonly Extent[]): boolean =>
    allowed.includes(blasLayout(sizes, strides)?.trans ?? "neither");
  const { strides, ...operand } = scheduler.view(reshape(value, sizes), accepts);
  const tight = { trans: "N", leading: sizes[2], stride: entry(strides, 0) } as const;
  return { operand, ...(blasLayout(sizes, strides) ?? tight) };
}

function gemm(
  value: Product,
  batch: Extent,
  right: { fields: StepFields; operands: Record<string, Operand> },
  scheduler: Scheduler,
): Lazy {
  const { a, bias } = value.inputs;
  const k = entry(a.shape, -1);
  const n = batch === 1 ? product(a.shape.slice(0, -1)) : entry(a.shape, -2);
  const left = factor(a, [batch, n, k], scheduler, value.kind === "matmul" ? "NT" : "N");
  const storage = scheduler.allocate(value, "dense");
  scheduler.add({
    op: "gemm",
    fields: {
      ...productKind(value),
      m: multiply(entry(value.shape, -1), isGated(value.activation?.name ?? "none") ? 2 : 1),
      n,
      k,
      ...right.fields,
      transB: left.trans,
      ldb: left.leading,
      ...(batch !== 1 && { batch, strideB: left.stride }),
    },
    operands: {
      ...right.operands,
      b: left.operand,
      c: whole(storage),
      ...scheduler.denseOperands({ bias }),
    },
    writes: ["c"],
    elements: product(value.shape),
  });
  return fromView(denseView(storage, value.shape), value.shape);
}

export function matmulLazy(value: Value<"matmul">, scheduler: Scheduler): Lazy {
  const { b } = value.inputs;
  const batch = product(b.shape.slice(0, -2));
  const { operand, trans, leading, stride } = factor(
    b,
    [batch, entry(b.shape, -2), entry(b.shape, -1)],
    scheduler,
  );
  const fields = {
    alpha: shortestDecimal(value.alpha),
    transA: trans,
    lda: leading,
    ...(batch !== 1 && { strideA: stride }),
  };
  return gemm(value, batch, { fields, operands: { a: operand } }, scheduler);
}

function quantisedGemm(
  value: Product,
  inputs: Readonly<Record<string, Value | undefined>>,
  scheduler: Scheduler,
): Lazy {
  return gemm(value, 1, { fields: {}, operands: scheduler.denseOperands(inputs) }, scheduler);
}

export function blockMatmulLazy(value: Value<"blockMatmul">, scheduler: Scheduler): Lazy {
  const { b, scales, zeroPoints } = value.inputs;
  if (!value.isPacked) return quantisedGemm(value, { a: b, scales, zeroPoints }, scheduler);
  return gemm(value, 1, { fields: {}, operands: packedOperands(value, scheduler) }, scheduler);
}

/** Packing fills the weights up to tiles of so many rows, and of this depth or a block's. */
const packedTile = { rows: 64, depth: 128 };

/** Adds the step that packs a product's weights, and gives what it makes of them. */
function packedOperands(
  value: Value<"blockMatmul">,
  scheduler: Scheduler,
): Record<string, Operand> {
  const { inputs, bits, blockSize, type } = value;
  const { b, scales, zeroPoints } = inputs;
  const m = entry(b.shape, 0);
  const k = multiply(entry(scales.shape, 1), blockSize);
  const roundedUp = (size: Extent, to: number): Extent => multiply(ceilDivide(size, to), to);
  const rows = roundedUp(m, packedTile.rows);
  const blocks = ceilDivide(roundedUp(k, packedTile.depth), blockSize);
  const entryBytes = ceilDivide(multiply(rows, bits), 8);
  const packed = (given: Value, ...shape: Extent[]): Operand =>
    whole(scheduler.allocate(given, `packed ${bits} ${blockSize}`, given.type, shape));
  const results = {
    packedA: packed(b, entryBytes, blocks, blockSize),
    packedScales: packed(scales, rows, blocks),
    ...(zeroPoints && { packedZeroPoints: packed(zeroPoints, entryBytes, blocks) }),
  };
  scheduler.add({
    op: "pack",
    fields: { m, k, type, typeA: `q${bits}`, blockSize, zeroPoints: zeroPoints !== undefined },
    operands: { ...scheduler.denseOperands({ a: b, scales, zeroPoints }), ...results },
    writes: Object.keys(results),
    elements: multiply(m, k),
  });
  const { packedA, packedScales, packedZeroPoints } = results;
  return {
    a: packedA,
    scales: packedScales,
    ...(packedZeroPoints && { zeroPoints: packedZeroPoints }),
  };
}

/** The kernels want both factors contiguous along the axis that is summed. */
export function integerMatmulLazy(value: Value<"integerMatmul">, scheduler: Scheduler): Lazy {
  const { b, zero, zeroPoints, scale, scales } = value.inputs;
  return quantisedGemm(
    value,
    { a: moveAxis(b, 0, 1), zeroPoints, zeroPointB: zero, scales, scaleB: scale },
    scheduler,
  );
}
