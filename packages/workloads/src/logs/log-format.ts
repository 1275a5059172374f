import type { ElementType, Problem } from "@kernelpick/problem-key";
import type { WorkloadSink } from "../workload.js";

/** What a log records: a problem, or the reason why it is none. */
export type Call = { readonly count: number } & (
  | { readonly problem: Problem; readonly note?: string }
  | { readonly skipped: string }
);

/** What a record is made of, for comparison with the log's other records. */
export interface Outline {
  readonly routine?: string;
  /** The names of its arguments, in order. */
  readonly parts: readonly string[];
  /** Whether it has all that the library itself logs of any routine. */
  readonly isFull?: boolean;
}

/** One library's way to log calls. A record is a line, with any lines that continue it. */
export interface LogFormat {
  readonly name: string;
  /** Whether it says so little that any other format in the same file is read instead. */
  readonly givesWay?: boolean;
  /** Whether the line can only be from such a log. */
  recognises(line: string): boolean;
  /** Whether a line that is not recognised starts a record even so, once the format is known. */
  starts?(line: string): boolean;
  continues?(record: readonly string[], line: string): boolean;
  /** The record without what changes from call to call, so that a repeat need not be read again. */
  essence(record: string): string;
  outline(essence: string): Outline;
  read(essence: string): Call[];
}

/** The types that the first letter of a BLAS routine stands for. */
export const blasLetters: ReadonlyMap<string, ElementType> = new Map([
  ["h", "f16"],
  ["s", "f32"],
  ["d", "f64"],
  ["c", "c32"],
  ["z", "c64"],
]);

export function addCall(call: Call, source: string, sink: WorkloadSink): void {
  if ("problem" in call) sink.add({ ...call, sources: [source] });
  else sink.skip({ source, reason: call.skipped, count: call.count });
}

/** A call with a note of what its problem leaves out, if it leaves out anything. */
export function notedCall(
  problem: Problem,
  count: number,
  omissions: readonly (string | false)[],
): Call {
  const listed = omissions.filter((omission) => omission !== false);
  return listed.length === 0
    ? { problem, count }
    : { problem, count, note: `called with ${listed.join(" and ")}` };
}

export function unknownType(spelling: string, count: number): Call {
  return { skipped: `a GEMM of type ${spelling}, which no problem can describe`, count };
}
