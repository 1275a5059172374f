// A CSV table of timings: a column for each parameter, then `status` and `time_ms`.
import type { Value } from "@kernelpick/predicates";
import { CsvError, parse } from "csv-parse/sync";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { checkCount, maxParameters, maxRows, maxTime } from "./limits.js";
import { type Contents, measured, type RecordedOutcome } from "./recording.js";

const resultColumns = ["status", "time_ms", "compile_ms", "benchmark_ms"];
const maxLineLength = 65_536;
const decimal = /^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})(e[-+]?\d{1,2})?$/i;

/** The header, and the character that stands beside its `time_ms`. */
const headerPattern = /([,;\t])[ "]{0,8}time_ms\b|\btime_ms[ "]{0,8}([,;\t])/i;

export function hasTableHeader(text: string): boolean {
  return headerPattern.test(text.slice(0, maxLineLength));
}

export function readTable(text: string): Contents {
  const [header = [], ...lines] = cellsOf(text);
  checkCount(lines.length, maxRows, "rows");
  checkCount(header.length, maxParameters + resultColumns.length, "columns");
  const repeated = header.find((name, column) => name !== "" && header.indexOf(name) < column);
  if (repeated !== undefined)
    throw new InterchangeError(`it has two columns named ${quoted(repeated)}`);

  const titles = header.map((name) => name.toLowerCase());
  const [status, time] = [titles.indexOf("status"), titles.indexOf("time_ms")];
  if (time < 0) throw new InterchangeError("its header has no column time_ms");
  const columns = parameterColumns(titles, lines);
  const rows = lines.map((cells, row) =>
    at(`row ${row}`, () => {
      const configuration = Object.fromEntries(
        columns.map((column) => [header[column], parameterValue(cells[column], header[column])]),
      );
      return { configuration, outcome: outcomeOf(cells[status], cells[time] ?? "") };
    }),
  );
  return { rows };
}

function cellsOf(text: string): string[][] {
  const match = headerPattern.exec(text);
  const delimiter = match?.[1] ?? match?.[2] ?? ",";
  // Whatever stands above the header is a title, which need not be well-formed CSV.
  const above = text.slice(0, match?.index);
  const start = Math.max(above.lastIndexOf("\n"), above.lastIndexOf("\r")) + 1;
  const blanked = above.slice(0, start).replace(/[^\r\n]+/g, "") + text.slice(start);
  try {
    return parse(blanked, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      to: maxRows + 2,
      max_record_size: maxLineLength,
      trim: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
    });
  } catch (cause) {
    throw cause instanceof CsvError
      ? new InterchangeError(cause.message.slice(0, 300), { cause })
      : cause;
  }
}

/**
 * A column after the results is usually one more measurement, which would give the time away. It is
 * a parameter only if the rows cannot be told apart without it.
 */
function parameterColumns(titles: readonly string[], lines: readonly string[][]): number[] {
  const others = titles.flatMap((title, column) =>
    title === "" || resultColumns.includes(title) ? [] : [column],
  );
  const leading = others.filter((column) => column < titles.indexOf("time_ms"));
  if (others.length === 0) throw new InterchangeError("it has no column for a parameter");
  if (leading.length === 0 || leading.length === others.length) return others;
  const distinct = new Set(lines.map((cells) => leading.map((column) => cells[column]).join("\0")));
  return distinct.size === lines.length ? leading : others;
}

function parameterValue(cell = "", name = ""): Value {
  if (cell === "") throw new InterchangeError(`${quoted(name)} is empty`);
  if (/^(true|false)$/i.test(cell)) return cell.toLowerCase() === "true";
  return decimal.test(cell) ? Number(cell) : cell;
}

function outcomeOf(status: string | undefined, time: string): RecordedOutcome {
  const word = status?.toLowerCase() ?? (time === "" ? "runtime_failed" : "ok");
  if (word === "compile_failed") return { status: "compile-failed", reason: word };
  if (word === "runtime_failed") return { status: "launch-failed", reason: word };
  if (word !== "ok")
    throw new InterchangeError(
      `status is ${quoted(word)}; expected ok, compile_failed or runtime_failed`,
    );
  const millis = decimal.test(time) ? Number(time) : Number.NaN;
  if (!(millis >= 0 && millis <= maxTime)) {
    throw new InterchangeError(
      `time_ms is ${quoted(time)}; expected a number such as 1.25, with a point for decimals`,
    );
  }
  return measured(millis, undefined, 1000);
}
