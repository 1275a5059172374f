import { hasHeader } from "@kernelpick/tables";
import { isBlankOrComment, type LineReader, type Reading } from "./lines.js";
import { LogReader, logFormatOf } from "./logs/log-reader.js";
import { isHeader } from "./table/header.js";
import { TableReader } from "./table/table-reader.js";
import { addTemplate, parseTemplate } from "./template.js";
import { at, WorkloadError } from "./workload-error.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a server's log holds a terminal's colours.
const colours = /\x1b\[[\d;]*m/g;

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

  line(written: string, number: number): void {
    const text = written.replace(colours, "").replaceAll("\u00a0", " ");
    this.#reader ??= this.#readerFor(text, number);
    this.#reader?.line(text, number);
    this.#previous = text;
  }

  end(isLastLineOpen: boolean): void {
    if (!this.#reader) {
      throw new WorkloadError(
        `${this.#reading.name} holds no workload. Expected an ONNX model, a Hugging Face config.json, a table whose header names m, n and k, a problem on each line, a trace of PyTorch's profiler, or a log of cuBLAS, cuBLASLt, rocBLAS, hipBLASLt, MIOpen, aiter or TunableOp`,
      );
    }
    this.#reader.end(isLastLineOpen);
  }

  #readerFor(text: string, number: number): LineReader | undefined {
    if (text.includes("\0")) {
      throw new WorkloadError(
        `${this.#reading.name} is neither an ONNX model nor text. Save a spreadsheet as "CSV UTF-8"`,
      );
    }
    if (text.trim() === "") return undefined;
    if (!isBlankOrComment(text)) {
      const format = logFormatOf(text);
      if (format) return new LogReader(format, this.#reading);
      if (isProblem(text, this.#reading)) return problemListReader(this.#reading);
    }
    if (hasHeader(text, isHeader)) return new TableReader(this.#reading);
    // A header in a comment shows itself only by the row under it.
    if (!this.#previous.includes("#") || !hasHeader(`${this.#previous}\n${text}`, isHeader))
      return undefined;
    const reader = new TableReader(this.#reading);
    reader.line(this.#previous, number - 1);
    return reader;
  }
}
