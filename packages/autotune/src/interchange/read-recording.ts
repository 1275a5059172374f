import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { parseJson } from "./json.js";
import { closedCache, readKernelTunerCache } from "./kernel-tuner.js";
import type { Contents, Recording } from "./recording.js";
import { readT4Results } from "./t4.js";
import { hasTableHeader, readTable } from "./table.js";
import { isGzip, textOf } from "./text.js";

const expected =
  "expected a Kernel Tuner cache file, T4 results, or a CSV table with a column time_ms";

/**
 * Whether a file's first few kilobytes suggest that it is one for {@link readRecording}.
 * @internal
 */
export function looksLikeRecording(head: Uint8Array): boolean {
  const text = legacyHookDecode(head);
  const firstKey =
    /^\s*\{\s*"(device_name|kernel_name|tune_params_keys|cache|results|metadata|schema_version|\$schema)"\s*:(?!\s*"(cold|warm)")/;
  return isGzip(head) || firstKey.test(text) || (!/^\s*\{/.test(text) && hasTableHeader(text));
}

/**
 * Reads a Kernel Tuner cache file, T4 results or a CSV table, gzipped or not, told apart by
 * content.
 *
 * @param bytes - The whole file.
 * @param source - What messages call the file.
 * @param onWarning - Hears of a cache file that was left unfinished, of a table's rows that are
 * passed over, and of a run whose objective was not time.
 * @throws {@link InterchangeError} naming the place and the value at fault.
 * @example
 * ```js
 * import { readRecording } from "@kernelpick/autotune/interchange";
 *
 * const table = new TextEncoder().encode("tile,time_ms\n16,0.9\n32,0.4\n64,0.6\n");
 * console.log(readRecording(table, "timings.csv").rows.length); // → 3
 * ```
 */
export function readRecording(
  bytes: Uint8Array,
  source: string,
  onWarning?: (message: string) => void,
): Recording {
  return at(source, () => {
    const contents = readContents(textOf(bytes), (message) => onWarning?.(`${source}: ${message}`));
    if (contents.rows.length === 0) throw new InterchangeError("it has no results");
    return { source, ...contents };
  });
}

function readContents(text: string, warn: (message: string) => void): Contents {
  if (!/^\s*\{/.test(text)) {
    if (hasTableHeader(text)) return readTable(text, warn);
    throw new InterchangeError(expected);
  }
  const json = Object(parseUnfinished(text, warn));
  const objective = [json.objective ?? json.results?.[0]?.objectives].flat().filter(Boolean).join();
  if (!/^(time)?$/i.test(objective))
    warn(`it was tuned for ${quoted(objective)}, but only its times are read and ranked`);
  if ("cache" in json) return readKernelTunerCache(json);
  if ("results" in json) return readT4Results(json);
  throw new InterchangeError(
    "ConfigurationSpace" in json
      ? `it is a T1 description, which has no timings; ${expected}`
      : expected,
  );
}

function parseUnfinished(text: string, warn: (message: string) => void): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const closed = closedCache(text);
    if (closed === undefined) throw error;
    try {
      const json = parseJson(closed);
      warn("the file is unfinished, and was read up to its last whole entry");
      return json;
    } catch {
      // The fault lies elsewhere, and the first error says where in the user's own text.
      throw error;
    }
  }
}
