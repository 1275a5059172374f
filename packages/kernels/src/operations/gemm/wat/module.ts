/** What every variant shares: the entry point, its loop over the batch, and the writing of C. */
import { isGated } from "@kernelpick/problem-key";
import type { KernelCode, LaunchArgument, Size } from "../../../kernel.js";
import { code, type Piece, times } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/wat/activations.js";
import { type Access, type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { declare, func, get, set } from "../../../toolkit/wat/text.js";
import { ungated } from "../gate.js";
import { formulas, globalIntegers, weightIntegers } from "./formulas.js";
import type { Signature } from "./signature.js";

const { assign, call, loop } = formulas;

/**
 * `functions` must define `$product(a, b, c)`, which computes one matrix of the batch. It may use
 * `$update(sums, c, count)` and, through {@link finishColumn}, `$finish`.
 */
export function gemmModule(
  signature: Signature,
  simd: Simd,
  { functions, workspaceBytes }: { functions: readonly string[]; workspaceBytes: Size },
): KernelCode {
  const { scalar, elementBytes } = simd;
  const count = (value: Size): LaunchArgument => ({ scalar: "u32", value });
  const distances = ["lda", "ldb", "ldc", "strideA", "strideB", "strideC"];
  const integers: Record<string, LaunchArgument> = {
    ...Object.fromEntries(["a", "b", "c", "workspace"].map((buffer) => [buffer, { buffer }])),
    bias: signature.bias ? { buffer: "bias" } : count(0),
    // As in BLAS, the factors are not read when alpha is 0.
    ...{ m: count("m"), n: count("n"), k: count("k if alpha else 0"), batch: count("batch") },
    ...Object.fromEntries(distances.map((field) => [field, count(`${elementBytes} * ${field}`)])),
  };
  const { blockSize, zeroPoints } = signature;
  if (blockSize) {
    integers.scales = { buffer: "scales" };
    integers.zeroPoints = zeroPoints ? { buffer: "zeroPoints" } : count(0);
    integers.blocks = count(`ceil(k / ${blockSize}) if alpha else 0`);
  }
  const globals = [...globalIntegers, ...(blockSize ? weightIntegers : [])];
  const factors = ["alpha", "beta"];
  const product = (target: string): string =>
    call("product", "a + matrix * strideA", "b + matrix * strideB", target);
  const [c, gated] = ["c + matrix * strideC", isGated(signature.activation)];
  if (gated) {
    // A variant may add up its sums where C lies, so it is given a C with room for every row.
    Object.assign(integers, { pairs: { buffer: "pairs" }, resultLeading: integers.ldc });
    integers.ldc = count(`${elementBytes} * m`);
  }
  const multiply = gated
    ? [product("pairs"), call("gate", "pairs", c, "resultLeading")]
    : product(c);
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${globals.map((name) => `(global $${name} (mut i32) (i32.const 0))`)}
      ${[...factors, "keep"].map((name) => `(global $${name} (mut ${scalar}) (${scalar}.const 0))`)}

      ${updateFunction(simd)}

      ${activationFunction(ungated(signature.activation), simd)}

      ${needsFinishing(signature) && finishFunction(signature, simd)}

      ${gated && gateFunction(simd)}

      ${functions.join("\n\n")}

      (func (export "multiply")
        ${declare("param", Object.keys(integers), "i32")}
        ${declare("param", factors, scalar)}
        (local $matrix i32)
        ${[...globals, ...factors].map((name) => `(global.set $${name} ${get(name)})`)}
        (global.set $keep ${get("beta")})
        ${loop("matrix", { to: "batch" }, multiply)}))`;
  const launchArguments = [
    ...Object.values(integers),
    ...factors.map((value) => ({ scalar, value })),
  ];
  return {
    source,
    scratch: [
      { name: "workspace", bytes: workspaceBytes },
      ...(gated ? [{ name: "pairs", bytes: `${elementBytes} * m * n + ${2 * vectorBytes}` }] : []),
    ],
    launches: [{ entry: "multiply", arguments: launchArguments }],
  };
}

/**
 * Statements that set C to alpha · sums + keep · C, and do not read C when `$keep` is 0. It is beta
 * unless a variant changes it. `write` is given the formula for one vector. The function needs the
 * vectors `alpha` and `keep`.
 */
export function scaleInto(
  simd: Simd,
  write: (combine: (sums: string, before: string) => string) => Piece,
): string {
  const { apply, scalar } = simd;
  const scaled = (sums: string): string => apply("mul", get("alpha"), sums);
  return code`
    ${["alpha", "keep"].map((name) => set(name, apply("splat", `(global.get $${name})`)))}
    (if (${scalar}.eq (global.get $keep) (${scalar}.const 0))
      (then
        ${write(scaled)})
      (else
        ${write((sums, before) => simd.multiplyAdd(get("keep"), before, scaled(sums)))}))`;
}

function updateFunction(simd: Simd): string {
  const body = scaleInto(simd, (combine) =>
    simd.overElements("count", ({ load, store }) =>
      store("c + at", combine(load("sums + at"), load("c + at"))),
    ),
  );
  return func("update", { takes: ["sums", "c", "count"], vectors: ["alpha", "keep"] }, body);
}

function activatesEach({ activation }: Signature): boolean {
  return activation !== "none" && !isGated(activation);
}

function needsFinishing(signature: Signature): boolean {
  return signature.bias || activatesEach(signature);
}

/** Adds the bias to `count` rows of a column, from `row`, and activates them. `c` is at that row. */
export function finishColumn(
  signature: Signature,
  c: string,
  row: string,
  count: string,
): string | false {
  return needsFinishing(signature) && call("finish", c, row, count);
}

function finishFunction(signature: Signature, simd: Simd): string {
  const finish = ({ load, store }: Access): string => {
    const bias = load(`bias + row * ${simd.elementBytes} + at`);
    const value = signature.bias ? simd.apply("add", load("c + at"), bias) : load("c + at");
    return store("c + at", activatesEach(signature) ? `(call $activate ${value})` : value);
  };
  return func("finish", { takes: ["c", "row", "count"] }, simd.overElements("count", finish));
}

/** Writes C from the m × n sums at `pairs`. It may read up to two vectors past the last of them. */
function gateFunction(simd: Simd): string {
  const { elementBytes } = simd;
  const everyOther = (first: number): string => {
    const bytes = times(
      vectorBytes,
      (at) => at + elementBytes * (first + Math.floor(at / elementBytes)),
    );
    return `(i8x16.shuffle ${bytes.join(" ")} ${get("low")} ${get("high")})`;
  };
  const column = simd.overElements("m // 2", ({ store }) => [
    set("low", simd.load("pairs + 2 * at")),
    set("high", simd.load("pairs + 2 * at", vectorBytes)),
    store("c + at", simd.apply("mul", `(call $activate ${everyOther(0)})`, everyOther(1))),
  ]);
  return func(
    "gate",
    { takes: ["pairs", "c", "leading"], vectors: ["low", "high"] },
    loop("column", { to: "n" }, [
      column,
      assign("pairs", "pairs + ldc"),
      assign("c", "c + leading"),
    ]),
  );
}
