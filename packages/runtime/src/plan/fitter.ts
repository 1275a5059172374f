import type { Kernel } from "@kernelpick/kernels";
import { bindKernel, storageBytes } from "@kernelpick/kernels/core";
import type { Problem } from "@kernelpick/problem-key";
import type { Backend } from "../backend/backend.js";
import type { Catalog } from "../choose/catalog.js";
import type { Operation } from "../operations/operation.js";
import type { Slot } from "../workspace.js";
import type { Home } from "./homes.js";
import { isResident, leadBytes } from "./obstacles.js";
import { Plan } from "./plan.js";
import type { Place, Shape } from "./shape.js";

/** A kernel with the fields that it is launched by, and the operands that it needs copies of. */
interface Fit {
  readonly kernel: Kernel;
  readonly problem: Problem;
  readonly copied: readonly Place[];
}

/** Fits a shape's kernel to the way that a call's operands lie. */
export class Fitter {
  readonly #operation: Operation;
  readonly #catalog: Catalog;
  readonly #backend: Backend;
  readonly #tables = new Map<string, Slot>();

  constructor(operation: Operation, catalog: Catalog, backend: Backend) {
    this.#operation = operation;
    this.#catalog = catalog;
    this.#backend = backend;
  }

  plan(shape: Shape, homes: readonly Home[], obstructed: readonly Place[]): Plan {
    const { kernel, problem, copied } = this.#fit(shape, homes, obstructed);
    const { via, key, explain } = shape.chosen;
    const labels = copied.map(({ label }) => label);
    return new Plan(this.#backend, {
      origin: {
        family: this.#operation.kernels,
        kernel: shape.chosen.kernel,
        problem: shape.problem,
      },
      choice: { kernel: kernel.name, via, problem: key, copied: labels, explain },
      source: kernel.source,
      bound: bindKernel(kernel, problem, this.#backend.device.info),
      tables: this.#tablesOf(kernel),
      arrays: homes.filter(({ host }) => host).map(({ place }) => place),
      copied,
    });
  }

  /** Shifts the kernel to the operands' offsets where it can be, since that costs no copy. */
  #fit({ problem, chosen }: Shape, homes: readonly Home[], copied: readonly Place[]): Fit {
    const { kernel } = chosen;
    const { shifting } = this.#operation;
    const astray = homes
      .filter(isResident)
      .map(({ place, range }) => ({
        place,
        lead: leadBytes(range, this.#backend.device.info.backend),
      }))
      .filter(({ place, lead }) => lead > 0 && !copied.includes(place));
    if (!shifting || astray.length === 0) return { kernel, problem, copied };

    const offsets = astray.map(({ place, lead }) => [place.name, lead / storageBytes[place.type]]);
    const shifted = shifting.shift({ choice: kernel, problem }, Object.fromEntries(offsets));
    const twin = this.#catalog.resolve(shifted.choice);
    return this.#catalog.applies(twin, shifted.problem)
      ? { kernel: twin, problem: shifted.problem, copied }
      : { kernel, problem, copied: [...copied, ...astray.map(({ place }) => place)] };
  }

  #tablesOf({ family, constants = [] }: Kernel): [string, Slot][] {
    return constants.map(({ name, recipe }) => {
      const key = `${family} ${JSON.stringify(recipe)}`;
      let slot = this.#tables.get(key);
      if (!slot) {
        const contents = this.#operation.kernels.constant?.(recipe);
        slot = { name: key, bytes: contents?.byteLength ?? 0, contents };
        this.#tables.set(key, slot);
      }
      return [name, slot];
    });
  }
}
