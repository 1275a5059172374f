import type { Dialect } from "./dialect.js";

// Index arithmetic as text. Zeros and ones are folded away, as a person would leave them out.

type Term = string | number;

/** Parenthesises a sum, so that it can be a factor. */
export function grouped(term: Term): string {
  let outermost = String(term);
  for (let before = ""; before !== outermost; ) {
    before = outermost;
    outermost = outermost.replace(/\([^()[\]]*\)|\[[^()[\]]*\]/g, "");
  }
  return / [-+] /.test(outermost) ? `(${term})` : String(term);
}

export function sum(...terms: readonly Term[]): string {
  return terms.filter((term) => String(term) !== "0").join(" + ") || "0";
}

export function scaled(term: string, factor: number): string {
  if (term === "0" || factor === 0) return "0";
  return factor === 1 ? term : `${grouped(term)} * ${factor}`;
}

/** `bound` is a number that the term is known to stay below. */
export function quotient(term: string, divisor: number, bound = Number.POSITIVE_INFINITY): string {
  if (term === "0" || bound <= divisor) return "0";
  return divisor === 1 ? term : `${grouped(term)} / ${divisor}`;
}

/** `bound` is a number that the term is known to stay below. */
export function remainder(term: string, divisor: number, bound = Number.POSITIVE_INFINITY): string {
  if (term === "0" || divisor === 1) return "0";
  return bound <= divisor ? term : `${grouped(term)} % ${divisor}`;
}

const lineWidth = 88;

/** An array of complex values, on as many lines as it needs. */
export function arrayOf(dialect: Dialect, items: readonly string[]): string {
  const [open, close] = dialect.arrayBrackets(items.length);
  const flat = items.join(", ");
  if (flat.length <= lineWidth - 32) return open + flat + close;
  const lines: string[] = [];
  for (const item of items) {
    const fits = lines.length > 0 && `${lines.at(-1)}, ${item}`.length <= lineWidth;
    lines.push(fits ? `${lines.pop()}, ${item}` : item);
  }
  return `${open}\n    ${lines.join(",\n    ")}${close}`;
}

/** The statements of a function, gathered in order. */
export class Statements {
  readonly lines: string[] = [];

  constructor(private readonly dialect: Dialect) {}

  add(...lines: readonly string[]): void {
    this.lines.push(...lines);
  }

  /** Names an index, unless it is a single word already. */
  index(name: string, value: string): string {
    if (/^\w+$/.test(value)) return value;
    this.add(this.dialect.declareIndex(name, value));
    return name;
  }

  /** Names a complex value or an array of them. */
  value(name: string, value: string): string {
    this.add(this.dialect.declare(name, value));
    return name;
  }
}
