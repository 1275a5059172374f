import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { formatCount, formatShare, plural } from "../figures.js";
import { type Markup, markup } from "../markup.js";
import type { Results } from "../results.js";

interface Gap {
  readonly what: string;
  readonly reason: string;
  readonly flops?: number;
}

const mostReasons = 100;

/** What the figures leave out, by reason, the most arithmetic first. */
export function coverage(results: Results): Markup {
  const gaps = gapsOf(results);
  if (gaps.length === 0) return markup`<p class="card">Every problem was measured.</p>`;
  const whole =
    sum(results.problems.map(({ count, flops }) => count * flops)) +
    sum(results.skipped.map(({ flops }) => flops));
  const reasons = [...groupBy(gaps, ({ reason }) => reason)]
    .map(([reason, alike]) => ({ reason, alike, flops: sum(alike.map(({ flops }) => flops)) }))
    .sort((first, second) => second.flops - first.flops);
  const rows = reasons.slice(0, mostReasons).map(({ reason, alike, flops }) => {
    const more = alike.length > 1 && ` and ${formatCount(alike.length - 1)} more`;
    const share = flops > 0 && `; ${shareOf(flops, whole)} of the known arithmetic`;
    return markup`<li>${reason}<p><code>${alike[0]?.what}</code>${more}${share}</p></li>`;
  });
  const rest = reasons.length - mostReasons;
  return markup`<ul class="card gaps">${rows}${rest > 0 && markup`<li>… and ${plural(rest, "further reason")}</li>`}</ul>`;
}

function shareOf(part: number, whole: number): string {
  return part < whole / 1000 ? "under 0.1%" : formatShare(part / whole, 1);
}

function gapsOf({ problems, unsupported, skipped }: Results): Gap[] {
  const unmeasured = {
    predicted: "predicted and not measured, for want of time",
    failed: "no kernel passed verification",
  };
  return [
    ...problems.flatMap(({ key, status, count, flops }) =>
      status === "predicted" || status === "failed"
        ? { what: key, reason: unmeasured[status], flops: count * flops }
        : [],
    ),
    ...unsupported.map(({ key, reason }) => ({ what: key, reason })),
    ...skipped.map(({ source, reason, flops }) => ({ what: source, reason, flops })),
  ];
}

function sum(values: readonly (number | undefined)[]): number {
  return values.reduce<number>((total, value) => total + (value ?? 0), 0);
}
