import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { KernelCode } from "@kernelpick/kernels";
import { evaluateExpression, namesIn } from "@kernelpick/predicates";

/** A kernel's count of waves on one device, as an expression in a problem's fields alone. */
export function wavesOn(
  { waves, derived = {} }: KernelCode,
  device: DeviceInfo,
): string | undefined {
  const inlined = new Map<string, string>();
  const constants = new Set(["device"]);
  const inline = (text: string): string =>
    text.replace(/[A-Za-z_][\w.]*/g, (name) => inlined.get(name) ?? name);
  if (waves === undefined) return undefined;
  for (const [name, size] of Object.entries(derived)) {
    const text = inline(String(size));
    // Before inlining, kernels share these texts, and so they are parsed once.
    if (namesIn(String(size)).every((read) => constants.has(read))) {
      constants.add(name);
      inlined.set(name, String(evaluateExpression(text, { device })));
    } else inlined.set(name, /^\w+(\([^()]*\))?$/.test(text) ? text : `(${text})`);
  }
  return inline(waves);
}
