import { type Expression, operandsOf, parseExpression } from "@kernelpick/predicates";
import { fft, gemm, type Problem, topk } from "@kernelpick/problem-key";
import { childrenOf, type Library } from "../library.js";
import type { Selector } from "../selector.js";
import type { Dialect, Field, ValueType } from "./dialect.js";
import { binary, literal, lowerFeature, lowerPredicate } from "./lower.js";
import { atom, type Code, Printer, typeOf } from "./printer.js";

/** A built-in operation's fields, and the defaults that `@kernelpick/problem-key` gives them. */
interface BuiltIn {
  /** Holds each field's type, and its default where that is a constant. */
  readonly sample: Problem;
  readonly required: readonly string[];
  /** What a caller must settle before the other defaults can be worked out. */
  readonly basic: readonly string[];
  readonly derived: Readonly<Record<string, string>>;
  /** Values that C's enumeration must have, whether or not the selector speaks of them. */
  readonly words: readonly string[];
}

const elementTypes = "f16 bf16 tf32 f32 f64 c32 c64 f8 bf8 i8 u8 i32 i64 q4 q8".split(" ");

function builtIn(op: string | undefined): BuiltIn | undefined {
  switch (op) {
    case "gemm":
      return {
        sample: gemm({ m: 1, n: 1, k: 1 }),
        required: ["m", "n", "k"],
        basic: ["batch", "type", "transA", "transB"],
        derived: {
          typeA: "type",
          typeC: "type",
          lda: 'max(1, m if transA == "N" else k)',
          ldb: 'max(1, k if transB == "N" else n)',
          ldc: "max(1, m)",
          strideA: 'lda * (k if transA == "N" else m)',
          strideB: 'ldb * (n if transB == "N" else k)',
          strideC: "ldc * n",
        },
        words: [...elementTypes, "N", "T", "C", "none", "relu", "gelu"],
      };
    case "fft":
      return {
        sample: fft({ n: 1 }),
        required: ["n"],
        basic: ["batch", "kind"],
        derived: { direction: '"inverse" if kind == "c2r" else "forward"' },
        words: [...elementTypes, "c2c", "r2c", "c2r"],
      };
    case "topk":
      return {
        sample: topk({ n: 1, k: 1 }),
        required: ["n", "k"],
        basic: ["rows"],
        derived: {},
        words: elementTypes,
      };
    default:
      return undefined;
  }
}

function builtInFields(
  { sample, required, basic, derived, words }: BuiltIn,
  dialect: Dialect,
): Field[] {
  for (const word of words) dialect.literal(word);
  const typeFor = (name: string): ValueType =>
    name === "alpha" || name === "beta" ? "real" : typeOf(sample[name] ?? 0);
  const variable = (name: string): Code => atom(name, typeFor(name));
  const printer = new Printer(dialect, { field: variable, fact: (path) => variable(path.join()) });
  return Object.entries(sample)
    .filter(([name]) => name !== "op")
    .map(([name, value]) => {
      const formula = derived[name];
      const fallback = printer.print(formula ? parseExpression(formula) : literal(value)).text;
      const isBasic = required.includes(name) || basic.includes(name);
      return { name, type: typeFor(name), isBasic, ...(!required.includes(name) && { fallback }) };
    });
}

/** Every comparison that a library makes, as an expression. */
function comparisonsIn(library: Library): Expression[] {
  const own: Expression[] = [];
  if (library.kind === "rows") {
    for (const { predicate } of library.rows) own.push(lowerPredicate(predicate, () => true));
  } else if (library.kind === "map") {
    for (const { value } of library.entries)
      own.push(binary(lowerFeature(library.feature), "==", literal(value)));
  } else if ("features" in library) {
    const key = library.kind === "table" ? library.rows[0]?.key : undefined;
    library.features.forEach((feature, at) => {
      own.push(binary(lowerFeature(feature), "==", literal(key?.[at] ?? 0)));
    });
  }
  return [...own, ...childrenOf(library).flatMap(([, child]) => comparisonsIn(child))];
}

/** A field is a word or a flag if it is compared with one, and otherwise a real. */
function inferFields(expressions: readonly Expression[]): Field[] {
  const types = new Map<string, ValueType>();
  function visit(expression: Expression): void {
    const operands = operandsOf(expression);
    const isEquality =
      expression.kind === "oneOf" ||
      (expression.kind === "binary" && /^[=!]=$/.test(expression.operator));
    const known = operands.map((one) =>
      one.kind === "literal" ? typeOf(one.value) : "path" in one && types.get(one.path.join(".")),
    );
    const shared = isEquality && known.find((type) => type === "word" || type === "boolean");
    for (const operand of operands) {
      if (shared && operand.kind === "name" && operand.path[0] !== "device")
        types.set(operand.path.join("."), shared);
      visit(operand);
    }
    if (expression.kind === "name" && expression.path[0] !== "device") {
      const name = expression.path.join(".");
      types.set(name, types.get(name) ?? "real");
    }
  }
  // The second pass reaches fields that are compared only with other fields.
  for (const expression of [...expressions, ...expressions]) visit(expression);
  return [...types].map(([name, type]) => ({ name, type }));
}

/** The fields of the problems that a library serves; `op` is known below a map on it. */
export function fieldsOf(
  selector: Selector,
  op: string | undefined,
  library: Library,
  kernels: readonly number[],
  dialect: Dialect,
): { fields: Field[]; hasDefaults: boolean } {
  const known = builtIn(op);
  if (known) return { fields: builtInFields(known, dialect), hasDefaults: true };
  const predicates = kernels.flatMap((at) => selector.kernels[at]?.predicate ?? []);
  const inferred = inferFields([
    ...comparisonsIn(library),
    ...predicates.map((one) => lowerPredicate(one, () => true)),
  ]);
  return {
    fields: inferred.filter(({ name }) => name !== "op" || op === undefined),
    hasDefaults: false,
  };
}
