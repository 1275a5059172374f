import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Problem } from "@kernelpick/problem-key";
import type { Family } from "./family.js";
import type { Kernel, KernelChoice } from "./kernel.js";

/** @internal The untuned choice and the estimates with which a selector's tree is checked. */
export function guardFor(
  family: Pick<Family, "variants" | "defaults">,
  problem: Problem,
  device: DeviceInfo,
  resolve: (choice: KernelChoice) => Kernel | undefined,
): {
  untuned(): Kernel | undefined;
  estimateMicros(kernel: Partial<KernelChoice>): number | undefined;
} {
  const variantOf = ({ variant }: Partial<KernelChoice>): Family["variants"][number] | undefined =>
    family.variants.find(({ name }) => name === variant);
  return {
    untuned() {
      const [choice] = family.defaults(problem, device);
      // The selector may have been tuned for a fixed order of summing.
      return choice && variantOf(choice)?.deterministic !== false ? resolve(choice) : undefined;
    },
    estimateMicros: (kernel) =>
      variantOf(kernel)?.estimateMicros?.(kernel.parameters ?? {}, problem, device),
  };
}
