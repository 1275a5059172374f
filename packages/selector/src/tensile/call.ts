import { elementBytes, type GemmProblem, type Problem } from "@kernelpick/problem-key";
import { SelectorError } from "../selector.js";
import { type Dialect, pairText } from "./rules/data-types.js";

/** What a caller tells AMD's libraries beside the problem. Flags are off unless said otherwise. */
export interface CallSettings {
  /** `DeviceEfficiency` (the default), `CUEfficiency`, `Auto`, `ExperimentalDTree` or `ExperimentalGrid`. */
  readonly metric: string;
  /** Whether sums are wider than the inputs; by default, for inputs of under 32 bits. */
  readonly highPrecision: boolean;
  /** On by default; off for a batch of pointers. */
  readonly stridedBatched: boolean;
  /** On by default: the result replaces C. */
  readonly cEqualsD: boolean;
  /** Forbids atomic sums. */
  readonly deterministic: boolean;
  /** Asks for the alternative half-precision kernels. */
  readonly fp16AltImpl: boolean;
  /** Asks for those that also round. */
  readonly fp16AltImplRound: boolean;
  /** Asks for stochastic rounding. */
  readonly stochasticRounding: boolean;
  /** Allows persistent kernels. */
  readonly persistentKernel: boolean;
  /** Packs `i8` inputs in fours. */
  readonly int8x4: boolean;
  /** The call is a group of GEMMs. */
  readonly grouped: boolean;
  /** An operand is sparse. */
  readonly sparse: boolean;
  /** The epilogue is a gradient. */
  readonly gradient: boolean;
  /** A is stored in hipBLASLt's swizzled order. */
  readonly swizzleA?: boolean;
  /** So is B. */
  readonly swizzleB?: boolean;
  /** `Float`, or `XFloat32`, which a problem of type `tf32` always asks for. */
  readonly mathOp: string;
  /** The type that inputs are multiplied in, such as `f16` or `f8_bf8`; by default the wider one. */
  readonly computeInput: string;
  /** `Any` (the default), `Assembly` or `Source`. */
  readonly kernelLanguage: string;
  /** `Any` (the default), `MFMA` or `VALU`. */
  readonly arithmeticUnit: string;
  /** The scratch memory on offer; by default there is no limit. */
  readonly workspaceBytes: number;
}

/** Those of a problem in single precision. */
const ordinary: CallSettings = {
  metric: "DeviceEfficiency",
  highPrecision: false,
  stridedBatched: true,
  cEqualsD: true,
  deterministic: false,
  fp16AltImpl: false,
  fp16AltImplRound: false,
  stochasticRounding: false,
  persistentKernel: false,
  int8x4: false,
  grouped: false,
  sparse: false,
  gradient: false,
  swizzleA: false,
  swizzleB: false,
  mathOp: "Float",
  computeInput: "f32",
  kernelLanguage: "Any",
  arithmeticUnit: "Any",
  workspaceBytes: Number.MAX_SAFE_INTEGER,
};

/** Each metric under its names. */
export const metrics: Readonly<Record<string, string>> = {
  DeviceEfficiency: "DeviceEfficiency",
  CUEfficiency: "CUEfficiency",
  Auto: "Auto",
  ExperimentalDTree: "ExperimentalDTree",
  ExperimentalGrid: "ExperimentalGrid",
  Experimental: "ExperimentalGrid",
};

const wordsOf: Readonly<Record<string, readonly string[]>> = {
  metric: Object.keys(metrics),
  mathOp: ["Float", "XFloat32"],
  kernelLanguage: ["Any", "Assembly", "Source"],
  arithmeticUnit: ["Any", "MFMA", "VALU"],
};

/** The one of some names that a user typed, in any case. */
export function pickName(what: string, typed: string, names: readonly string[]): string {
  const name = names.find((known) => known.toLowerCase() === typed.toLowerCase());
  if (name !== undefined) return name;
  throw new SelectorError(`unknown ${what} "${typed}"; there are ${names.join(", ")}`);
}

function parseSetting(name: string, typed: string): string | number | boolean {
  const kind = typeof Reflect.get(ordinary, name);
  if (kind === "boolean") return pickName(`value of ${name}`, typed, ["true", "false"]) === "true";
  if (kind === "string") return wordsOf[name] ? pickName(name, typed, wordsOf[name]) : typed;
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new SelectorError(`${name} must be a whole number, not "${typed}"`);
}

/**
 * Reads settings as a user types them.
 *
 * @param fields - Each setting's value as text.
 * @throws `SelectorError` for an unknown name or value.
 * @example
 * ```js
 * import { parseSettings } from "@kernelpick/selector/tensile";
 *
 * console.log(parseSettings({ deterministic: "true" })); // → { deterministic: true }
 * ```
 */
export function parseSettings(fields: Readonly<Record<string, string>>): Partial<CallSettings> {
  return Object.fromEntries(
    Object.entries(fields).map(([typedName, typed]) => {
      const name = pickName("setting", typedName, Object.keys(ordinary));
      return [name, parseSetting(name, typed)];
    }),
  );
}

export function operationIdentifier(
  [transposeA, conjugateA]: readonly [boolean, boolean],
  [transposeB, conjugateB]: readonly [boolean, boolean],
): string {
  const a = (transposeA ? "Alik" : "Ailk") + (conjugateA ? "C" : "");
  const b = (transposeB ? "Bjlk" : "Bljk") + (conjugateB ? "C" : "");
  return `Contraction_l_${a}_${b}_Cijk_Dijk`;
}

function stored(type: string): string {
  return type === "tf32" ? "f32" : type;
}

/** The settings that follow from a problem's types. */
export function usualSettings({ typeA, type: typeB }: GemmProblem): CallSettings {
  const [bytesA, bytesB] = [elementBytes(typeA), elementBytes(typeB)];
  const wider = stored(bytesA > bytesB ? typeA : typeB);
  return {
    ...ordinary,
    highPrecision: Math.min(bytesA, bytesB) < 4,
    computeInput: bytesA === bytesB ? pairText([stored(typeA), stored(typeB)]) : wider,
  };
}

/** A problem and its settings as one record, with every field that a library's rules read. */
export function callOf(problem: GemmProblem, settings: CallSettings, dialect: Dialect): Problem {
  const { m, n, batch, alpha, beta, transA, transB } = problem;
  const k = alpha === 0 && dialect === "Tensile" ? 0 : problem.k;
  const isPacked = settings.int8x4 && problem.typeA === "i8" && problem.type === "i8";
  const bytesA = isPacked ? 4 : elementBytes(problem.typeA);
  const bytesB = isPacked ? 4 : elementBytes(problem.type);
  const bytesC = elementBytes(problem.typeC);
  const readsC = beta === 0 ? 0 : 1;
  const bytes = m * k * bytesA + k * n * bytesB + m * n * bytesC * (1 + readsC);
  return {
    ...problem,
    ...settings,
    // Tensile has one GELU, which is the form with tanh.
    activation: problem.activation === "geluTanh" ? "gelu" : problem.activation,
    metric: metrics[pickName("metric", settings.metric, Object.keys(metrics))] as string,
    mathOp: problem.type === "tf32" ? "XFloat32" : settings.mathOp,
    operation: operationIdentifier(
      [transA !== "N", transA === "C"],
      [transB !== "N", transB === "C"],
    ),
    k,
    typeA: isPacked ? "i8x4" : stored(problem.typeA),
    typeB: isPacked ? "i8x4" : stored(problem.type),
    typeC: stored(problem.typeC),
    bytesA,
    bytesB,
    bytesC,
    flops: 2 * m * n * k * batch,
    flopsPerByte: (2 * m * n * (k + readsC)) / bytes,
  };
}
