import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { kernelName, kernelResolver } from "@kernelpick/kernels/core";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";
import type { Kernels } from "../operations/kernels.js";
import { isGenerated } from "./is-generated.js";

/** One family's kernels for one device, each generated once. */
export class Catalog {
  readonly resolve: (choice: KernelChoice) => Kernel;
  readonly #kernels: Kernels;
  readonly #device: DeviceInfo;
  readonly #adopted = new WeakMap<SelectorKernel, Kernel>();

  constructor(kernels: Kernels, device: DeviceInfo) {
    this.resolve = kernelResolver(kernels);
    this.#kernels = kernels;
    this.#device = device;
  }

  applies(kernel: Kernel, problem: Problem): boolean {
    return holds(kernel.predicate, { device: this.#device, ...problem });
  }

  /** The kernel that a selector lists, or why it cannot run the problem. */
  adopt(listed: SelectorKernel, problem: Problem): Kernel | string {
    if (listed.vendor) return "it is a vendor's";
    const kernel = this.#adopted.get(listed) ?? this.#generate(listed, problem);
    if (!kernel) return `this version does not generate it for ${this.#device.backend}`;
    this.#adopted.set(listed, kernel);
    // The selector's copy of the predicate may be another version's.
    return this.applies(kernel, problem) ? kernel : "it no longer applies to this problem";
  }

  #generate(listed: SelectorKernel, problem: Problem): Kernel | undefined {
    const [kernels, device] = [this.#kernels, this.#device];
    const { family, parameters = {} } = listed;
    const variant = kernels.variants.find(({ name }) => name === listed.variant);
    if (family !== kernels.name || variant?.language !== device.language) return undefined;
    const choice = { variant: variant.name, parameters };
    const sizes = kernels.exactOnly ? [] : kernels.sizes;
    const isDefault = (): boolean =>
      kernels
        .defaults(problem, device)
        .some((untuned) => kernelName(family, untuned) === kernelName(family, choice));
    try {
      const isKnown = isGenerated(variant, parameters, { problem, device, sizes }) || isDefault();
      return isKnown ? this.resolve(choice) : undefined;
    } catch {
      // It lacks a parameter that the variant's constraints or emitter need.
      return undefined;
    }
  }
}
