import type { Problem } from "@kernelpick/problem-key";

/** What a log records: a problem, or the reason why it is none. */
export type Call = { readonly count: number } & (
  | { readonly problem: Problem; readonly note?: string }
  | { readonly skipped: string }
);

/** One library's way to log calls. A record is a line, with any lines that continue it. */
export interface LogFormat {
  readonly name: string;
  /** Whether the line can only be from such a log. */
  recognises(line: string): boolean;
  /** Whether a line that is not recognised starts a record even so, once the format is known. */
  starts?(line: string): boolean;
  continues?(record: readonly string[], line: string): boolean;
  /** The record without what changes from call to call, so that a repeat need not be read again. */
  essence(record: string): string;
  read(essence: string): Call[];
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
