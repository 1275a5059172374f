import { isBlankOrComment, type LineReader, type Reading } from "./lines.js";
import { LogReader, logFormatOf } from "./logs/log-reader.js";
import { delimiterOfHeader } from "./table/header.js";
import { TableReader } from "./table/table-reader.js";
import { addTemplate, parseTemplate } from "./template.js";
import { at, WorkloadError } from "./workload-error.js";

/** Spaces are allowed only after an operation that we know, or a banner's `Device: id=0` would match. */
function isProblem(text: string, { schemas }: Reading): boolean {
  const [, op] = /^\s*(\w+)\s*:\s*\w+\s*=/.exec(text) ?? [];
  return (op !== undefined && !schemas.get(op).isOpen) || /^\s*[a-z][\w-]*:\w+=\S+\s*$/i.test(text);
}

function problemListReader(reading: Reading): LineReader {
  return {
    line(text: string, number: number): void {
      if (isBlankOrComment(text)) return;
      const source = `${reading.name}:${number}`;
      at(source, () => addTemplate(parseTemplate(text.replace(/\s#.*/, "")), source, reading));
    },
    end(): void {},
  };
}

/** Passes over titles and banners until a line shows the format, then reads that format. */
export class TextReader implements LineReader {
  readonly #reading: Reading;
  #reader: LineReader | undefined;
  #previous = "";

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  line(text: string, number: number): void {
    this.#reader ??= this.#readerFor(text, number);
    this.#reader?.line(text, number);
    this.#previous = text;
  }

  end(isLastLineOpen: boolean): void {
    if (!this.#reader) {
      throw new WorkloadError(
        `${this.#reading.name} holds no workload. Expected an ONNX model, a table whose header names m, n and k, a problem on each line, or a log of cuBLASLt, rocBLAS, hipBLASLt, MIOpen or TunableOp`,
      );
    }
    this.#reader.end(isLastLineOpen);
  }

  #readerFor(text: string, number: number): LineReader | undefined {
    if (text.includes("\0")) {
      throw new WorkloadError(
        `${this.#reading.name} is neither an ONNX model nor UTF-8 text. Save a spreadsheet or UTF-16 text as "CSV UTF-8"`,
      );
    }
    if (isBlankOrComment(text)) return undefined;
    const format = logFormatOf(text);
    if (format) return new LogReader(format, this.#reading);
    if (isProblem(text, this.#reading)) return problemListReader(this.#reading);
    const delimiter = delimiterOfHeader(text);
    if (delimiter) return new TableReader(delimiter, this.#reading);
    return /^\s*\d/.test(text) ? this.#tableUnderComment(number - 1) : undefined;
  }

  /** NumPy writes the header as a comment, and one that starts with a `#` column looks like one. */
  #tableUnderComment(headerLine: number): LineReader | undefined {
    const header = this.#previous.replace("#", "");
    const delimiter = delimiterOfHeader(header);
    if (!delimiter) return undefined;
    const reader = new TableReader(delimiter, this.#reading);
    reader.line(header, headerLine);
    return reader;
  }
}
