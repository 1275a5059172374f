import type { Lines } from "./dialect.js";

export function indent(lines: Lines, by = "  "): string[] {
  return lines.map((line) => (line === "" ? line : by + line));
}

/** Joins blocks with blank lines between them, leaving out empty ones. */
export function paragraphs(blocks: readonly Lines[], gap = 1): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, at) => (at === 0 ? block : [...new Array<string>(gap).fill(""), ...block]));
}

/** Fills lines with items, each followed by a comma. */
export function fill(items: readonly string[], width = 96): string[] {
  return wrap(
    items.map((item) => `${item},`),
    width,
  );
}

/** Lays out conditions with an operator between them, on as few lines as fit. */
export function chain(tests: string | readonly string[], operator: string): string[] {
  return wrap(
    [tests].flat().map((test, at) => (at === 0 ? test : `${operator} ${test}`)),
    88,
  );
}

function wrap(pieces: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    if (last === undefined || last.length + piece.length >= width) lines.push(piece);
    else lines[lines.length - 1] = `${last} ${piece}`;
  }
  return lines;
}

/** A user's text cut down to what can do nothing in a comment of any language. */
export function inert(text: string): string {
  return text.slice(0, 80).replace(/[^\w .,:=()+-]/g, "_");
}

/** Hands out identifiers that are made from any text, and never twice. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly given = new Map<string, string>();

  constructor(private readonly isReserved: (name: string) => boolean = () => false) {}

  /** The same key always gets the same name. */
  of(key: string, wish: string = key): string {
    const known = this.given.get(key);
    if (known !== undefined) return known;
    const plain = wish
      .slice(0, 60)
      .replace(/[\W_]+/g, "_")
      .replace(/^_|_$/g, "");
    const stem = /^[a-z]/i.test(plain) ? plain : `x${plain}`;
    let name = this.isReserved(stem) ? `${stem}_` : stem;
    for (let copy = 2; this.taken.has(name); copy++) name = `${stem}_${copy}`;
    this.taken.add(name);
    this.given.set(key, name);
    return name;
  }

  entries(): [key: string, name: string][] {
    return [...this.given];
  }
}

/** A comment that opens an export, in lines without comment marks. */
export function preface(usage: Lines): string[] {
  return [
    "Picks a kernel for a problem. Written by `kernelpick export`; export again rather than edit.",
    "",
    ...indent(usage, "    "),
    "",
    "There is no kernel when none applies, or when the problem is left to a planner.",
    "`target` tells of the device, if it is not the first that the selector was tuned on.",
    "`usable` has a flag for each kernel, and the ranking goes on past those that are off.",
  ];
}

/** Whether source reads a variable. */
export function mentions(lines: Lines, variable: string): boolean {
  const pattern = new RegExp(`\\b${variable}\\b`);
  return lines.some((line) => pattern.test(line));
}

/** A number as all three languages read it: never as a whole number that is too wide for C. */
export function numberText(value: number): string {
  return Number.isInteger(value) && !Number.isSafeInteger(value)
    ? value.toExponential()
    : String(value);
}
