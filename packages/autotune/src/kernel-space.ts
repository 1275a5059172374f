import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import {
  type Family,
  guardFor,
  joinChoice,
  type Kernel,
  type KernelChoice,
  type Variant,
} from "@kernelpick/kernels";
import { buildSpace, type SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { type Selector, type SelectorKernel, selectGuarded } from "@kernelpick/selector";
import type { Catalog } from "./catalog.js";
import { familyOf } from "./family-of.js";
import type { Entrant } from "./runner/runner.js";

/** Where kernels are to run, and which of them may. */
export interface Setting {
  readonly device: DeviceInfo;
  readonly ceilings: Ceilings;
  readonly catalog: Catalog;
  readonly vendorMayWin: boolean;
  admits(entrant: Entrant): boolean;
}

/** The kernels that can run one problem, and what their estimates say. It knows of no timings. */
export class KernelSpace {
  readonly problem: Problem;
  readonly family: Family;
  readonly #setting: Setting;
  /** Only estimates see the ceilings, so that the untuned choice is the runtime's own. */
  readonly #measuredDevice: DeviceInfo;
  #offered: Map<Variant, SpaceDefinition> | undefined;
  #size: number | undefined;
  #defaults: Kernel[] | undefined;
  #untuned: Kernel | undefined;

  constructor(problem: Problem, setting: Setting) {
    this.problem = problem;
    this.family = familyOf(problem, setting.catalog.families);
    this.#setting = setting;
    this.#measuredDevice = { ...setting.device, ceilings: setting.ceilings };
  }

  /** The untuned choices, best guess first. */
  get defaults(): readonly Kernel[] {
    this.#defaults ??= this.family
      .defaults(this.problem, this.#setting.device)
      .flatMap((choice) => this.resolve(choice) ?? []);
    return this.#defaults;
  }

  get untuned(): Kernel | undefined {
    if (this.#untuned) return this.#untuned;
    // Generating the other defaults can wait until the first may not run.
    const [first] = this.family.defaults(this.problem, this.#setting.device, 1);
    this.#untuned = (first && this.resolve(first)) ?? this.defaults[0];
    return this.#untuned;
  }

  /** The variants that apply, each with its configurations. */
  get offered(): ReadonlyMap<Variant, SpaceDefinition> {
    const { device } = this.#setting;
    this.#offered ??= new Map(
      this.family.variants.flatMap((variant): [Variant, SpaceDefinition][] => {
        const space = variant.language === device.language && variant.space(this.problem, device);
        return space ? [[variant, space]] : [];
      }),
    );
    return this.#offered;
  }

  /** How many configurations there are. */
  get size(): number {
    this.#size ??= [...this.offered.values()].reduce((sum, of) => sum + buildSpace(of).size, 0);
    return this.#size;
  }

  /** What a selector answers in the runtime, where the estimates check its tree. */
  answerOf(selector: Selector): SelectorKernel | null {
    const { family, problem } = this;
    const { device } = this.#setting;
    const guard = guardFor(family, problem, device, (choice) => this.resolve(choice));
    return selectGuarded(selector, problem, guard, { device }).kernel;
  }

  /** What a configuration, or another problem's kernel, comes to on this problem. */
  join(choice: KernelChoice): KernelChoice | undefined {
    const [variant, space] = [...this.offered].find(([{ name }]) => name === choice.variant) ?? [];
    return (
      variant && space && joinWithin(variant, space, choice, this.problem, this.#setting.device)
    );
  }

  /** Generates a kernel, and gives it if it may run. */
  resolve(choice: KernelChoice): Kernel | undefined {
    const kernel = this.#setting.catalog.resolve(this.family, choice);
    return this.#setting.admits(kernel) ? kernel : undefined;
  }

  estimateMicros({ variant: name, parameters }: KernelChoice): number | undefined {
    const variant = this.family.variants.find((of) => of.name === name);
    return variant?.estimateMicros?.(parameters, this.problem, this.#measuredDevice);
  }

  /** A kernel's estimate over the untuned choice's, or 0 if either has none. */
  slowdownOf(choice: KernelChoice): number {
    const bar = this.untuned && this.estimateMicros(this.untuned);
    return bar ? (this.estimateMicros(choice) ?? 0) / bar : 0;
  }
}

/** `joinChoice`, given the variant's space. That can be slow to work out, as when it plans an FFT. */
export function joinWithin(
  variant: Variant,
  space: SpaceDefinition,
  choice: KernelChoice,
  problem: Problem,
  device: DeviceInfo,
): KernelChoice | undefined {
  const known: Variant = Object.create(variant, { space: { value: () => space } });
  return joinChoice({ variants: [known] }, choice, problem, device);
}
