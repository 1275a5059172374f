// A CSV table of timings: a column for each parameter, then `status` and `time_ms`.
import type { Value } from "@kernelpick/predicates";
import { hasHeader, type Row, readTable as readRows } from "@kernelpick/tables";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { checkCount, maxParameters, maxRows, maxTime } from "./limits.js";
import { type Contents, measured, type RecordedOutcome } from "./recording.js";

const resultColumns = ["status", "time_ms", "compile_ms", "benchmark_ms"];
const openingLength = 65_536;
const decimal = /^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})(e[-+]?\d{1,2})?$/i;

function isHeader(cells: readonly string[], delimiter: string): boolean {
  return delimiter !== " " && cells.length > 1 && cells.some((cell) => /^time_ms$/i.test(cell));
}

export function hasTableHeader(text: string): boolean {
  return hasHeader(text.slice(0, openingLength), isHeader);
}

export function readTable(text: string, warn: (message: string) => void): Contents {
  const lines: Row[] = [];
  readRows(text, { isHeader, warn }, (row) => {
    checkCount(lines.push(row), maxRows, "rows");
    const { header, cells, line } = row;
    if (header !== lines[0]?.header)
      throw new InterchangeError(`line ${header.line}: the columns differ from those above`);
    if (cells.length <= header.titles.findLastIndex((title) => title !== ""))
      throw new InterchangeError(`line ${line} has fewer cells than the header`);
  });
  const header = lines[0]?.header.titles;
  if (!header) return { rows: [] };
  checkCount(header.length, maxParameters + resultColumns.length, "columns");
  const repeated = header.find((name, column) => name !== "" && header.indexOf(name) < column);
  if (repeated !== undefined)
    throw new InterchangeError(`it has two columns named ${quoted(repeated)}`);

  const titles = header.map((name) => name.toLowerCase());
  const [status, time] = [titles.indexOf("status"), titles.indexOf("time_ms")];
  const columns = parameterColumns(titles, lines);
  const rows = lines.map(({ cells, plain }, row) =>
    at(`row ${row}`, () => {
      const configuration = Object.fromEntries(
        columns.map((at) => [header[at], parameterValue(plain(at, "any"), header[at])]),
      );
      return { configuration, outcome: outcomeOf(cells[status], plain(time, "measured")) };
    }),
  );
  return { rows };
}

/**
 * A column after the results is usually one more measurement, which would give the time away. It is
 * a parameter only if the rows cannot be told apart without it.
 */
function parameterColumns(titles: readonly string[], lines: readonly Row[]): number[] {
  const others = titles.flatMap((title, column) =>
    title === "" || resultColumns.includes(title) ? [] : [column],
  );
  const leading = others.filter((column) => column < titles.indexOf("time_ms"));
  if (others.length === 0) throw new InterchangeError("it has no column for a parameter");
  if (leading.length === 0 || leading.length === others.length) return others;
  const distinct = new Set(
    lines.map(({ cells }) => leading.map((column) => cells[column]).join("\0")),
  );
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
    throw new InterchangeError(`time_ms is ${quoted(time)}; expected a number such as 1.25`);
  }
  return measured(millis, undefined, 1000);
}
