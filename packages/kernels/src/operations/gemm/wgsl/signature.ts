import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
  and,
  equal,
  includes,
  inRange,
  multipleOf,
  type Predicate,
  satisfies,
} from "@kernelpick/predicates";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { storageBytes, storageOf } from "../../../storage.js";
import { type Encoding, type Storage, windowBytes } from "../../../toolkit/wgsl/arrays.js";
import { rowsOfCFormula } from "../gate.js";
import { gemmOperands } from "../operands.js";

export type Matrix = "A" | "B" | "C";
export const matrices = ["A", "B", "C"] as const;

const problemFields = ["type", "typeC", "transA", "transB", "bias", "activation"] as const;

/**
 * The parameters that every variant takes from the problem and the device, and never tunes. The
 * rare ones are absent unless needed, which keeps them out of most kernels' names.
 */
export type Signature = Pick<GemmProblem, (typeof problemFields)[number]> & {
  /** The matrices that are moved four elements at a time, such as `AC`, or `none`. */
  readonly aligned: string;
  /** Present when A holds 4-bit weights. */
  readonly blockSize?: number;
  readonly zeroPoints?: boolean;
  /** Whether f16 is WGSL's own type. Otherwise it is unpacked from words, which any device can do. */
  readonly shaderF16?: boolean;
  /** How many bindings a matrix is spread over, when it may be too large for one. */
  readonly windowsA?: number;
  readonly windowsB?: number;
  readonly windowsC?: number;
  /** The matrices start `offsetA`, `offsetB` and `offsetC` elements into their bindings. */
  readonly offsets?: boolean;
};

export function windowsOf(signature: Signature, matrix: Matrix): number {
  return signature[`windows${matrix}`] ?? 1;
}

/** The term, if any, that moves an index in a matrix to its place in the binding. */
export function offsetTerm({ offsets }: Signature, matrix: Matrix, owner: string = ""): string {
  return offsets ? `${owner}offset${matrix} + ` : "";
}

/** The storage bindings that the problem's own buffers take. */
export function bindingCount(signature: Signature): number {
  const { bias, blockSize, zeroPoints } = signature;
  const tables = [bias, blockSize, zeroPoints].filter(Boolean).length;
  return matrices.reduce((count, matrix) => count + windowsOf(signature, matrix), tables);
}

/** The fields that hold a matrix's extents as it is stored, the contiguous one first. */
function storedAxes(
  { transA, transB }: Pick<Signature, "transA" | "transB">,
  matrix: Matrix,
): readonly ["m" | "n" | "k", "m" | "n" | "k"] {
  if (matrix === "A") return transA === "N" ? ["m", "k"] : ["k", "m"];
  if (matrix === "B") return transB === "N" ? ["k", "n"] : ["n", "k"];
  return ["m", "n"];
}

const leadingField = { A: "lda", B: "ldb", C: "ldc" } as const;

/** An expression for the bytes from the start of a matrix's binding to its last element. */
export function bytesOf(signature: Signature, matrix: Matrix): string {
  const { blockSize, type, typeC } = signature;
  if (matrix === "A" && blockSize) return `m * ceil(k / ${blockSize}) * ${blockSize / 2}`;
  const [contiguous, columns] = storedAxes(signature, matrix);
  const rows = matrix === "C" ? rowsOfCFormula(signature) : contiguous;
  const last = `(batch - 1) * stride${matrix} + (${columns} - 1) * ${leadingField[matrix]} + ${rows}`;
  const bytes = storageBytes[storageOf(matrix === "C" ? typeC : type)];
  return `(${bytes} * (${offsetTerm(signature, matrix)}${last}) if ${rows} * ${columns} * batch else 0)`;
}

/** How a matrix is stored and bound. */
export function storageFor(signature: Signature, matrix: Matrix): Encoding & Storage {
  return {
    buffer: matrix.toLowerCase(),
    type: matrix === "C" ? signature.typeC : signature.type,
    shaderF16: signature.shaderF16,
    writable: matrix === "C",
    bytes: bytesOf(signature, matrix),
    windows: windowsOf(signature, matrix),
  };
}

/** The fields that must be multiples of 4 for no vector to straddle a column's end. */
function alignedFields(
  layout: Pick<Signature, "transA" | "transB">,
  matrix: Matrix,
): readonly ["m" | "n" | "k", "lda" | "ldb" | "ldc", `stride${Matrix}`] {
  return [storedAxes(layout, matrix)[0], leadingField[matrix], `stride${matrix}`];
}

/** The fastest signature that serves the problem. */
export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature {
  const isAligned = (matrix: Matrix): boolean =>
    (matrix !== "A" || problem.typeA !== "q4") &&
    (matrix !== "C" || !isGated(problem.activation)) &&
    alignedFields(problem, matrix).every((field) => problem[field] % 4 === 0);
  return Object.assign(
    compiledFields(problem, matrices.filter(isAligned).join("") || "none"),
    problem.type === "f16" && device.features.includes("shader-f16") ? { shaderF16: true } : {},
    windowsFor(problem, device, 1),
  );
}

/**
 * A signature that needs no alignment and no feature. Under default limits a buffer is at most two
 * windows long, so it then serves every size.
 */
export function widestSignatureOf(problem: GemmProblem, device: DeviceInfo): Signature {
  const spreadOver = (least: number): Signature =>
    Object.assign(compiledFields(problem, "none"), windowsFor(problem, device, least));
  const widest = spreadOver(2);
  return bindingCount(widest) <= device.limits.bindings ? widest : spreadOver(1);
}

function compiledFields(problem: GemmProblem, aligned: string): Signature {
  const { type, typeA, typeC, transA, transB, bias, activation, blockSize, zeroPoints } = problem;
  const fields = { type, typeC, transA, transB, bias, activation, aligned };
  return typeA === "q4" ? Object.assign(fields, { blockSize, zeroPoints }) : fields;
}

type WindowField = `windows${Matrix}`;

function windowsFor(
  problem: GemmProblem,
  device: DeviceInfo,
  least: number,
): Partial<Record<WindowField, number>> {
  const capacity = Math.floor(device.limits.bindingBytes / 256) * 256;
  const windows: Partial<Record<WindowField, number>> = {};
  for (const { name, type, length } of gemmOperands(problem)) {
    const matrix = matrices.find((each) => each === name.toUpperCase());
    const count = Math.max(least, Math.ceil((length * storageBytes[type]) / capacity));
    if (matrix && count > 1) windows[`windows${matrix}`] = count;
  }
  return windows;
}

export function matchesSignature(signature: Signature): Predicate {
  const aligned = matrices.filter((matrix) => signature.aligned.includes(matrix));
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    matchesWeights(signature),
    ...aligned
      .flatMap((matrix) => alignedFields(signature, matrix))
      .map((field) => multipleOf(field, 4)),
    ...(signature.offsets ? aligned : []).map((matrix) => multipleOf(`offset${matrix}`, 4)),
    ...matrices.map((matrix) => fitsWindows(signature, matrix)),
    signature.bias ? satisfies("4 * m <= device.limits.bindingBytes") : always,
    signature.shaderF16 ? includes("device.features", "shader-f16") : always,
    inRange("device.limits.bindings", { min: bindingCount(signature) }),
  );
}

function matchesWeights({ type, blockSize, zeroPoints = false }: Signature): Predicate {
  if (!blockSize) return equal("typeA", type);
  return and(
    equal("typeA", "q4"),
    satisfies('weightLayout != "packed"'),
    equal("blockSize", blockSize),
    equal("zeroPoints", zeroPoints),
    inRange("batch", { max: 2 }),
    satisfies(`4 * m * ceil(k / ${blockSize}) <= device.limits.bindingBytes`),
  );
}

function fitsWindows(signature: Signature, matrix: Matrix): Predicate {
  // Indices are 32 bits wide, and the narrowest element has 2 bytes.
  const capacity = `min(${windowsOf(signature, matrix)} * ${windowBytes}, ${2 ** 33})`;
  return satisfies(`${bytesOf(signature, matrix)} <= ${capacity}`);
}
