import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Family, resolveKernel } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { type FieldValue, type Problem, schemaOf } from "@kernelpick/problem-key";
import {
  type Enlist,
  type Library,
  type Selector,
  type TableRow,
  withOperation,
} from "@kernelpick/selector";

/**
 * A selector that also carries some problems' untuned choices on its CUDA device. They come behind
 * whatever was tuned, and that of the nearest problem answers, where it applies.
 */
export function withUntunedKernels(selector: Selector, problems: readonly Problem[]): Selector {
  const device = selector.devices.find(({ backend }) => backend === "cuda") as
    | DeviceInfo
    | undefined;
  if (!device) return selector;
  const byOp = groupBy(problems, ({ op }) => op);
  return builtInFamilies.reduce((widened, family) => {
    const own = byOp.get(family.name);
    if (!own) return widened;
    return withOperation(widened, schemaOf(family), (tuned, enlist) => {
      const parts = [tuned ?? [], untunedTable(family, own, device, enlist)].flat();
      return { kind: "rows", rows: parts.map((library) => ({ predicate: always, library })) };
    });
  }, selector);
}

function untunedTable(
  family: Family,
  problems: readonly Problem[],
  device: DeviceInfo,
  enlist: Enlist,
): Library {
  const rows = problems.flatMap((problem) =>
    family
      .defaults(problem, device, 1)
      .slice(0, 1)
      .map((choice): TableRow => {
        const { name, variant, parameters, predicate } = resolveKernel(family, choice);
        const kernel = enlist({ name, family: family.name, variant, parameters, predicate });
        const key = family.sizes.map((size) => problem[size] as FieldValue);
        return { key, library: { kind: "single", kernel } };
      }),
  );
  return { kind: "table", features: family.sizes, match: "ratio", rows };
}
