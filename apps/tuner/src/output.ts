import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Prints the one document that `--json` promises. */
export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

/** A column's heading. Figures read best aligned to the right. */
export type Heading = string | { readonly right: string };

/** Prints rows in aligned columns. */
export function printTable(
  headings: readonly Heading[],
  rows: readonly (readonly (string | number)[])[],
): void {
  const titles = headings.map((heading) => (typeof heading === "string" ? heading : heading.right));
  const lines = [titles, ...rows.map((row) => row.map((cell) => printable(String(cell))))];
  const widths = titles.map((_, column) =>
    lines.reduce((width, line) => Math.max(width, line[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    typeof headings[column] === "string"
      ? cell.padEnd(widths[column] ?? 0)
      : cell.padStart(widths[column] ?? 0);
  process.stdout.write(lines.map((line) => `${line.map(pad).join("  ").trimEnd()}\n`).join(""));
}

/** Tells the user something on standard error, where it stays out of the results. */
export function note(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** Replaces a file atomically, making its folder if need be. */
export async function writeOutput(path: string, contents: string | Buffer): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, contents);
  } catch (cause) {
    throw new Error(`cannot write ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Names from users' files must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
