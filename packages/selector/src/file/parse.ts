import * as z from "zod";
import { type Selector, SelectorError } from "../selector.js";
import { selectorSchema } from "./schema.js";
import { createSelector } from "./validate.js";

/**
 * The longest selector file, in characters.
 * @internal
 */
export const maxSelectorLength = 64 * 2 ** 20;

/** Keeps every recursive walk far from the end of the stack. */
const maxNesting = 200;

function nestsTooDeep(json: unknown, depth: number): boolean {
  if (typeof json !== "object" || json === null) return false;
  return depth > maxNesting || Object.values(json).some((part) => nestsTooDeep(part, depth + 1));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SelectorError(`not a selector file, as it is not JSON: ${(error as Error).message}`);
  }
}

const header = z.object({ format: z.literal("kernelpick-selector"), version: z.unknown() });

/**
 * Reads the text of a selector file, and checks all of it.
 *
 * @param text - The whole file.
 * @throws {@link SelectorError} naming the place at fault, or a version that is too new.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { parseSelector } from "@kernelpick/selector";
 *
 * const selector = parseSelector(readFileSync("kernelpick-out/selector.json", "utf8"));
 * console.log(selector.kernels[0].family); // → gemm
 * ```
 */
export function parseSelector(text: string): Selector {
  if (text.length > maxSelectorLength) {
    throw new SelectorError(`a selector file may hold at most ${maxSelectorLength / 2 ** 20} MiB`);
  }
  const json = parseJson(text);
  const { data } = header.safeParse(json);
  if (!data)
    throw new SelectorError('not a selector file: it lacks "format": "kernelpick-selector"');
  if (typeof data.version === "number" && data.version > 1) {
    throw new SelectorError(
      `the selector has format version ${data.version}, and this kernelpick reads up to version 1; upgrade kernelpick`,
    );
  }
  if (nestsTooDeep(json, 0)) throw new SelectorError(`the file nests more than ${maxNesting} deep`);
  const parsed = selectorSchema.safeParse(json);
  if (parsed.success) return createSelector(parsed.data);
  const [issue] = parsed.error.issues;
  throw new SelectorError(
    `${z.core.toDotPath(issue?.path ?? []) || "selector"}: ${issue?.message}`,
  );
}
