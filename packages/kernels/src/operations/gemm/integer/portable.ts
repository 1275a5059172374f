/** The GPUs' kernel for 8-bit integers, and every language's last resort. */

import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant, type Untuned } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { times } from "../../../source-text.js";
import { overPositions } from "../../../toolkit/portable/positions.js";
import { load } from "../../../toolkit/portable/storage.js";
import { apply, integer, type Value } from "../../../toolkit/portable/value.js";
import { Writer } from "../../../toolkit/portable/writer.js";
import { resultWriter } from "../portable/result.js";
import {
  type Element,
  guessTeamwork,
  type Teamwork,
  teamSpace,
  teamThreads,
  writeTeamProduct,
} from "../portable/team-product.js";
import { liesAlongK, matchesSignature, type Signature, signatureOf } from "./signature.js";

const vectorBytes = 16;
const alignedSizes = ["k", "lda", "ldb", "strideA", "strideB"];

/** Sums four products at a time with the devices' dot product of packed bytes. */
export function dotProducts(language: "cuda" | "wgsl"): DefinedVariant<GemmProblem> {
  return defineVariant<GemmProblem, Signature, Teamwork>({
    name: `${language}-int8`,
    language,
    tuned: ["columns", "team"],
    specialise: signatureOf,
    tunedSpace: teamSpace,
    guesses: (problem, device) => [guessTeamwork(problem, device, problem.k / vectorBytes)],
    predicate: (signature) =>
      and(matchesSignature(signature), liesAlongK(vectorBytes, alignedSizes)),
    emit: (parameters) => emitDotProducts(language, parameters),
    estimateMicros: ({ columns }, problem, device) => estimate(4 * columns + 8, problem, device),
  });
}

/** A thread for each element of C, for any layout and size. */
export function universal(language: Language): DefinedVariant<GemmProblem> {
  return defineVariant<GemmProblem, Signature, Untuned>({
    name: `${language}-int8-universal`,
    language,
    tuned: [],
    specialise: signatureOf,
    tunedSpace: () => ({ parameters: {} }),
    guesses: () => [{}],
    predicate: matchesSignature,
    emit: (signature) => emitUniversal(language, signature),
    estimateMicros: (_, problem, device) => estimate(4, problem, device),
  });
}

/** A rough time for a kernel that does so many products in a unit's cycle, times eight. */
function estimate(rate: number, problem: GemmProblem, device: DeviceInfo): number {
  const { m, n, k, batch } = problem;
  const machine = machineOf(device);
  const multiplying = (m * n * k * batch) / (8 * rate * machine.units * machine.cyclesPerMicro);
  return machine.launchMicros + 1 + multiplying + memoryMicros((m + n) * k * batch, machine);
}

/** What both kernels have besides their factors. */
function tablesOf(
  k: Writer,
  signature: Signature,
): {
  zeroOfA(row: Value): Value;
  zeroOfB(): Value;
  finish(element: Element, sum: Value): void;
} {
  const { type, typeA, typeC, zeroPoints } = signature;
  const write = resultWriter(k, signature);
  const [zerosA, zeroB] = [k.buffer("zeroPoints", typeA), k.buffer("zeroPointB", type)];
  const [scales, scaleB] = [k.buffer("scales", "f32"), k.buffer("scaleB", "f32")];
  const scaleOf = (row: Value): Value => load(k, scales, row).times(load(k, scaleB, integer(0)));
  return {
    zeroOfA: (row) => (zeroPoints ? load(k, zerosA, row) : integer(0)),
    zeroOfB: () => (zeroPoints ? load(k, zeroB, integer(0)) : integer(0)),
    finish: (element, sum) =>
      write(element, typeC === "f32" ? sum.to("f32").times(scaleOf(element.row)) : sum),
  };
}

function emitUniversal(language: Language, signature: Signature): KernelCode {
  const k = new Writer(language, { lanes: 1, threads: teamThreads, overlap: signature.overlap });
  const [a, b] = [k.buffer("a", signature.typeA), k.buffer("b", signature.type)];
  const { zeroOfA, zeroOfB, finish } = tablesOf(k, signature);
  const [rowStep, stepA] = [
    k.size("rowStep", "1 if transA == 'N' else lda"),
    k.size("stepA", "lda if transA == 'N' else 1"),
  ];
  const [columnStep, stepB] = [
    k.size("columnStep", "ldb if transB == 'N' else 1"),
    k.size("stepB", "1 if transB == 'N' else ldb"),
  ];
  const axes = [
    ["row", "m"],
    ["column", "n"],
    ["matrix", "batch"],
  ] as const;
  overPositions(k, { name: "multiply" }, axes, ([column, matrix], along) =>
    along((row) => {
      const startA = k.let("startA", matrix.times(k.size("strideA")).plus(row.times(rowStep)));
      const startB = k.let(
        "startB",
        matrix.times(k.size("strideB")).plus(column.times(columnStep)),
      );
      const [zeroA, zeroB, sum] = [zeroOfA(row), zeroOfB(), k.variable("sum", integer(0))];
      k.loop("depth", { to: k.size("k") }, (depth) => {
        const left = load(k, a, startA.plus(depth.times(stepA))).minus(zeroA);
        k.assign(
          sum,
          sum.plus(left.times(load(k, b, startB.plus(depth.times(stepB))).minus(zeroB))),
        );
      });
      finish({ matrix, row, column }, sum);
    }),
  );
  return k.finish();
}

/**
 * The dot product wants both sides of one kind, so B's sign bits are flipped where they differ, which
 * moves its zero point by 128. Then Σ (a − p)(b − q) = Σ ab − q Σ a − p Σ b + kpq.
 */
function emitDotProducts(language: Language, parameters: Signature & Teamwork): KernelCode {
  const { type, typeA, zeroPoints, overlap, team } = parameters;
  const k = new Writer(language, { lanes: 4, threads: teamThreads, overlap });
  const [a, b] = [k.buffer("a", "i32"), k.buffer("b", "i32")];
  const { zeroOfA, zeroOfB, finish } = tablesOf(k, parameters);
  const flip = type === typeA ? 0 : typeA === "i8" ? -128 : 128;
  const accumulate = (sum: Value, left: Value, right: Value): void => {
    const operator = typeA === "i8" ? "dotSignedBytes" : "dotBytes";
    const add = (total: Value, lane: number): Value =>
      apply(operator, left.lane(lane), right.lane(lane), total);
    k.assign(sum, [0, 1, 2, 3].reduce(add, sum));
  };
  const inWords = (size: string): Value => k.size(`${size}Words`, `${size} / 4`);
  const zeros = (name: string, count: number): Value[] =>
    times(count, (at) => k.variable(`${name}${at}`, integer(0)));

  writeTeamProduct(
    k,
    parameters,
    ({ matrix, member, rows, columns }) => {
      const sums = zeros("sum", rows.length * columns.length);
      const rowSums = zeros("rowSum", zeroPoints || flip ? rows.length : 0);
      const columnSums = zeros("columnSum", zeroPoints ? columns.length : 0);
      const startOf = (factor: "A" | "B", line: Value): Value =>
        k.let(
          `start${factor}`,
          matrix
            .times(inWords(`stride${factor}`))
            .plus(line.times(inWords(`ld${factor.toLowerCase()}`))),
        );
      const [startsA, startsB] = [
        rows.map((row) => startOf("A", row)),
        columns.map((column) => startOf("B", column)),
      ];
      k.loop("word", { from: member.times(4), to: inWords("k"), by: 4 * team }, (word) => {
        const left = startsA.map((start) => load(k, a, start.plus(word), 4));
        const right = startsB.map((start) => {
          const words = load(k, b, start.plus(word), 4);
          return flip ? k.let("flipped", words.xor(0x80808080 | 0)) : words;
        });
        const pairs = right.flatMap((column) => left.map((row) => [row, column] as const));
        for (const [at, pair] of pairs.entries()) accumulate(sums[at] as Value, ...pair);
        const ones = integer(0x01010101);
        for (const [at, sum] of rowSums.entries()) accumulate(sum, left[at] as Value, ones);
        for (const [at, sum] of columnSums.entries()) accumulate(sum, right[at] as Value, ones);
      });
      // The corrections are linear, so each member makes its own, and the first adds kpq.
      const q = k.let("zeroB", zeroOfB().plus(flip));
      const depth = k.size("k").times(member.equals(0).to("i32"));
      const centred = columnSums.map((sum) => k.let("centred", sum.minus(depth.times(q))));
      const p = rows.map(zeroOfA);
      return sums.map((sum, at) => {
        const [row, column] = [at % rows.length, Math.floor(at / rows.length)];
        const [rowSum, columnSum] = [rowSums[row], centred[column]];
        const lessB = rowSum ? sum.minus(q.times(rowSum)) : sum;
        return columnSum ? lessB.minus(columnSum.times(p[row] as Value)) : lessB;
      });
    },
    finish,
  );
  return k.finish();
}
