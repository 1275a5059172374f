import { existsSync } from "node:fs";
import { join } from "node:path";
import { InvalidArgumentError } from "commander";
import parseDuration from "parse-duration";

/** Parses an option that is a whole number, 0 or more. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

/** Parses an option that is a whole number, 1 or more. */
export function positiveInteger(text: string): number {
  const value = wholeNumber(text);
  if (value === 0) throw new InvalidArgumentError("Expected 1 or more.");
  return value;
}

/** Parses a duration such as `90s`, `4m` or `1h30m` into seconds. A bare number is seconds. */
export function seconds(text: string): number {
  // The library passes over what it does not understand, so the form is checked first.
  const wellFormed = /^(\d+(\.\d+)?|(\d+(\.\d+)? ?(ms|s|sec|m|min|h) ?)+)$/i.test(text);
  const value = wellFormed ? parseDuration(/\d$/.test(text) ? `${text}s` : text, "s") : null;
  if (!value) throw new InvalidArgumentError("Expected a duration such as 90s, 4m or 1h30m.");
  return value;
}

/** Collects the values of an option that may be given several times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** An output folder of `tune` stands for the selector in it. */
export function selectorIn(path: string): string {
  const inside = join(path, "selector.json");
  return existsSync(inside) ? inside : path;
}
