import { limits } from "../limits.js";
import { isBlankOrComment, type LineReader, lineTooLong, type Reading } from "../lines.js";
import { at, isBadInput } from "../workload-error.js";
import { aiterLog } from "./aiter.js";
import { benchLog } from "./bench.js";
import { cublasLog } from "./cublas.js";
import { cublasLtLog } from "./cublaslt.js";
import { addCall, type Call, type LogFormat } from "./log-format.js";
import { LogHabits } from "./log-habits.js";
import { miopenLog } from "./miopen.js";
import { profileLog } from "./profile.js";
import { rocblasTrace } from "./rocblas-trace.js";
import { tunableOpFile } from "./tunableop.js";

/** A TunableOp row can end in a profile entry, so it is tried first. */
const formats: readonly LogFormat[] = [
  ...[cublasLtLog, cublasLog, tunableOpFile, benchLog, miopenLog],
  ...[profileLog, rocblasTrace, aiterLog],
];

/** A remembered record keeps its whole chunk of the file alive, so only so many are kept. */
const rememberedRecords = 1000;
/** A format that gives way to a fuller one does so only within this many calls. */
const heldCalls = 10_000;

export function logFormatOf(line: string): LogFormat | undefined {
  return formats.find((format) => format.recognises(line));
}

/** Reads the records of one format, and passes over whatever else the program printed. */
export class LogReader implements LineReader {
  #format: LogFormat;
  readonly #reading: Reading;
  readonly #remembered = new Map<string, readonly Call[]>();
  #habits = new LogHabits();
  /** The calls so far, for as long as their format may still give way. */
  #held: [call: Call, source: string][] | undefined;
  #record: string[] = [];
  #recordLine = 0;
  #recordLength = 0;

  constructor(format: LogFormat, reading: Reading) {
    this.#format = format;
    this.#reading = reading;
    this.#held = format.givesWay ? [] : undefined;
  }

  line(text: string, number: number): void {
    const { name } = this.#reading;
    if (this.#record.length > 0 && this.#format.continues?.(this.#record, text)) {
      this.#record.push(text);
      this.#recordLength += text.length + 1;
      if (this.#recordLength > limits.lineLength) throw lineTooLong(`${name}:${this.#recordLine}`);
      return;
    }
    this.#readRecord();
    if (isBlankOrComment(text)) return;
    if (!this.#format.starts?.(text) && !this.#format.recognises(text)) {
      const other = logFormatOf(text);
      if (!other) return;
      if (this.#held && !other.givesWay) this.#changeTo(other, this.#held);
      else return void this.#skipLinesOf(other, `${name}:${number}`);
    }
    this.#record = [text];
    this.#recordLine = number;
    this.#recordLength = text.length;
  }

  /** A program that is killed leaves half a line, which must neither cost its log nor be a call. */
  end(isLastLineOpen: boolean): void {
    const fault = isLastLineOpen && !this.#habits.isEmpty && this.#faultOfRecord();
    if (fault) {
      const source = `${this.#reading.name}:${this.#recordLine}`;
      const reason = `the last line seems cut short: ${fault}`;
      this.#reading.warn(`${source}: skipped: ${reason}`);
      this.#reading.sink.skip({ source, reason });
    } else this.#readRecord();
    this.#release();
  }

  #faultOfRecord(): string | undefined {
    if (this.#record.length === 0) return undefined;
    const essence = this.#format.essence(this.#record.join("\n"));
    try {
      this.#format.read(essence);
      return this.#habits.lackOf(this.#format.outline(essence));
    } catch (error) {
      if (isBadInput(error)) return error.message;
      throw error;
    }
  }

  /** Libraries can log each call in two ways at once, and reading both would count it twice. */
  #skipLinesOf(other: LogFormat, source: string): void {
    const reason = `lines of a ${other.name} inside a ${this.#format.name}; give them as a file of their own`;
    this.#reading.sink.skip({ source, reason });
  }

  #changeTo(format: LogFormat, held: readonly (readonly [Call, string])[]): void {
    const former = this.#format;
    this.#format = format;
    this.#habits = new LogHabits();
    this.#remembered.clear();
    this.#held = undefined;
    for (const [, source] of held) this.#skipLinesOf(former, source);
  }

  #release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const [call, source] of held) addCall(call, source, this.#reading.sink);
  }

  #readRecord(): void {
    if (this.#record.length === 0) return;
    const source = `${this.#reading.name}:${this.#recordLine}`;
    const record = this.#record.join("\n");
    this.#record = [];
    for (const call of at(source, () => this.#callsOf(record))) {
      if (!this.#held) addCall(call, source, this.#reading.sink);
      else if (this.#held.push([call, source]) === heldCalls) this.#release();
    }
  }

  #callsOf(record: string): readonly Call[] {
    const essence = this.#format.essence(record);
    const known = this.#remembered.get(essence);
    if (known) return known;
    const calls = this.#format.read(essence);
    this.#habits.observe(this.#format.outline(essence));
    if (this.#remembered.size === rememberedRecords) this.#remembered.clear();
    this.#remembered.set(essence, calls);
    return calls;
  }
}
