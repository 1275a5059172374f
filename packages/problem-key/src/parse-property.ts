import { ProblemError, quoted } from "./problem-error.js";
import type { Property, Tiling } from "./property.js";

type Json = Readonly<Record<string, unknown>>;

function constant(json: Json, name: string): number {
  const value = json[name];
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw new ProblemError(`a ${json.kind} property needs a number as ${name}, not ${quoted(value)}`);
}

function field(json: Json): string {
  if (typeof json.field === "string") return json.field;
  throw new ProblemError(
    `a ${json.kind} property needs a name as field, not ${quoted(json.field)}`,
  );
}

function tiling(json: Json): Tiling {
  return {
    perTileM: constant(json, "perTileM"),
    perTileN: constant(json, "perTileN"),
    perUnit: constant(json, "perUnit"),
  };
}

/**
 * Checks a property that was read from JSON.
 *
 * @param value - The parsed JSON.
 * @example
 * ```js
 * import { evaluateProperty, gemm, parseProperty } from "@kernelpick/problem-key";
 *
 * const property = parseProperty(JSON.parse('{"kind": "field", "field": "k"}'));
 * console.log(evaluateProperty(property, gemm({ m: 8, n: 4, k: 2 }))); // → 2
 * ```
 */
export function parseProperty(value: unknown): Property {
  const json: Json = typeof value === "object" ? { ...value } : {};
  const { kind } = json;
  switch (kind) {
    case "field":
      return { kind, field: field(json) };
    case "tileGranularity":
      return { kind, field: field(json), perTile: constant(json, "perTile") };
    case "unitGranularity":
      return { kind, ...tiling(json) };
    case "wavesPerSimd":
      return { kind, ...tiling(json), waveScale: constant(json, "waveScale") };
    case "problemScale":
      return { kind };
    default:
      throw new ProblemError(
        `unknown kind of property ${quoted(kind)}; the kinds are field, tileGranularity, unitGranularity, wavesPerSimd, problemScale`,
      );
  }
}
