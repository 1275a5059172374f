/** What can stand in a {@link code} template. */
export type Piece = string | number | false | undefined | readonly Piece[];

/**
 * Builds source text from named pieces. The template's own indentation is removed, a piece of
 * several lines keeps the indentation of the line it stands on, a list gives a line per item, and
 * a line that holds only an empty piece (`false`, `undefined`, `""` or `[]`) disappears.
 */
export function code(template: TemplateStringsArray, ...pieces: readonly Piece[]): string {
  const lines = template.join(slot).replace(/^\n/, "").trimEnd().split("\n");
  const margin = Math.min(...lines.filter((line) => line.trim()).map(indentationOf));
  let next = 0;
  return lines
    .flatMap((line) => {
      const lineBreak = `\n${" ".repeat(Math.max(0, indentationOf(line) - margin))}`;
      const filled = line
        .slice(margin)
        .replaceAll(slot, () => textOf(pieces[next++]).replace(/\n(?=.)/g, lineBreak));
      return line.includes(slot) && !filled.trim() ? [] : [filled.trimEnd()];
    })
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}

/** One result for each index from 0 up to `count`: the way to unroll. */
export function times<Result>(count: number, make: (index: number) => Result): Result[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** An expression with a constant added, written as one would by hand. */
export function plus(expression: string, offset: number): string {
  return offset === 0 ? expression : `${expression} + ${offset}`;
}

const slot = "\0";

function indentationOf(line: string): number {
  return line.length - line.trimStart().length;
}

function textOf(piece: Piece): string {
  if (piece === false || piece === undefined) return "";
  return typeof piece === "object" ? piece.map(textOf).filter(Boolean).join("\n") : String(piece);
}
