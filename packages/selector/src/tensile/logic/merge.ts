/** Logic files nest by device, operation, metric, half-precision flags and types, as Tensile's do. */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { always, describePredicate, equal, type Predicate } from "@kernelpick/predicates";
import type { Library, Matcher } from "../../library.js";
import type { Catalogue, Mapped } from "../catalogue.js";
import { anyArchitecture, formatDevice, isDevice } from "../device.js";
import { metricSelected } from "../rules/conditions.js";
import { leafRows } from "./leaf-rows.js";
import type { LogicFile } from "./logic-file.js";

/** The row of one level that a file belongs in. */
interface Placement {
  readonly predicate: Predicate;
  readonly label: string;
}

type Level = (file: LogicFile) => Placement;
type Build = (files: readonly LogicFile[]) => Library;

const byDevice: Level = ({ device }) => ({
  predicate: isDevice(device),
  label: device.architecture === anyArchitecture ? "any device" : `device ${formatDevice(device)}`,
});

const byMetric: Level = ({ metric }) => ({
  predicate: metricSelected(metric),
  label: `metric ${metric}`,
});

function byFlag(name: "fp16AltImpl" | "fp16AltImplRound"): Level {
  return (file) =>
    file[name]
      ? { predicate: equal(name, true), label: name }
      : { predicate: always, label: `without ${name}` };
}

const byTypes: Level = ({ problemType: { typesMatch, text, settings } }) => ({
  predicate: typesMatch,
  label: text.replace(/,transA.*/, settings.highPrecision ? ", summed in high precision" : ""),
});

/** Rows that always apply go last, and one that would stand alone is left out. */
function rowsBy(level: Level, inner: Build): Build {
  return (files) => {
    const groups = [...groupBy(files, (file) => describePredicate(level(file).predicate)).values()];
    const rows = groups
      .map((group) => ({ ...level(group[0]), library: inner(group) }))
      .sort((a, b) => Number(a.predicate === always) - Number(b.predicate === always));
    const [first] = rows;
    return first?.predicate === always ? first.library : { kind: "rows", rows };
  };
}

function mapByOperation(inner: Build): Build {
  return (files) => ({
    kind: "map",
    feature: "operation",
    entries: [...groupBy(files, (file) => file.problemType.operation).values()].map((group) => ({
      value: group[0].problemType.operation,
      library: inner(group),
    })),
  });
}

function mostSpecificFirst({ device: a }: LogicFile, { device: b }: LogicFile): number {
  const asksAboutApu = Number(b.isApu !== undefined) - Number(a.isApu !== undefined);
  return asksAboutApu || (b.computeUnits ?? 0) - (a.computeUnits ?? 0);
}

export function mergeLogic(
  files: readonly LogicFile[],
  catalogue: Catalogue,
  distance: Matcher | undefined,
): Mapped {
  const leaves: Build = (group) => ({ kind: "rows", rows: leafRows(group, catalogue, distance) });
  const levels = [byMetric, byFlag("fp16AltImpl"), byFlag("fp16AltImplRound"), byTypes];
  const forOperation = levels.reduceRight((inner: Build, level) => rowsBy(level, inner), leaves);
  return {
    library: rowsBy(byDevice, mapByOperation(forOperation))(files.toSorted(mostSpecificFirst)),
    dialect: files.every(({ dialect }) => dialect === "TensileLite") ? "TensileLite" : "Tensile",
    solutions: files.flatMap(({ solutions }) => solutions),
    devices: files.map(({ device }) => device),
    precisions: files.map(({ problemType: { typeA, settings } }) => [
      typeA,
      settings.highPrecision,
    ]),
  };
}
