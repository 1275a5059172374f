import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { KernelCode } from "@kernelpick/kernels";
import { evaluateExpression, namesIn } from "@kernelpick/predicates";

/** A kernel's count of waves on one device, as an expression in a problem's fields alone. */
export function wavesOn(
  { waves, derived = {} }: KernelCode,
  device: DeviceInfo,
): string | undefined {
  const inlined = new Map<string, string>();
  const inline = (text: string): string =>
    text.replace(/[A-Za-z_][\w.]*/g, (name) => inlined.get(name) ?? name);
  if (waves === undefined) return undefined;
  for (const [name, size] of Object.entries(derived)) {
    const text = inline(String(size));
    const readsProblem = namesIn(text).some((read) => !read.startsWith("device"));
    const isTerm = /^\w+(\([^()]*\))?$/.test(text);
    if (readsProblem) inlined.set(name, isTerm ? text : `(${text})`);
    else inlined.set(name, String(evaluateExpression(text, { device })));
  }
  return inline(waves);
}
