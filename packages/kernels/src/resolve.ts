import type { Family, Variant } from "./family.js";
import type { Kernel, KernelChoice } from "./kernel.js";

/**
 * A kernel's name, such as `gemm.tiled:tileM=64,tileN=32`. Parameters are in alphabetical order.
 *
 * @param family - The family's name.
 * @param choice - A variant with its parameters.
 * @example
 * ```js
 * import { kernelName } from "@kernelpick/kernels";
 *
 * const parameters = { tileN: 32, tileM: 64 };
 * console.log(kernelName("gemm", { variant: "tiled", parameters }));
 * // → gemm.tiled:tileM=64,tileN=32
 * ```
 */
export function kernelName(family: string, { variant, parameters }: KernelChoice): string {
  const values = Object.keys(parameters)
    .sort()
    .map((name) => `${name}=${parameters[name]}`);
  return `${family}.${variant}${values.length > 0 ? ":" : ""}${values.join(",")}`;
}

/**
 * Generates the kernel that a choice names, as plain JSON.
 *
 * @param family - The family that has the variant.
 * @param choice - A variant with all its parameters, such as one of the family's `defaults`.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const { info } = await openWasmDevice();
 * const [choice] = gemmFamily.defaults(gemm({ m: 64, n: 64, k: 64 }), info);
 * const { name, source } = resolveKernel(gemmFamily, choice);
 * console.log(name, source.length);
 * ```
 */
export function resolveKernel(
  family: Pick<Family, "name" | "variants">,
  choice: KernelChoice,
): Kernel {
  const variant = variantOf(family, choice.variant);
  const { parameters } = choice;
  return {
    name: kernelName(family.name, choice),
    family: family.name,
    variant: variant.name,
    parameters,
    language: variant.language,
    predicate: variant.predicate(parameters),
    deterministic: variant.deterministic ?? true,
    ...variant.emit(parameters),
  };
}

/** @internal {@link resolveKernel} for one family, which generates each kernel only once. */
export function kernelResolver(
  family: Pick<Family, "name" | "variants">,
): (choice: KernelChoice) => Kernel {
  const resolved = new Map<string, Kernel>();
  return (choice) => {
    const name = kernelName(family.name, choice);
    const kernel = resolved.get(name) ?? resolveKernel(family, choice);
    resolved.set(name, kernel);
    return kernel;
  };
}

function variantOf({ name, variants }: Pick<Family, "name" | "variants">, wanted: string): Variant {
  const variant = variants.find((candidate) => candidate.name === wanted);
  if (variant) return variant;
  const known = variants.map((candidate) => candidate.name).join(", ");
  throw new Error(`the family ${name} has no variant "${wanted}"; it has ${known}`);
}
