import type { StockhamPlan } from "@kernelpick/fft-planner";
import { type Stage, spanWritten } from "./stages.js";

/**
 * One sweep of a group over its lines, as tasks of one butterfly each. Task j of a line reads
 * points j, j + length / radix, …, and writes points that are `spanWritten` apart. A pass of radix
 * 1 only moves points, so that the threads of a warp touch neighbouring addresses.
 */
export interface Pass {
  readonly radix: number;
  /** The length of the transforms that earlier passes over the line have finished. */
  readonly span: number;
  /** The same of earlier stages, whose twiddles multiply those of the pass. */
  readonly stageSpan: number;
  /** Whether the butterfly is followed by the convolution's filter and a second butterfly. */
  readonly turns: boolean;
  readonly spanWritten: number;
  /** Whether neighbouring threads take neighbouring lines, rather than tasks of one line. */
  readonly across: boolean;
}

/** Fewer neighbouring points than this would waste most of each memory transaction. */
const shortestRun = 4;

/** A stage's passes, in order. */
export function passesOf(stage: Stage, kernel: StockhamPlan): Pass[] {
  const { radices, length } = kernel;
  const readsAcross = stage.stride > 1 || length < stage.length;
  const writesAcross = stage.stride > 1 || spanWritten(stage) > 1;
  const sequence = stage.convolves ? [...radices, ...radices.toReversed().slice(1)] : radices;
  const isScattered = (radix = 1): boolean => radix > 1 && length / radix < shortestRun;
  const untangles = stage.target.form === "tangled";
  const stagesLoads = !readsAcross && isScattered(sequence[0]);
  const stagesStores = !writesAcross && isScattered(sequence.at(-1));

  const copy = { radix: 1, span: 1, stageSpan: 1, turns: false, spanWritten: 1, across: false };
  const endsWithCopy = untangles || stagesStores;
  let finished = 1;
  const butterflies = sequence.map((radix, index): Pass => {
    const turns = stage.convolves !== undefined && index === radices.length - 1;
    const span = finished;
    finished = (turns ? 1 : span) * radix;
    return {
      radix,
      span,
      stageSpan: index < radices.length ? stage.span : 1,
      turns,
      spanWritten: turns ? 1 : span,
      across: index === sequence.length - 1 && !endsWithCopy ? writesAcross : readsAcross,
    };
  });
  return [...(stagesLoads ? [copy] : []), ...butterflies, ...(endsWithCopy ? [copy] : [])];
}
