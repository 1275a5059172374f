import { always, and, equal, type Predicate } from "@kernelpick/predicates";
import { type CallSettings, operationIdentifier } from "../call.js";
import type { Field } from "../read/field.js";
import { type Dialect, nameOfCode, pairText, typeCoded } from "../rules/data-types.js";

/** The GEMMs that one logic file is for. */
export interface ProblemType {
  readonly operation: string;
  readonly typeA: string;
  /** The settings that set it apart from other files of the same types. */
  readonly settings: Partial<CallSettings> & Pick<CallSettings, "highPrecision">;
  /** Holds for its types and settings, whatever the operation. */
  readonly typesMatch: Predicate;
  /** What all its solutions demand. */
  readonly demands: Predicate;
  /** Whether memory runs along M in A, and along N in B. */
  readonly freeSizeIsContiguous: { readonly A: boolean; readonly B: boolean };
  /** As the fields of a problem's text. */
  readonly text: string;
}

export function readProblemType(field: Field, dialect: Dialect): ProblemType {
  const flag = (name: string, otherwise = false): boolean => field.get(name).flag(otherwise);
  const a = [field.get("TransposeA").flag(), flag("ComplexConjugateA")] as const;
  const b = [field.get("TransposeB").flag(), flag("ComplexConjugateB")] as const;
  const operation = operationIdentifier(a, b);

  const input = field.get("DataType");
  const [typeA] = typeCoded(field.get("DataTypeA").or(input), dialect);
  const [, typeB] = typeCoded(field.get("DataTypeB").or(input), dialect);
  const [typeC] = typeCoded(field.get("DestDataType").or(input), dialect);
  const mathOp = field.get("F32XdlMathOp");
  const isXFloat = !mathOp.isAbsent && nameOfCode(mathOp, dialect) === "XFloat32";
  const apart = {
    highPrecision: flag("HighPrecisionAccumulate"),
    mathOp: isXFloat ? "XFloat32" : "Float",
    stochasticRounding: flag("StochasticRounding"),
    ...(dialect === "TensileLite" && {
      computeInput: pairText(typeCoded(input, dialect)),
      grouped: flag("GroupedGemm"),
      sparse: flag("Sparse"),
      gradient: flag("Gradient"),
      swizzleA: flag("SwizzleTensorA"),
      swizzleB: flag("SwizzleTensorB"),
    }),
  };
  const stridedBatched = flag("StridedBatched", true);
  const typesMatch = and(
    ...Object.entries({ typeA, typeB, typeC, ...apart }).map(([name, value]) => equal(name, value)),
  );

  const letter = ([transposed, conjugated]: typeof a): string =>
    conjugated ? "C" : transposed ? "T" : "N";
  const types = `type=${typeB}${typeA === typeB ? "" : `,typeA=${typeA}`}${typeC === typeB ? "" : `,typeC=${typeC}`}`;
  return {
    operation,
    typeA,
    settings: { ...apart, stridedBatched, int8x4: typeA === "i8x4" },
    typesMatch,
    demands: and(
      equal("operation", operation),
      typesMatch,
      equal("stridedBatched", stridedBatched),
      flag("UseBeta", true) ? always : equal("beta", 0),
    ),
    freeSizeIsContiguous: { A: flag("TLUA", !a[0]), B: flag("TLUB", b[0]) },
    text: `${types.replaceAll("i8x4", "i8")},transA=${letter(a)},transB=${letter(b)}`,
  };
}
