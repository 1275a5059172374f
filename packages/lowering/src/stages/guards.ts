/* What a plan takes for granted of its sizes. Where that fails, the stage is lowered for those sizes. */
import { evaluateExtent } from "@kernelpick/shape-inference";
import { type Extent, entry, isSame, product, subtract } from "../extents.js";
import type { Value } from "../graph/value.js";
import type { Sizes } from "../plan.js";

export class Guards {
  readonly #zero = new Map<string, Extent>();
  readonly #natural = new Map<string, Extent>();

  requireEqual(a: Extent, b: Extent): void {
    if (isSame(a, b)) return;
    const difference = subtract(a, b);
    this.#zero.set(`${difference}`, difference);
  }

  requireNatural(extent: Extent): void {
    if (typeof extent === "object") this.#natural.set(`${extent}`, extent);
  }

  /** Adds what a value needs in order to make sense. */
  require(value: Value): void {
    for (const extent of value.shape) this.requireNatural(extent);
    if (value.kind === "reshape")
      this.requireEqual(product(value.shape), product(value.inputs.x.shape));
    if (value.kind === "relabel") {
      for (const [axis, extent] of value.shape.entries())
        this.requireEqual(extent, entry(value.inputs.x.shape, axis));
    }
    if (value.kind !== "slice") return;
    for (const [axis, { from, step }] of value.axes.entries()) {
      if (step !== 1) continue;
      const start = entry(value.starts, from);
      this.requireNatural(start);
      this.requireNatural(
        subtract(subtract(entry(value.inputs.x.shape, from), start), entry(value.shape, axis)),
      );
    }
  }

  hold(sizes: Sizes): boolean {
    for (const extent of this.#zero.values()) if (evaluateExtent(extent, sizes) !== 0) return false;
    for (const extent of this.#natural.values())
      if ((evaluateExtent(extent, sizes) ?? -1) < 0) return false;
    return true;
  }
}
