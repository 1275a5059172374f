/** Shares of the budget. The search has what these and the final races leave, or at least its own. */
const shares = {
  search: 0.3,
  comparing: 0.1,
  sampling: 0.1,
  learning: 0.1,
  validating: 0.07,
  closing: 0.03,
};

/** When each phase of a run should end, as `performance.now()` tells the time. */
export interface Timetable {
  /** The search goes on until then, whatever the final races will need. */
  readonly earliestSearchEnd: number;
  readonly comparingMilliseconds: number;
  readonly finalsEnd: number;
  /** Of the time left after the finals, the share for sampling. */
  readonly samplingShare: number;
  /** Of what that leaves, the share for learning. The rest is for validating. */
  readonly learningShare: number;
  /** After this, only the outputs are made. */
  readonly lastTrial: number;
}

/** A run that learns no tree, as for FFTs, gives its whole time to the search. */
export function timetableUntil(
  deadline: number,
  { learnsTree, hasRanges }: { readonly learnsTree: boolean; readonly hasRanges: boolean },
): Timetable {
  // Whoever gives a range wants the shapes between its samples served well.
  const sampling = shares.sampling * (hasRanges ? 2 : 1);
  const start = performance.now();
  const span = deadline - start;
  const lastTrial = deadline - shares.closing * span;
  const generalising = learnsTree ? sampling + shares.learning + shares.validating : 0;
  return {
    earliestSearchEnd: start + shares.search * span,
    comparingMilliseconds: learnsTree ? shares.comparing * span : 0,
    finalsEnd: lastTrial - generalising * span,
    samplingShare: sampling / (sampling + shares.learning + shares.validating),
    learningShare: shares.learning / (shares.learning + shares.validating),
    lastTrial,
  };
}
