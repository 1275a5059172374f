import {
  always,
  and,
  equal,
  inRange,
  never,
  not,
  type Predicate,
  satisfies,
} from "@kernelpick/predicates";
import type { Field } from "../read/field.js";
import {
  askedForOrAny,
  atLeast,
  deepEnoughToSplit,
  divisible,
  type IndexedRule,
  indexedRules,
  intensity,
  loadOffsetFits,
  metricSelected,
  scalarClass,
  sizeNames,
  storeOffsetFits,
} from "./conditions.js";
import { pairText, typeNamed } from "./data-types.js";
import type { Arguments, Readers } from "./readers.js";
import { tensileLiteReaders } from "./tensile-lite.js";

function flagEquals(name: string): Readers[string] {
  return ({ value }) => equal(name, value.flag());
}

function indexed({ names, make }: IndexedRule): Readers[string] {
  return ({ value, index }) => make(index.choice("size or stride index", names), value);
}

function sizeInRange({ value, index }: Arguments): Predicate {
  const max = value.get("max").number(Infinity);
  return inRange(index.choice("size index", sizeNames), {
    min: value.get("min").number(0),
    // Files write 2^63 − 1 for no limit.
    max: max > Number.MAX_SAFE_INTEGER ? Infinity : max,
  });
}

function typesEqual({ value }: Arguments): Predicate {
  const computeInput = value.at(4);
  const [[typeC], [typeD]] = [typeNamed(value.at(2)), typeNamed(value.at(3))];
  return and(
    equal("typeA", typeNamed(value.at(0))[0]),
    equal("typeB", typeNamed(value.at(1))[1]),
    equal("typeC", typeC),
    typeD === typeC ? always : equal("typeC", typeD),
    computeInput.isAbsent ? always : equal("computeInput", pairText(typeNamed(computeInput))),
  );
}

function loadOffsetsFit({ value }: Arguments): Predicate {
  return and(
    loadOffsetFits("A", value.get("DUorMT0").integer(), value.get("ShiftPtrElemA").integer()),
    loadOffsetFits("B", value.get("DUorMT1").integer(), value.get("ShiftPtrElemB").integer()),
  );
}

/** TensileLite writes [bytes per output, bytes per bias, splits], and one split needs no scratch. */
function workspaceFits({ value, workspace }: Arguments): Predicate {
  const splits = value.isList ? value.at(2).integer(1) : 1;
  if (value.isList && splits <= 1) return always;
  const bytes = value.isList ? value.at(0).integer() : value.integer(workspace);
  return satisfies(`m * n * batch * ${bytes} * ${splits} <= workspaceBytes`);
}

function joined(kind: "and" | "or"): Readers[string] {
  return ({ value, workspace }) => ({
    kind,
    operands: value.list().map((operand) => readPredicate(operand, workspace)),
  });
}

const readers: Readers = {
  TruePred: () => always,
  FalsePred: () => never,
  And: joined("and"),
  Or: joined("or"),
  Not: ({ value, workspace }) => not(readPredicate(value, workspace)),

  ...Object.fromEntries(Object.entries(indexedRules).map(([type, rule]) => [type, indexed(rule)])),
  SizeInRange: sizeInRange,
  Free0SizeMultiple: ({ value }) => divisible("m", value),
  Free1SizeMultiple: ({ value }) => divisible("n", value),
  BatchSizeMultiple: ({ value }) => divisible("batch", value),
  BoundSizeMultiple: ({ value }) => divisible("k", value),
  BatchSizeEqual: ({ value }) => equal("batch", value.integer()),
  MaxProblemSizeGreaterThan: ({ value }) => atLeast("max(m, n, batch, k)", value.number() + 1),
  LeadingFree0SizesGreaterOrEqual: ({ value }) => atLeast("m", value.number()),
  LeadingFree1SizesGreaterOrEqual: ({ value }) => atLeast("n", value.number()),

  // A problem has one layout for C and D.
  CDStridesEqual: () => always,
  LDCEqualsLDD: () => always,
  CEqualsD: () => equal("cEqualsD", true),
  BetaZero: () => equal("beta", 0),
  BetaOne: () => equal("beta", 1),
  AlphaValue: ({ value }) => scalarClass("alpha", value),
  BetaValue: ({ value }) => scalarClass("beta", value),

  TypesEqual: typesEqual,
  OperationIdentifierEqual: ({ value }) => equal("operation", value.text()),
  HighPrecisionAccumulate: flagEquals("highPrecision"),
  StridedBatched: flagEquals("stridedBatched"),
  DeterministicMode: flagEquals("deterministic"),
  StochasticRounding: flagEquals("stochasticRounding"),
  F32XdlMathOp: ({ value }) => equal("mathOp", value.text()),
  KernelLanguageCompatible: ({ value }) => askedForOrAny("kernelLanguage", value),
  ArithmeticUnitCompatible: ({ value }) => askedForOrAny("arithmeticUnit", value),
  Fp16AltImpl: () => equal("fp16AltImpl", true),
  Fp16AltImplRound: () => equal("fp16AltImplRound", true),
  PersistentKernelCheck: () => equal("persistentKernel", true),

  GlobalSplitUCheckMinK: ({ value }) =>
    value.isList
      ? deepEnoughToSplit(value.at(0).integer(), value.at(1).integer())
      : atLeast("k", value.number()),
  BufferLoadOffsetLimitCheck: loadOffsetsFit,
  BufferStoreOffsetLimitCheck: ({ value }) => storeOffsetFits(value.integer()),
  WorkspaceCheck: workspaceFits,
  AIGreaterThanEqual: ({ value }) => intensity(">=", value),
  AILessThanEqual: ({ value }) => intensity("<=", value),

  EqualityMatching: () => always,
  RangeMatching: () => always,
  GridBasedMatching: () => always,
  PredictionMatching: () => always,
  FreeSizeMatching: () => always,
  CUEfficiency: () => metricSelected("CUEfficiency"),
  ExperimentalDTree: () => metricSelected("ExperimentalDTree"),
  ExperimentalGrid: () => metricSelected("ExperimentalGrid"),
  ExperimentalStreamK: () => metricSelected("ExperimentalStreamK"),
  ExperimentalMLP: () => metricSelected("ExperimentalMLP"),
  Experimental: () => metricSelected("ExperimentalGrid"),

  AMDGPU: ({ value }) => readPredicate(value),
  Processor: ({ value }) => equal("device.architecture", value.text()),
  CUCount: ({ value }) => equal("device.computeUnits", value.integer()),
  // A device is named by its architecture and compute units, and not by its chip.
  PciChipId: () => always,
  IsAPU: flagEquals("device.isApu"),
  TargetProcessor: ({ value }) =>
    value.text() === "gfx900"
      ? atLeast("device.generation", 0x900)
      : equal("device.architecture", value.text()),

  ...tensileLiteReaders,
};

/** One of Tensile's predicates as one of ours. */
export function readPredicate(field: Field, workspace = 0): Predicate {
  const read = field.get("type").choice("predicate", readers);
  return read({ value: field.get("value"), index: field.get("index"), workspace });
}
