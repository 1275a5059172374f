/** TensileLite's checks on fused operations and launch limits. */
import {
  always,
  equal,
  inRange,
  multipleOf,
  never,
  not,
  oneOf,
  or,
  type Predicate,
} from "@kernelpick/predicates";
import type { Field } from "../read/field.js";
import { atLeast, storeOffsetFits } from "./conditions.js";
import type { Arguments, Readers } from "./readers.js";

/** These restrict operands and options that a problem of ours never has. */
const neverRestricting = [
  ...["ActivationComputeType", "ActivationNoGuard", "BiasDataTypeWhiteList", "BiasSrcWhiteList"],
  ...["UseScaleAB", "UseScaleCD", "UseScaleAlphaVec", "UseScaleDVec", "SupportDeviceUserArguments"],
  "DataTypeE",
];

function activationAmong(listed: readonly Field[]): Predicate {
  const names = listed.map((name) => name.text().toLowerCase());
  return names.some((name) => name.endsWith("all"))
    ? always
    : oneOf("activation", ["none", ...names]);
}

/** For a further output that a kernel always writes, and a problem of ours never asks for. */
function withoutOutput({ value }: Arguments): Predicate {
  return value.flag() ? never : always;
}

/** The value is the tile's sides, three factors of its number of writes, and the splits. */
function synchronizerFits({ value }: Arguments): Predicate {
  if (Math.abs(value.at(5).integer(2)) === 1) return always;
  const [height, width, ...writes] = [0, 1, 2, 3, 4].map((at) => value.at(at).integer());
  const count = `ceil(m / ${height}) * ceil(n / ${width}) * batch * ${writes.join(" * ")}`;
  return inRange(count, { max: 409_600 + 1 });
}

/** A group's number must be exact in float32. With −1 splits, the library picks a number that fits. */
function workgroupsFit({ value }: Arguments): Predicate {
  const [height, width, splits = 1] = [0, 1, 2].map((at) => value.at(at).integer());
  if (splits === -1) return always;
  const count = `ceil(m / ${height}) * ceil(n / ${width}) * batch * ${Math.max(1, splits)}`;
  return inRange(count, { max: 2 ** 24 + 1 });
}

/** Work groups are dealt to a power of two of chiplets, in groups that default to the whole device. */
function chipletsDivide({ value }: Arguments): Predicate {
  const [chiplets, group] = [value.at(0).integer(), value.at(1).integer()];
  if (chiplets === -1) return always;
  if (!Number.isInteger(Math.log2(chiplets))) return never;
  if (group !== -1) return group % chiplets === 0 ? always : never;
  const isUnknown = not(atLeast("device.computeUnits", 0));
  return or(multipleOf("device.computeUnits", chiplets), isUnknown);
}

export const tensileLiteReaders: Readers = {
  ...Object.fromEntries(neverRestricting.map((type) => [type, (): Predicate => always])),
  Activation: ({ value }) => (value.isAbsent ? always : activationAmong([value])),
  ActivationEnumWhiteList: ({ value }) => activationAmong(value.list()),
  UseBias: ({ value }) => (value.flag() ? always : equal("bias", false)),
  UseE: withoutOutput,
  AmaxDCheck: withoutOutput,
  UseGradient: ({ value }) => equal("gradient", value.flag()),
  Sparse: ({ value }) => equal("sparse", value.flag()),
  GroupedGemm: ({ value }) => equal("grouped", value.flag()),
  SwizzleTensorA: ({ value }) => equal("swizzleA", value.flag()),
  SwizzleTensorB: ({ value }) => equal("swizzleB", value.flag()),
  WorkgroupNumberCheck: workgroupsFit,
  SynchronizerSizeCheck: synchronizerFits,
  WorkgroupMappingXCCCheck: chipletsDivide,
  BufferLoadOffsetLimitCheck_Beta: ({ value }) =>
    or(equal("beta", 0), storeOffsetFits(value.integer())),
};
