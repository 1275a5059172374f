import { always, type Predicate } from "@kernelpick/predicates";
import { clausesOf } from "./demands.js";
import { createSelector } from "./file/validate.js";
import { KernelList } from "./kernel-list.js";
import { type Library, type MapLibrary, type Row, renumbered } from "./library.js";
import { type Selector, SelectorError, type SelectorKernel } from "./selector.js";

/**
 * @internal A learnt selector, with what an older one answers for the operations and back ends that
 * the newer lacks.
 */
export function mergeSelectors(newer: Selector, older: Selector): Selector {
  const backends = new Set<unknown>(newer.devices.map(({ backend }) => backend));
  const isOtherBackend = (predicate: Predicate): boolean =>
    clausesOf(predicate).some(
      (of) => of.kind === "equal" && of.property === "device.backend" && !backends.has(of.value),
    );
  const list = new KernelList();
  const listed = ({ kernels }: Selector, library: Library): Library =>
    renumbered(library, (position) => list.positionOf(kernels[position] as SelectorKernel));

  const earlier = new Map(operationsOf(older).map(({ value, library }) => [value, library]));
  const renewed = operationsOf(newer).map(({ value, library }) => {
    const kept = earlier.get(value);
    earlier.delete(value);
    // A user's kernel and a built-in one may share a name, and nothing else.
    const isSame =
      JSON.stringify(newer.schemas?.[`${value}`]) === JSON.stringify(older.schemas?.[`${value}`]);
    const others =
      kept && isSame ? rowsOf(kept).filter((row) => isOtherBackend(row.predicate)) : [];
    const rows = [
      ...others.map((row) => ({ ...row, library: listed(older, row.library) })),
      ...rowsOf(listed(newer, library)),
    ];
    return { value, library: { kind: "rows", rows } as const };
  });
  const carried = [...earlier].map(([value, library]) => ({
    value,
    library: listed(older, library),
  }));
  const schemas = Object.entries(older.schemas ?? {}).filter(([op]) => earlier.has(op));
  const devices = older.devices.filter(({ backend }) => !backends.has(backend));
  return createSelector({
    ...newer,
    ...(schemas.length > 0 && { schemas: { ...Object.fromEntries(schemas), ...newer.schemas } }),
    ...(older.leeways && { leeways: { ...older.leeways, ...newer.leeways } }),
    devices: [...newer.devices, ...devices],
    kernels: list.kernels,
    library: { kind: "map", feature: "op", entries: [...renewed, ...carried] },
  });
}

function operationsOf({ library, columns }: Selector): MapLibrary["entries"] {
  if (library.kind === "map" && library.feature === "op" && !columns) return library.entries;
  throw new SelectorError("it was not made by tuning");
}

/** A library as rows, with those that only hold further rows opened up. */
function rowsOf(library: Library): Row[] {
  if (library.kind !== "rows") return [{ predicate: always, library }];
  return library.rows.flatMap((row) =>
    row.library.kind === "rows" && row.predicate.kind === always.kind ? rowsOf(row.library) : row,
  );
}
