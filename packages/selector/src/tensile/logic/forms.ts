/** A logic file is a positional list, or one of two kinds of map. All three say the same things. */
import { anyArchitecture, type TensileDevice } from "../device.js";
import type { Field } from "../read/field.js";
import type { Dialect } from "../rules/data-types.js";

/** Where a file keeps each thing. */
export interface LogicParts {
  readonly dialect: Dialect;
  readonly version: Field;
  readonly device: TensileDevice;
  readonly metric: Field;
  readonly fp16AltImpl: boolean;
  readonly fp16AltImplRound: boolean;
  readonly problemType: Field;
  readonly solutions: Field;
  readonly defaults?: Field;
  /** A distance, `FreeSize` or `DecisionTree`. Absent, it is the Euclidean distance. */
  readonly kind: Field;
  /** A table's rows, or the regions. */
  readonly content: Field;
}

function readDevice(name: Field, details: Field): TensileDevice {
  const architecture = name.text();
  if (!details.isMap || architecture === anyArchitecture) return { architecture };
  const [units, apu] = [details.get("CUCount"), details.get("IsAPU")];
  return {
    architecture,
    ...(!units.isAbsent && { computeUnits: units.integer() }),
    ...(!apu.isAbsent && apu.value !== -1 && { isApu: apu.flag() }),
  };
}

function listParts(root: Field): LogicParts {
  if (root.at(8).value === undefined) root.refuse("a logic file's list has at least 9 items");
  const architecture = root.at(2);
  const twelfth = root.at(11);
  const isLite = Boolean(twelfth.value) && twelfth.value !== "Fp16AltImpl";
  return {
    dialect: isLite ? "TensileLite" : "Tensile",
    version: root.at(0).get("MinimumRequiredVersion"),
    device: readDevice(
      architecture.isMap ? architecture.get("Architecture") : architecture,
      architecture,
    ),
    metric: root.at(10),
    fp16AltImpl: twelfth.value === "Fp16AltImpl",
    fp16AltImplRound: !isLite && Boolean(root.at(13).value),
    problemType: root.at(4),
    solutions: root.at(5),
    kind: isLite ? twelfth : root.at(12),
    content: root.at(7),
  };
}

function mapParts(root: Field): LogicParts {
  const [type, library] = [root.get("LibraryType"), root.get("Library")];
  const [problemType, defaults] = [root.get("ProblemType"), root.get("DefaultSolution")];
  const isMatching = type.text() === "Matching";
  const isForest = type.text() === "DecisionTree";
  // Only TensileLite has a type for each operand.
  const isLite =
    !(isMatching || isForest) || root.has("ExactLogic") || problemType.has("DataTypeA");
  const table = library.has("table") ? library.get("table") : root.get("ExactLogic");
  return {
    dialect: isLite ? "TensileLite" : "Tensile",
    version: root.get("MinimumRequiredVersion"),
    device: readDevice(root.get("ArchitectureName"), root),
    metric: root.get("PerfMetric"),
    fp16AltImpl: Boolean(root.get("Fp16AltImpl").value),
    fp16AltImplRound: Boolean(root.get("Fp16AltImplRound").value),
    problemType,
    solutions: root.get("Solutions"),
    ...(!defaults.isAbsent && { defaults }),
    kind: isMatching ? library.get("distance") : type,
    content: isForest ? library : table,
  };
}

export function logicParts(root: Field): LogicParts {
  if (root.isList && root.at(0).has("MinimumRequiredVersion")) return listParts(root);
  if (root.has("Solutions") || root.has("LibraryType")) return mapParts(root);
  return root.refuse("this is neither Tensile logic nor a serialised Tensile library");
}
