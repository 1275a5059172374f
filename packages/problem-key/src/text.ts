import type { Fields } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/**
 * Splits `name=value,name=value` into its fields, leaving the values as text.
 *
 * @param text - The fields, without an operation.
 * @example
 * ```js
 * import { parseFields } from "@kernelpick/problem-key";
 *
 * console.log(parseFields("m=64,type=f16")); // → { m: '64', type: 'f16' }
 * ```
 */
export function parseFields(text: string): Record<string, string> {
  const fields = new Map<string, string>();
  for (const item of text.split(",")) {
    if (item.trim() === "") continue;
    const [name, value, ...rest] = item.split("=").map((part) => part.trim());
    if (!name || !value || rest.length > 0) {
      throw new ProblemError(
        `expected name=value, with commas between fields and none in numbers, not ${quoted(item.trim())}`,
      );
    }
    if (fields.has(name)) throw new ProblemError(`${name} is given twice`);
    fields.set(name, value);
  }
  return Object.fromEntries(fields);
}

/** Splits a problem's text into its operation and its fields. */
export function splitProblem(text: string): [op: string, fields: Record<string, string>] {
  const colon = text.indexOf(":");
  if (colon < 0) {
    throw new ProblemError(`expected a problem such as gemm:m=64,n=64,k=64, not ${quoted(text)}`);
  }
  return [text.slice(0, colon).trim(), parseFields(text.slice(colon + 1))];
}

/** Writes an operation and some fields as a problem's text. */
export function joinProblem(op: string, fields: Fields): string {
  const items: string[] = [];
  for (const name in fields) items.push(`${name}=${fields[name]}`);
  return `${op}:${items.join(",")}`;
}
