/** Between a kernel and its tuned configuration, which serves every type, layout and epilogue. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { evaluateExpression, holds, type SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { Family, Variant } from "./family.js";
import type { Configuration, KernelChoice } from "./kernel.js";

/**
 * The kernel that a tuned configuration gives for a problem, or nothing unless a search would try
 * it and its predicate holds. `choice` may also be another problem's whole kernel, of which only
 * the tuned parameters count. One that it leaves out takes the first value offered.
 *
 * @param family - The family that has the variant.
 * @param choice - A variant with its tuned parameters.
 * @param problem - The problem to specialise it for.
 * @param device - The `info` of the device that will run it.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { gemmFamily, joinChoice } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const { info } = await openWasmDevice();
 * const sizes = { m: 1024, n: 1024, k: 1024 };
 * const [choice] = gemmFamily.defaults(gemm(sizes), info);
 * const biased = joinChoice(gemmFamily, choice, gemm({ ...sizes, bias: true }), info);
 * console.log(biased?.parameters.bias); // → true
 * ```
 */
export function joinChoice(
  { variants }: Pick<Family, "variants">,
  choice: KernelChoice,
  problem: Problem,
  device: DeviceInfo,
): KernelChoice | undefined {
  const variant = variants.find(({ name }) => name === choice.variant);
  const space = variant?.language === device.language && variant.space(problem, device);
  const parameters = space && pointIn(space, choice.parameters, variant.tuned);
  if (!parameters || !applies(variant, parameters, problem, device)) return undefined;
  return { variant: variant.name, parameters };
}

/**
 * A choice without what its problem specialised. A variant that does not say keeps everything.
 *
 * @param family - The family that has the variant.
 * @param choice - A variant with all its parameters.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { gemmFamily, tunedPart } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const { info } = await openWasmDevice();
 * const [choice] = gemmFamily.defaults(gemm({ m: 64, n: 64, k: 64, bias: true }), info);
 * console.log("bias" in tunedPart(gemmFamily, choice).parameters); // → false
 * ```
 */
export function tunedPart(
  { variants }: Pick<Family, "variants">,
  { variant, parameters }: KernelChoice,
): KernelChoice {
  const tuned = variants.find(({ name }) => name === variant)?.tuned;
  const entries = Object.entries(parameters).filter(([name]) => tuned?.includes(name) ?? true);
  return { variant, parameters: Object.fromEntries(entries) };
}

/** Whether a kernel's predicate holds for a problem on a device. */
export function applies(
  variant: Variant,
  parameters: Configuration,
  problem: Problem,
  device: DeviceInfo,
): boolean {
  return holds(variant.predicate(parameters), { device, ...problem });
}

/** The point of a space that has the given values, but for untuned parameters with a single one. */
export function pointIn(
  { parameters, constraints = [], constants }: SpaceDefinition,
  given: Configuration,
  tuned: readonly string[] = [],
): Configuration | undefined {
  const point: Record<string, Configuration[string]> = {};
  for (const [name, values] of Object.entries(parameters)) {
    const isOpen = values.length > 1 || tuned.includes(name);
    const value = (isOpen ? given[name] : undefined) ?? values[0];
    if (value === undefined || !values.includes(value)) return undefined;
    point[name] = value;
  }
  const scope = Object.assign({}, constants, point);
  return constraints.every((rule) => evaluateExpression(rule, scope)) ? point : undefined;
}
