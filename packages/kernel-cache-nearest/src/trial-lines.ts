// Trials as JSON Lines. Each line stands alone, so exports can be joined, split and filtered.
import { parseTrial } from "./parse-trial.js";
import { batchSize } from "./store/answers.js";
import { StoreError, type TrialStore } from "./store/trial-store.js";
import type { Trial } from "./trial.js";

const format = "kernelpick-trial";
const formatVersion = 1;
/** How every line that we write begins. Inside a JSON string its quotes would be escaped. */
const opening = `{"format":"${format}"`;

const maxLineLength = 2 ** 24;
const maxUnreadableInARow = 100;

/**
 * A store as JSON Lines, in pieces of whole lines. Equal stores give equal text.
 *
 * @param store - The store whose trials are written.
 * @example
 * ```js
 * import { writeFile } from "node:fs/promises";
 * import { exportTrials } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * await writeFile("trials.jsonl", exportTrials(store));
 * await store.close();
 * ```
 */
export async function* exportTrials(store: TrialStore): AsyncIterable<string> {
  const line = (trial: Trial): string =>
    `${JSON.stringify({ format, version: formatVersion, ...trial })}\n`;
  for await (const batch of store.batches()) yield batch.map(line).join("");
}

/** How {@link readTrials} speaks of its input. */
export interface ReadOptions {
  /** The name that messages give the text. */
  readonly source: string;
  /** Told of each record that was cut short, and so left out. */
  readonly onWarning: (message: string) => void;
}

async function* numberedLines(
  text: AsyncIterable<string> | Iterable<string>,
  source: string,
): AsyncIterable<[number, string]> {
  let [number, unfinished] = [1, ""];
  for await (const piece of text) {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) {
        yield [number++, unfinished];
        unfinished = "";
      }
      unfinished += part;
      if (unfinished.length > maxLineLength) {
        throw new StoreError(
          `${source}:${number}: a line is limited to ${maxLineLength} characters`,
        );
      }
    }
  }
  yield [number, unfinished];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A line's records; `undefined` for one cut short, behind which a later writer may have gone on. */
function* recordsOf(line: string): Iterable<unknown> {
  const whole = parseJson(line);
  if (whole !== undefined) return yield whole;
  for (let start = 0; start >= 0; ) {
    const end = line.indexOf(opening, start + 1);
    yield parseJson(line.slice(start, end < 0 ? undefined : end).trim());
    start = end;
  }
}

function notAnExport(place: string): StoreError {
  return new StoreError(
    `${place}: not a kernelpick export, which is UTF-8 text with one ${opening},…} on each line`,
  );
}

function trialOf(record: unknown, place: string): Trial {
  const { format: found, version } = Object(record);
  if (found !== format || !Number.isInteger(version) || version < 1) throw notAnExport(place);
  if (version > formatVersion) {
    throw new StoreError(
      `${place}: an export of format ${version}, and this kernelpick reads up to format ${formatVersion}; upgrade kernelpick`,
    );
  }
  try {
    return parseTrial(record);
  } catch (cause) {
    throw new StoreError(`${place}: ${(cause as Error).message}`, { cause });
  }
}

/**
 * Reads an export, given in pieces cut anywhere, as batches for a store's `add`. A record cut
 * short loses only itself. Any other fault is a {@link StoreError} that names the line.
 *
 * @param text - The export, in pieces, such as a file's stream.
 * @param options - What messages call the file, and who hears of records that are left out.
 * @example
 * ```js
 * import { exportTrials, memoryStore, readTrials } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const [store, copy] = [await openSqliteStore("kernelpick-out/store.db"), memoryStore()];
 * const options = { source: "the export", onWarning: console.warn };
 * for await (const batch of readTrials(exportTrials(store), options)) await copy.add(batch);
 * console.log((await copy.stats()).devices); // → 1
 * await store.close();
 * ```
 */
export async function* readTrials(
  text: AsyncIterable<string> | Iterable<string>,
  { source, onWarning }: ReadOptions,
): AsyncIterable<Trial[]> {
  let [batch, batchLength]: [Trial[], number] = [[], 0];
  // Warnings wait for a sign that this is an export at all.
  let unreadable: string[] = [];
  let isExport = false;
  function warn(): void {
    for (const place of unreadable)
      onWarning(`${place}: left out a record that is cut short or is not JSON`);
    unreadable = [];
  }

  for await (const [number, rawLine] of numberedLines(text, source)) {
    const [line, place] = [rawLine.trim(), `${source}:${number}`];
    if (line === "") continue;
    isExport ||= line.startsWith(opening);
    for (const record of recordsOf(line)) {
      if (record !== undefined) {
        batch.push(trialOf(record, place));
        isExport = true;
        warn();
      } else if (unreadable.push(place) > maxUnreadableInARow) {
        throw notAnExport(unreadable[0] ?? place);
      }
    }
    batchLength += line.length;
    if (batch.length >= batchSize || batchLength >= maxLineLength) {
      yield batch;
      [batch, batchLength] = [[], 0];
    }
  }
  if (unreadable[0] && !isExport) throw notAnExport(unreadable[0]);
  warn();
  if (batch.length > 0) yield batch;
}
