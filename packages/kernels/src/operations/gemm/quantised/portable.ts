/** Block-quantised weights without tensor cores: each thread unpacks one word of each of its rows. */
import { always, and, equal, multipleOf } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { lanesPerUnit, machineOf } from "../../../machine/machine.js";
import { times } from "../../../source-text.js";
import { constant, type Value } from "../../../toolkit/portable/value.js";
import { Writer } from "../../../toolkit/portable/writer.js";
import { resultWriter } from "../portable/result.js";
import {
  guessTeamwork,
  type Teamwork,
  teamSpace,
  teamThreads,
  writeTeamProduct,
} from "../portable/team-product.js";
import { packedReader, rowReader, type Specialised } from "./portable-readers.js";
import { isPacked, matchesSignature, type Signature, signatureOf } from "./signature.js";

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
    // WGSL's dense variants are faster on aligned 4-bit weights, and it has no use for packed ones.
    specialise: (problem, device) =>
      language === "wgsl" && (isPacked(problem) || (aligned && problem.typeA === "q4"))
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
    estimateMicros({ columns, team, weightLayout }, { m, n, k }, device) {
      const { units, cyclesPerMicro, launchMicros } = machineOf(device);
      const instructions =
        m *
        k *
        Math.ceil(n / columns) *
        (4 + columns) *
        (aligned && weightLayout === "rows" ? 1 : 2);
      const cycles = instructions / (0.5 * lanesPerUnit * units) + (40 * k) / team;
      return (language === "cuda" ? 2.2 : 1.6) * launchMicros + cycles / cyclesPerMicro;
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
  const { aligned, team, overlap } = parameters;
  const k = new Writer(language, { lanes: 4, threads: teamThreads, overlap });
  const reader = isPacked(parameters) ? packedReader : rowReader;
  const { words, read } = reader(k, parameters, aligned ? unpackByExponent : unpackByConversion);
  writeTeamProduct(
    k,
    parameters,
    (share) => {
      const { member, rows, columns } = share;
      const sums = times(rows.length * columns.length, (at) => k.variable(`sum${at}`, constant(0)));
      k.loop(
        "word",
        { from: member, to: k.size("words", `${words} if alpha else 0`), by: team },
        (word) => {
          const { inputs, row } = read(word, share);
          for (const index of rows.keys()) {
            const { weights, scale } = row(index);
            for (const [column, values] of inputs.entries()) {
              const products = weights.map((weight, at) => weight.times(values[at] as Value));
              const sum = sums[column * rows.length + index] as Value;
              k.assign(
                sum,
                sum.plus(products.reduce((total, product) => total.plus(product)).times(scale)),
              );
            }
          }
        },
      );
      return sums;
    },
    resultWriter(k, parameters),
  );
  return k.finish();
}
