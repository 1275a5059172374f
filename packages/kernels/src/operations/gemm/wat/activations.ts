import { code, times } from "../../../source-text.js";
import { normalTail } from "../gelu.js";
import type { Signature } from "./signature.js";
import type { Simd } from "./simd.js";
import { declare, get, set } from "./text.js";

/** The function `$activate` of one vector, or nothing where there is no activation. */
export function activationFunction({ activation }: Signature, simd: Simd): string | undefined {
  if (activation === "none") return undefined;
  const { apply, constant, zero } = simd;
  const rectified = apply("pmax", get("x"), zero);
  if (activation === "relu")
    return `(func $activate (param $x v128) (result v128)\n  ${rectified})`;
  const { locals, statements, tail } = simd.scalar === "f32" ? fittedTail(simd) : seriesTail(simd);
  return code`
    (func $activate (param $x v128) (result v128)
      ${declare("local", ["t", ...locals], "v128")}
      ${set("t", apply("pmin", apply("abs", get("x")), constant(normalTail.reach)))}
      ${statements}
      ${apply("sub", rectified, apply("mul", get("t"), tail))})`;
}

/** How to compute the normal distribution's tail beyond `$t`. */
interface Tail {
  readonly locals: readonly string[];
  readonly statements: readonly string[];
  readonly tail: string;
}

function fittedTail({ apply, constant, multiplyAdd }: Simd): Tail {
  const [leading, ...lower] = normalTail.coefficients;
  const power = get("power");
  return {
    locals: ["power"],
    statements: [
      set("power", constant(leading)),
      ...lower.map((coefficient) =>
        set("power", multiplyAdd(power, get("t"), constant(coefficient))),
      ),
      ...times(4, () => set("power", apply("mul", power, power))),
    ],
    tail: apply("div", constant(0.5), power),
  };
}

/**
 * To full precision: the area from 0 to t is Σ t²ⁿ⁺¹/(2n+1)!! over √(2π) Σ t²ⁿ/(2n)!!, the second
 * sum being exp(t²/2). All terms are positive, so nothing cancels.
 */
function seriesTail({ apply, constant }: Simd): Tail {
  const addTerm = (series: string): string[] => [
    set(series, apply("add", get(series), get(`${series}Term`))),
    set("index", apply("add", get("index"), constant(1))),
    set(
      `${series}Term`,
      apply("mul", get(`${series}Term`), apply("div", get("square"), get("index"))),
    ),
  ];
  const stillGrows = apply("gt", get("evenTerm"), apply("mul", get("even"), constant(2 ** -58)));
  const area = apply(
    "div",
    get("odd"),
    apply("mul", get("even"), constant(Math.sqrt(2 * Math.PI))),
  );
  return {
    locals: ["square", "index", "even", "evenTerm", "odd", "oddTerm"],
    statements: [
      set("square", apply("mul", get("t"), get("t"))),
      set("index", constant(1)),
      set("evenTerm", constant(1)),
      set("oddTerm", get("t")),
      code`
        (loop $terms
          ${addTerm("even")}
          ${addTerm("odd")}
          (br_if $terms (v128.any_true ${stillGrows})))`,
    ],
    tail: apply("sub", constant(0.5), area),
  };
}
