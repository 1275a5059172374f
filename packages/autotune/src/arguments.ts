/** Checks of the options that JavaScript would otherwise coerce into something else. */

/** A number, or text that spells one. */
export function numberOption(name: string, value: unknown): number {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  if (typeof number === "number" && !Number.isNaN(number)) return number;
  throw new TypeError(`${name} must be a number, not ${JSON.stringify(value)}`);
}

/** Any text would count as true, even "false". */
export function refuseTextFlags(flags: Readonly<Record<string, unknown>>): void {
  for (const [name, value] of Object.entries(flags)) {
    if (typeof value === "string") throw new TypeError(`${name} must be true or false, not text`);
  }
}
