import { essentialsOf } from "./essentials.js";
import { makeProblem } from "./make-problem.js";
import type { Problem } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/** Splits `name=value,name=value` into its fields, leaving the values as text. */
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

/** Reads a problem such as `gemm:m=1024,n=64,k=512,type=f16`. */
export function parseProblem(text: string): Problem {
  const colon = text.indexOf(":");
  if (colon < 0) {
    throw new ProblemError(`expected a problem such as gemm:m=64,n=64,k=64, not ${quoted(text)}`);
  }
  return makeProblem(text.slice(0, colon).trim(), parseFields(text.slice(colon + 1)));
}

/** A problem's key: its one text form, with the fields in a fixed order and no defaults. */
export function formatProblem(problem: Problem): string {
  const { op } = problem;
  const essentials = essentialsOf(problem);
  const fields = essentials ?? problem;
  const items: string[] = [];
  for (const name of essentials ? Object.keys(fields) : Object.keys(fields).sort()) {
    if (name !== "op" && fields[name] !== undefined) items.push(`${name}=${fields[name]}`);
  }
  return `${op}:${items.join(",")}`;
}
