import type { Schema } from "@kernelpick/problem-key";
import { kernelsIn, type Library, renumbered } from "./library.js";
import { declareSchemas } from "./schemas.js";
import type { Selector, SelectorKernel } from "./selector.js";

/** @internal Gives a kernel's position in a selector, to which it is added if it is new. */
export type Enlist = (kernel: SelectorKernel) => number;

/**
 * @internal A selector with another library, which may name further kernels. Those that only the
 * old library named are dropped.
 */
export function withLibrary(selector: Selector, make: (enlist: Enlist) => Library): Selector {
  const kernels = [...selector.kernels];
  const positions = new Map(kernels.map(({ name }, position) => [name, position]));
  const library = make((kernel) => {
    if (!positions.has(kernel.name)) positions.set(kernel.name, kernels.push(kernel) - 1);
    const position = positions.get(kernel.name) as number;
    // A listed kernel may be barred from some problems, and yet not know how to adapt.
    kernels[position] = { ...kernel, ...kernels[position] };
    return position;
  });
  const [before, after] = [new Set(kernelsIn(selector.library)), new Set(kernelsIn(library))];
  const kept = [...kernels.entries()].filter(([at]) => after.has(at) || !before.has(at));
  const places = new Map(kept.map(([position], place) => [position, place]));
  return {
    ...selector,
    kernels: kept.map(([, kernel]) => kernel),
    library: renumbered(library, (position) => places.get(position) as number),
  };
}

/**
 * @internal A learnt selector with another library for one operation, which it need not have had.
 * Any other selector is left as it is.
 */
export function withOperation(
  selector: Selector,
  schema: Schema,
  make: (known: Library | undefined, enlist: Enlist) => Library,
): Selector {
  const { library } = selector;
  if (library.kind !== "map" || library.feature !== "op") return selector;
  const libraries = new Map(library.entries.map((entry) => [entry.value, entry.library]));
  const known = libraries.get(schema.op);
  const added = known ? undefined : declareSchemas([schema]).schemas;
  const declared = added ? { ...selector, schemas: { ...added, ...selector.schemas } } : selector;
  return withLibrary(declared, (enlist) => {
    libraries.set(schema.op, make(known, enlist));
    return { ...library, entries: [...libraries].map(([value, own]) => ({ value, library: own })) };
  });
}
