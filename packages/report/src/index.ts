/** One problem's row. Times are null where they were not measured. */
export interface ReportRow {
  readonly key: string;
  readonly count: number;
  readonly kernel: string | null;
  readonly micros: number | null;
  readonly defaultMicros: number | null;
  readonly peerMicros: number | null;
  readonly floorMicros: number;
}

/** A run's results as one HTML page. */
export function renderReport(run: {
  readonly device: { readonly name: string };
  readonly problems: readonly ReportRow[];
}): string {
  const text = (value: unknown): string =>
    String(value ?? "").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const line = (tag: string, cells: readonly unknown[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${text(cell)}</${tag}>`).join("")}</tr>`;
  const rows = run.problems.map(({ key, count, kernel, ...times }) => {
    const micros = [times.defaultMicros, times.micros, times.floorMicros, times.peerMicros];
    return line("td", [key, count, ...micros.map((value) => value?.toFixed(1)), kernel]);
  });
  const headings = ["Problem", "Calls", "Untuned µs", "Tuned µs", "Floor µs", "Peer µs", "Kernel"];
  return `<!doctype html>
<meta charset="utf-8">
<title>kernelpick</title>
<h1>${text(run.device.name)}</h1>
<table>${[line("th", headings), ...rows].join("\n")}</table>
`;
}
