import { equal } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant, type Untuned } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { countLines, topkWork, type ValueType, valueTypeOf } from "../operands.js";
import { formulas } from "./formulas.js";
import { heap, type Keeper, quickselect } from "./keepers.js";
import { addressOf, type Format, formatOf } from "./keys.js";
import { scanning } from "./scan.js";

const { integer, loop } = formulas;

type Parameters = { readonly type: ValueType };

/** The arguments that become globals, and those globals' values. */
const globalArguments = { n: "n", k: "k", flip: "0 if largest else -1" };

function entryPoint({ bytes, load, store }: Format): string {
  const parameters = ["input", "values", "indices", "kept", "rows", "inner"];
  const globals = Object.keys(globalArguments);
  const eachRank = code`
    (local.set $index (i32.xor (i32.load ${integer("kept + 8 * rank")}) (i32.const -1)))
    (local.set $at ${integer("(row * k + rank) * inner + column")})
    (i32.store ${integer("indices + 4 * at")} (local.get $index))
    (i32.${store} ${integer(`values + ${bytes} * at`)} (i32.${load} ${addressOf("(local.get $index)")}))`;
  const eachLine = code`
    (global.set $line ${integer(`input + ${bytes} * (row * n * inner + column)`)})
    (call $startLine)
    (call $scanLine)
    (call $finishLine)
    ${loop("rank", { to: "k" }, eachRank)}`;
  return code`
    (func (export "topk")
      ${[...parameters, ...globals].map((name) => `(param $${name} i32)`).join(" ")}
      (local $row i32) (local $column i32) (local $rank i32) (local $index i32) (local $at i32)
      ${["kept", ...globals].map((name) => `(global.set $${name} (local.get $${name}))`)}
      (global.set $stride ${integer(`${bytes} * inner`)})
      ${loop("row", { to: "rows" }, loop("column", { to: "inner" }, eachLine))})`;
}

function emit({ type }: Parameters, keeper: Keeper): KernelCode {
  const format = formatOf(type);
  const globals = [...Object.keys(globalArguments), "kept", "line", "stride"];
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${globals.map((name) => `(global $${name} (mut i32) (i32.const 0))`)}
      ${scanning(format)}

      ${keeper.source}

      ${entryPoint(format)})`;
  const scalars = ["rows", "inner", ...Object.values(globalArguments)];
  return {
    source: `${source}\n`,
    scratch: [{ name: "kept", bytes: `max(8, 8 * ${keeper.capacity})` }],
    launches: [
      {
        entry: "topk",
        when: "k > 0",
        arguments: [
          ...["input", "values", "indices", "kept"].map((buffer) => ({ buffer })),
          ...scalars.map((value) => ({ scalar: "i32" as const, value })),
        ],
      },
    ],
  };
}

const cyclesPerByte = 0.24;
const cyclesPerStridedValue = 6;

function filtering(keeper: Keeper): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Parameters, Untuned>({
    name: `wat-${keeper.name}`,
    language: "wat",
    tuned: [],
    specialise: (problem) => ({ type: valueTypeOf(problem) }),
    tunedSpace: () => ({ parameters: {} }),
    guesses: () => [{}],
    predicate: ({ type }) => equal("type", type),
    emit: (parameters) => emit(parameters, keeper),
    estimateMicros(_, problem, device) {
      const { n, k, inner } = problem;
      const lines = countLines(problem);
      const scan =
        inner > 1 ? lines * n * cyclesPerStridedValue : topkWork(problem).bytes * cyclesPerByte;
      // In random order, the i-th value is among the best k so far with probability k / i.
      const passing = k * (1 + Math.log1p(n / (k + 1)));
      return (scan + lines * passing * keeper.cost(k)) / machineOf(device).cyclesPerMicro;
    },
  });
}

/** Either applies at every size. The last is the last resort. */
export const watAlgorithms: readonly DefinedVariant<TopkProblem>[] = [
  filtering(heap),
  filtering(quickselect),
];
