import { limits } from "../limits.js";
import { isBlankOrComment, type LineReader, lineTooLong, type Reading } from "../lines.js";
import { at, WorkloadError } from "../workload-error.js";
import { benchLog } from "./bench.js";
import { cublasLtLog } from "./cublaslt.js";
import type { Call, LogFormat } from "./log-format.js";
import { miopenLog } from "./miopen.js";
import { profileLog } from "./profile.js";
import { tunableOpFile } from "./tunableop.js";

/** A TunableOp row can end in a profile entry, so it is tried first. */
const formats: readonly LogFormat[] = [cublasLtLog, tunableOpFile, benchLog, miopenLog, profileLog];

/** A remembered record keeps its whole chunk of the file alive, so only so many are kept. */
const rememberedRecords = 1000;

export function logFormatOf(line: string): LogFormat | undefined {
  return formats.find((format) => format.recognises(line));
}

/** Reads the records of one format, and passes over whatever else the program printed. */
export class LogReader implements LineReader {
  readonly #format: LogFormat;
  readonly #reading: Reading;
  readonly #remembered = new Map<string, readonly Call[]>();
  #record: string[] = [];
  #recordLine = 0;
  #recordLength = 0;

  constructor(format: LogFormat, reading: Reading) {
    this.#format = format;
    this.#reading = reading;
  }

  line(text: string, number: number): void {
    const { name, sink } = this.#reading;
    if (this.#record.length > 0 && this.#format.continues?.(this.#record, text)) {
      this.#record.push(text);
      this.#recordLength += text.length + 1;
      if (this.#recordLength > limits.lineLength) throw lineTooLong(`${name}:${this.#recordLine}`);
      return;
    }
    this.#readRecord();
    if (isBlankOrComment(text)) return;
    if (this.#format.starts?.(text) || this.#format.recognises(text)) {
      this.#record = [text];
      this.#recordLine = number;
      this.#recordLength = text.length;
      return;
    }
    // Libraries can log each call in two ways at once, and reading both would count it twice.
    const other = logFormatOf(text);
    if (!other) return;
    const reason = `lines of a ${other.name} inside a ${this.#format.name}; give them as a file of their own`;
    sink.skip({ source: `${name}:${number}`, reason });
  }

  end(isLastLineOpen: boolean): void {
    try {
      this.#readRecord();
    } catch (error) {
      // A program that is killed leaves half a line, which should not cost the rest of its log.
      if (!(error instanceof WorkloadError && isLastLineOpen && this.#remembered.size > 0))
        throw error;
      const source = `${this.#reading.name}:${this.#recordLine}`;
      const cause = error.message.slice(`${source}: `.length);
      this.#reading.sink.skip({ source, reason: `the last line seems cut short: ${cause}` });
    }
  }

  #readRecord(): void {
    if (this.#record.length === 0) return;
    const { name, sink } = this.#reading;
    const source = `${name}:${this.#recordLine}`;
    const record = this.#record.join("\n");
    this.#record = [];
    for (const call of at(source, () => this.#callsOf(record))) {
      if ("problem" in call) sink.add({ ...call, sources: [source] });
      else sink.skip({ source, reason: call.skipped, count: call.count });
    }
  }

  #callsOf(record: string): readonly Call[] {
    const essence = this.#format.essence(record);
    const known = this.#remembered.get(essence);
    if (known) return known;
    const calls = this.#format.read(essence);
    if (this.#remembered.size === rememberedRecords) this.#remembered.clear();
    this.#remembered.set(essence, calls);
    return calls;
  }
}
