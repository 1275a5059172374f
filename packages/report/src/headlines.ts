/** What a run's figures do and do not say, in the same words wherever they are shown. */
import { formatCount, formatRatio, formatShare, plural } from "./figures.js";
import type { Results } from "./results.js";

/** @internal Phrases that qualify a run's headlines. */
export interface Qualifiers {
  /** What the gain covers, such as "on 97.2% of the flops". */
  readonly coverage: string;
  /** How the figure for unseen shapes was got. */
  readonly method: string;
  /** A sentence on how the selector did against its rivals on fresh shapes, if it met them. */
  readonly race?: string;
  /** Sentences on what was left undone, and on what to do about it. */
  readonly caveats: readonly string[];
}

/** @internal The phrases that go with a run's headlines, in the terminal, the report and the page. */
export function qualifiersOf(results: Results): Qualifiers {
  const { heldOutShapes, noisy } = results;
  const noise =
    "The machine is noisy: some races disagreed with the search, so gains are less certain.";
  return {
    coverage: coverageOf(results),
    method:
      heldOutShapes > 0
        ? `measured on ${plural(heldOutShapes, "fresh shape")}`
        : "cross-validated, not measured",
    race: raceOf(results),
    caveats: [...(results.partial ? [adviceOn(results)] : []), ...(noisy ? [noise] : [])],
  };
}

function coverageOf({ measuredShare: share, totals, problems, unsupported }: Results): string {
  if (share === null) {
    return `on ${totals.measured} of ${plural(problems.length + unsupported.length, "problem")}`;
  }
  if (share > 0 && share < 0.001) return "on under 0.1% of the flops";
  return `on ${formatShare(Math.floor(1000 * share) / 1000, share < 1 ? 1 : 0)} of the flops`;
}

function raceOf({ heldOutRace }: Results): string | undefined {
  if (!heldOutRace) return undefined;
  const { shapes, gain, exportGain, peerGain, withdrawn } = heldOutRace;
  const peer = peerGain === null ? "" : ` and ${formatRatio(peerGain)} the vendor library's`;
  const losers = withdrawn === 1 ? "One leaf that lost was" : `${withdrawn} leaves that lost were`;
  const [ours, exported] = [gain, exportGain].map(formatRatio);
  return [
    `On ${plural(shapes, "fresh shape")}, the selector ran at ${ours} the untuned choice's speed${peer}.`,
    ours !== exported && `An export, which has only the tree and no estimates, ran at ${exported}.`,
    withdrawn > 0 && `${losers} then withdrawn.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function adviceOn({ problems, trials }: Results): string {
  const [slowest] = problems
    .filter(({ neededSeconds }) => neededSeconds)
    .sort((first, second) => second.count * second.flops - first.count * first.flops);
  const opening = "This result is partial.";
  if (slowest?.neededSeconds) {
    const outcome = slowest.micros === null ? "was not measured" : "was only tried";
    const budget = `a budget of about ${formatCount(slowest.neededSeconds)} s`;
    return `${opening} ${slowest.key} ${outcome}, and tuning it needs ${budget}.`;
  }
  return trials.measured + trials.failed > 0
    ? `${opening} Tuning again with the same store goes on from here.`
    : `${opening} The time ran out before the first trial, so give it a longer budget.`;
}
