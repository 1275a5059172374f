import { kernelsIn, type Library, renumbered } from "./library.js";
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
