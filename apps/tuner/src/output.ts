import { mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Prints the one document that `--json` promises. */
export function printJson(document: unknown): void {
  // JSON escapes only the first 32 control characters, and a terminal heeds later ones too.
  const text = JSON.stringify(document, null, 2).replace(
    /[\x7f-\x9f]/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${text}\n`);
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

/** A column's heading. Figures read best aligned to the right. */
export type Heading = string | { readonly right: string };

/** A longer cell shifts only its own row. */
const widestColumn = 110;

/** Prints rows in aligned columns. */
export function printTable(
  headings: readonly Heading[],
  rows: readonly (readonly (string | number)[])[],
): void {
  const titles = headings.map((heading) => (typeof heading === "string" ? heading : heading.right));
  const lines = [titles, ...rows].map((row) => row.map((cell) => printable(String(cell))));
  const widths = titles.map((_, column) =>
    lines
      .map((line) => line[column]?.length ?? 0)
      .reduce((width, length) => (length > widestColumn ? width : Math.max(width, length)), 0),
  );
  const pad = (cell: string, column: number): string =>
    typeof headings[column] === "string"
      ? cell.padEnd(widths[column] ?? 0)
      : cell.padStart(widths[column] ?? 0);
  process.stdout.write(lines.map((line) => `${line.map(pad).join("  ").trimEnd()}\n`).join(""));
}

/** Tells the user something on standard error, where it stays out of the results. */
export function note(message: string): void {
  process.stderr.write(`${message.split("\n").map(printable).join("\n")}\n`);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** A pipe or a device has a reader at its other end, and so has `/dev/stdout` whatever it is. */
async function isStream(path: string): Promise<boolean> {
  const status = await stat(path).catch(() => undefined);
  return status !== undefined && (!status.isFile() || /^\/dev\/(std|fd\/)/.test(path));
}

/**
 * Replaces a file atomically, making its folder if need be. Text too long to hold in memory comes
 * in pieces. An interruption leaves the old file and nothing else.
 */
export async function writeOutput(
  path: string,
  contents: string | Buffer | AsyncIterable<string>,
): Promise<void> {
  try {
    if (await isStream(path)) return await writeFile(path, contents, { flag: "a" });
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, "", { tmpfileCreated: (draft) => writeFile(draft, contents) });
  } catch (cause) {
    const isOfTheFile = cause instanceof Error && "syscall" in cause;
    throw isOfTheFile ? new Error(`cannot write ${path}: ${cause.message}`, { cause }) : cause;
  }
}

/** Writes each text into a folder, under its name. */
export async function writeFiles(
  folder: string,
  files: Readonly<Record<string, string>>,
): Promise<void> {
  for (const [name, text] of Object.entries(files)) await writeOutput(join(folder, name), text);
}

/** Names from users' files must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");
}
