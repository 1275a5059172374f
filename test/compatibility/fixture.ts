import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** What the last release recorded. Only `record.ts` writes these files, and only at a release. */
export const released = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8"));

/** A short hash of a value's JSON. */
export const digest = (value: unknown) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
