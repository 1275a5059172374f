/** Block-quantised weights without tensor cores: each thread unpacks one word of each of its rows. */
import { always, and, equal, multipleOf } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem, type TensorType } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { lanesPerUnit, machineOf } from "../../../machine/machine.js";
import { times } from "../../../source-text.js";
import { load } from "../../../toolkit/portable/storage.js";
import { constant, ramp, select, type Value } from "../../../toolkit/portable/value.js";
import { Writer } from "../../../toolkit/portable/writer.js";
import { resultWriter } from "../portable/result.js";
import {
  guessTeamwork,
  type Teamwork,
  teamSpace,
  teamThreads,
  writeTeamProduct,
} from "../portable/team-product.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";

/** Whether B's columns are read four elements at a time. */
type Specialised = Signature & { readonly aligned: boolean };

/** The `universal` form is the last resort. It needs no alignment, and no exact rounding. */
export function unpacking(
  language: "cuda" | "wgsl",
  form: "aligned" | "universal",
): DefinedVariant<GemmProblem> {
  const aligned = form === "aligned";
  return defineVariant<GemmProblem, Signature, Teamwork>({
    name: `${language}-quantised${aligned ? "" : "-universal"}`,
    language,
    tuned: ["columns", "team"],
    // WGSL's dense variants are faster on aligned 4-bit weights.
    specialise: (problem, device) =>
      aligned && language === "wgsl" && problem.typeA === "q4"
        ? undefined
        : signatureOf(problem, device),
    tunedSpace: teamSpace,
    guesses: (problem, device) => [
      aligned
        ? guessTeamwork(problem, device, (problem.k * elementBytes(problem.typeA)) / 4)
        : { columns: 1, team: 32 },
    ],
    predicate: (signature) =>
      and(
        matchesSignature(signature),
        aligned ? and(equal("transB", "N"), multipleOf("k", 8), multipleOf("ldb", 4)) : always,
      ),
    emit: (parameters) => emit(language, { ...parameters, aligned }),
    estimateMicros({ columns, team }, { m, n, k }, device) {
      const { units, cyclesPerMicro, launchMicros } = machineOf(device);
      const instructions = m * k * Math.ceil(n / columns) * (4 + columns) * (aligned ? 1 : 2);
      const cycles = instructions / (0.5 * lanesPerUnit * units) + (40 * k) / team;
      return 1.6 * launchMicros + cycles / cyclesPerMicro;
    },
  });
}

/**
 * A word's numbers less their zero point. Each stays where it is in its half of the word, and gets
 * an exponent that makes it the last whole digit of a float, which is cheaper than converting it.
 */
function unpackByExponent(k: Writer, word: Value, bits: number, zero: Value): Value[] {
  return [word, k.let("upper", word.shiftedRight(16))].flatMap((half) =>
    times(16 / bits, (place) => {
      const digit = half.and((2 ** bits - 1) << (bits * place));
      const exponent = 23 - bits * place;
      const raised = digit.or((127 + exponent) << 23).bitsAs("f32");
      return k.let("weight", raised.minus(zero.plus(2 ** exponent)));
    }),
  );
}

/** The same numbers, however a compiler regroups the arithmetic on them. */
function unpackByConversion(k: Writer, word: Value, bits: number, zero: Value): Value[] {
  return times(32 / bits, (place) => {
    const digit = word.shiftedRight(bits * place).and(2 ** bits - 1);
    return k.let("weight", digit.to("f32").minus(zero));
  });
}

function emit(language: "cuda" | "wgsl", parameters: Specialised & Teamwork): KernelCode {
  const { typeA, blockSize, aligned, team, overlap } = parameters;
  const [type, bits] = [parameters.type as TensorType, 8 * elementBytes(typeA)];
  const perWord = 32 / bits;
  const unpack = aligned ? unpackByExponent : unpackByConversion;
  const k = new Writer(language, { lanes: 4, threads: teamThreads, overlap });
  const [a, scales, b] = [k.buffer("a", "i32"), k.buffer("scales", type), k.buffer("b", type)];
  const zeroPoints = k.buffer("zeroPoints", bits === 4 ? "u4" : "u8");
  k.derive({ blocks: `ceil(k / ${blockSize})` });
  const blocks = k.size("blocks");
  // Each row's zero points are padded to a whole byte.
  const zerosPerRow = (): Value =>
    bits === 4 ? k.size("zerosPerRow", "blocks + blocks % 2") : blocks;

  const readB = (column: Value, depth: Value): Value => {
    if (aligned) return load(k, b, column.times(k.size("ldb")).plus(depth), 4);
    const depths = k.let("depths", ramp(depth, 1, 4));
    const step = k.size("stepB", "1 if transB == 'N' else ldb");
    const start = column.times(k.size("columnStep", "ldb if transB == 'N' else 1"));
    const values = load(k, b, start.plus(depths.min(k.size("k").minus(1)).times(step)));
    return k.let("inside", select(depths.below(k.size("k")), values, 0));
  };

  writeTeamProduct(
    k,
    parameters,
    ({ member, rows, columns }) => {
      const sums = times(rows.length * columns.length, (at) => k.variable(`sum${at}`, constant(0)));
      const words = k.size("words", `ceil(k / ${perWord}) if alpha else 0`);
      k.loop("word", { from: member, to: words, by: team }, (word) => {
        const block = k.let("block", word.shiftedRight(Math.log2(blockSize / perWord)));
        const packed = rows.map((row) =>
          load(
            k,
            a,
            row
              .times(blocks)
              .times(blockSize / perWord)
              .plus(word),
          ),
        );
        const inputs = columns.map((column) =>
          times(perWord / 4, (quad) => readB(column, word.times(perWord).plus(4 * quad))).flatMap(
            (quad) => times(4, (lane) => quad.lane(lane)),
          ),
        );
        for (const [index, row] of rows.entries()) {
          const scale = load(k, scales, row.times(blocks).plus(block));
          const zero = parameters.zeroPoints
            ? k.let("zero", load(k, zeroPoints, row.times(zerosPerRow()).plus(block)).to("f32"))
            : constant(2 ** (bits - 1));
          const weights = unpack(k, packed[index] as Value, bits, zero);
          for (const [column, values] of inputs.entries()) {
            const products = weights.map((weight, at) => weight.times(values[at] as Value));
            const sum = sums[column * rows.length + index] as Value;
            k.assign(
              sum,
              sum.plus(products.reduce((total, product) => total.plus(product)).times(scale)),
            );
          }
        }
      });
      return sums;
    },
    resultWriter(k, parameters),
  );
  return k.finish();
}
