import type { SchemaRegistry } from "@kernelpick/problem-key";
import { limits, mebibytes } from "./limits.js";
import type { WorkloadSink } from "./workload.js";
import { WorkloadError } from "./workload-error.js";

/** The file being read, and where its problems and warnings go. */
export interface Reading {
  readonly name: string;
  readonly sink: WorkloadSink;
  readonly schemas: SchemaRegistry;
  warn(message: string): void;
}

/** Reads one format. Lines are numbered from 1. */
export interface LineReader {
  line(text: string, number: number): void;
  /** `isLastLineOpen` says that the file stops without a line break, as one cut short does. */
  end(isLastLineOpen: boolean): void;
}

export function isBlankOrComment(line: string): boolean {
  return /^\s*(#|$)/.test(line);
}

export function lineTooLong(place: string): WorkloadError {
  return new WorkloadError(`${place}: a line may be ${mebibytes(limits.lineLength)} long at most`);
}

/** Feeds the reader a text line by line, holding no more than a piece and a line of it. */
export async function readLines(
  texts: AsyncIterable<string>,
  name: string,
  reader: LineReader,
): Promise<void> {
  let number = 0;
  let open = "";
  let endedInReturn = false;
  for await (const text of texts) {
    if (text === "") continue;
    // A lone carriage return ends a line too: progress bars write them into logs.
    const lines = (endedInReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n?|\n/);
    endedInReturn = text.endsWith("\r");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    for (const line of lines) {
      if (line.length > limits.lineLength) throw lineTooLong(`${name}:${number + 1}`);
      reader.line(line, ++number);
    }
    if (open.length > limits.lineLength) throw lineTooLong(`${name}:${number + 1}`);
  }
  if (open !== "") reader.line(open, number + 1);
  reader.end(open !== "");
}
