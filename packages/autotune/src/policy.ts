/** The tuning policy: how a budget is shared out, and how much evidence each decision takes. */

/** Shares of the budget. The search has what these and the final races leave, or at least its own. */
export const budgetShares = {
  search: 0.25,
  comparing: 0.1,
  sampling: 0.1,
  /** More of it for whoever gives a range, and wants the shapes between its samples served well. */
  forRanges: 0.1,
  learning: 0.1,
  /** What is added if the budget is this many trials of every problem, as searches then gain little. */
  whenAmple: { sampling: 0.1, learning: 0.05, trials: 130 },
  /** And this too if the estimates guard every tree: corrections gain most by it, and take time to fit. */
  forCorrections: { sampling: 0.1, learning: 0.05 },
  validating: 0.07,
  closing: 0.03,
  /** What is left of the shares for the tree while a dominant problem is too slow for a race. */
  whenPressed: 0.3,
};

/** Estimates are rough, so they veto a kernel only at these multiples of the untuned choice's. */
export const vetoes = {
  /** It is not worth a trial. */
  hopeless: 5,
  /** Its wins on other problems say too little about this one. */
  outclassed: 1.5,
};

/** Which problems a search takes on. */
export const admission = {
  /** The trials that each needs, its race included, for a shallow search of them all. */
  trialsToCoverAll: 8,
  /** When that is out of reach, fewer problems get this many. */
  trialsAsRepresentative: 20,
  /** While others wait, no problem's least trials may take more than this share of the time. */
  greatestShare: 1 / 3,
  /** A problem with this share of the workload's time is tuned whatever lies near it. */
  dominantShare: 0.01,
  /** The others are spread over ever finer cells, in octaves along each size. */
  cellOctaves: [8, 4, 2, 1, 0.5],
};

/** What is tried on a problem before a strategy has learnt about it. */
export const warmStarts = {
  count: 12,
  /** The share of a batch that they may take. */
  batchShare: 0.7,
  /** Of what won the very same problem on other devices. */
  fromOtherDevices: 2,
  /** How many of the nearest problems' winners are looked at. */
  reach: 40,
  /** The winner of the tenth nearest problem needs an estimate a fifth better to go first. */
  nearness: 0.1,
  /** Kernels with one source, and estimates this close, most likely launch alike. */
  twinRatio: 1.005,
};

/** The search of one problem. */
export const searching = {
  /** A batch makes setting a problem up worth while, yet leaves the strategy its feedback. */
  batch: { least: 4, most: 12, milliseconds: 600 },
  /** Proposing stops this often, so that a device that has finished gets its next job. */
  sliceMilliseconds: 4,
  /** A variant's search ends after this many useless proposals in a row. */
  mostRefused: 24,
  /** A variant a fifth slower than the best gets about half as many trials. */
  greed: 4,
  /** Sampling ends early for a kernel this much slower than the best. */
  cutoffRatio: 1.25,
  /** The untuned choice is the reference, unless it takes twice the best time and this many samples more. */
  slowReferenceSamples: 4,
  /** With fewer trials than this, a search has hardly begun. */
  respectableTrials: 16,
};

/** Timing each problem's winner on the others. */
export const comparing = { passes: 4, winnersPerPass: 8, reach: 120 };

/** The final races. */
export const racing = {
  /** The search's times are rough, so those this near the best get a second look. */
  within: 1.08,
  mostContenders: 3,
  /** A race costs about this many trials of a search, and this many of its own, longer samples. */
  trialsPerRace: 7,
  samplesPerRace: 32,
  /** The shortest race runs its kernels this often in all. */
  leastRuns: 10,
  /** A gain smaller than this is not claimed. */
  leastGain: 1.01,
  /** The share of its rounds that a kernel must win to be called faster. */
  leastRoundsWon: 0.75,
  /** This gain is clear even when a disturbed round or two say otherwise. */
  beyondDoubt: 2,
  /** No problem is raced if that would take more than this share of the budget. */
  greatestShare: 0.5,
  /** A race is run again if a ratio in it is this far from the search's, or from the last race's. */
  disagreement: 1.3,
  mostRaces: 3,
};

/** When a job is given up. */
export const patience = {
  /** A kernel hangs if it takes this many ordinary trials' time, after its grace. */
  trials: 40,
  /** Until some kernel has passed, a problem may just be slow, and gets this share of the budget. */
  shareAtFirst: 0.1,
  /** No one job may take more than this share of the time that is left. */
  greatestShare: 0.6,
  /** Except the first trial of a slow problem, which was admitted because it dominates. */
  greatestFirstShare: 0.85,
  /** A software GPU finishes compiling a kernel only when it is first run. */
  graceSeconds: { software: 10, hardware: 3 },
};

/** Shapes beyond the workload's, timed to train the selector and to test it. */
export const sampling = {
  /** The most, however much time is left: a few for each tuned problem, and at least some. */
  perProblem: 16,
  atLeast: 64,
  /** Where the search has tried every kernel, and only one has passed. */
  forLoneKernel: 12,
  /** Validation times the likeliest kernels on this many, within a share of its time. */
  validating: 60,
  thoroughShare: 0.5,
  /** On up to this many in all, it races the answer against the untuned choice and the vendor's. */
  racing: 240,
  /** Fewer fresh shapes than this say less than cross-validation does. */
  leastValidated: 3,
  kernelsPerShape: 8,
  /** Where this many kernels compile at once, some that were never tried are timed too. */
  exploring: { leastCompiles: 4, kernels: 3 },
  /** They are picked from this many kernels: the fastest few of each of the nearest problems. */
  pool: { size: 100, fromEach: 4 },
  /** Shapes are kept small enough for this many to fit in the time. */
  leastShapes: 5,
  /** Every second shape is the most doubtful of this many. */
  doubtfulAmong: 6,
  /** Without a draft to doubt, that is the one where tuning gained most on this many of the nearest. */
  headroomAmong: 4,
  /** One in this many lies far from the workload, to show the tree where its winners give out. */
  farEvery: 8,
  /** Without ranges, nothing says that the sizes between problems matter, so fewer turns go there. */
  boundaryEvery: 5,
  /** How far sizes typically move from a tuned problem's, in octaves. */
  octaves: { near: 1, far: 3 },
  /** A size of 1 mostly marks a case of its own, such as no batch. */
  onesKept: 0.75,
  /** Real sizes are mostly multiples of a power of two, but not all. */
  misalignedShare: 0.07,
  /** A small size is often a count, as of tokens, whose neighbours are not aligned at all. */
  counts: { upTo: 64, share: 0.4 },
  /** The share of shapes that come from the workload's ranges, if it has any. */
  rangeShare: 0.8,
};

/** Finding where the winner changes, among problems that differ in one size. */
export const boundaries = {
  leastPoints: 3,
  /** Problems are told to differ in one size alone by setting it to this. */
  commonSize: 1024,
  /** A gap is narrow enough at this ratio of its ends. */
  finestRatio: 1.06,
  /** A kernel this near the best counts as a winner too. */
  sameWithin: 1.02,
  /** About how many round sizes in a gap are looked at. */
  candidates: 32,
  /** The far side of a boundary is at most this much further. */
  greatestStep: 8,
};

/** Learning a selector. */
export const learning = {
  /** If there is time, a budget of this many seconds learns with an effort of 1. */
  secondsPerEffort: 90,
  mostEffort: 3,
  leastEffort: 0.03,
  draftShare: 0.1,
  /** The final selector has more trials than the draft that its time is forecast from, and corrections. */
  growth: 1.4,
  /** Much of the work is fixed, so the time grows as this power of the effort. */
  timePower: 0.65,
  /** How many untimed problems are drawn at an effort of 1, within this share of the budget. */
  expected: { problems: 8000, budgetShare: 0.01 },
  /** A tree is distilled from the corrected estimates on up to this many, at an effort of 1. */
  distilledProblems: 150000,
  /** A configuration is joined with this many problems of a kind, before it is taken not to serve it. */
  witnessesPerKind: 12,
  mostWitnesses: 1000,
  /** The most useful kernels of a tree get twins for up to this many layouts. */
  mostTwinned: 64,
  mostLayouts: 16,
  /** A leaf is withdrawn if its answers on fresh shapes ran at less than this of a rival's speed. */
  withdrawnBelow: 0.96,
  /** The corrected estimate of a kernel that so lost to the vendor's library is multiplied by this. */
  withdrawnFactor: 2,
  /** Each row for an unreached problem costs every selection a comparison. */
  mostReviewed: 200,
};

/** When a tree may answer with the vendor's library. */
export const vendorLibrary = {
  /** Ours must be this many times as fast, for a leaf to prefer it. */
  margin: 1.01,
  /** A stride is misaligned unless it is a multiple of this. */
  alignment: 8,
  /** The library does not mind such a stride if it mostly took at most this multiple of the best time. */
  keepsUpWithin: 1.25,
};

/** How the estimates guard a GPU's tree. */
export const guarding = {
  /** Without corrections, an answer must be estimated at this multiple of the untuned choice's time, or less. */
  leeway: 0.98,
  /**
   * A kernel must beat its rival by so many deviations, for that to be believed. Less is asked of
   * one that is the untuned choice somewhere nearby, since its one factor serves there too.
   */
  caution: { challenger: 0.5, incumbent: 0.35, vendor: 0.55 },
  /** So many areas for each timed problem, if the effort allows. Each has a model of its own. */
  areas: { perProblem: 0.5, perEffort: 75, least: 6, drawnForEach: 96 },
  /** An area is cut into as many regions as there is time for, at first by a guess of one's time. */
  regions: { mostPerArea: 24, firstMilliseconds: 5 },
  /** The share of a tree's time that its corrections take. */
  correctingShare: 0.55,
  /** A region is known by a few of its problems, and an area by the nearest timed ones too. */
  witnesses: { perRegion: 8, perArea: 16 },
  neighbours: 60,
  /** Of a problem's timings, the first few by time and by estimate count. */
  observations: { perProblem: 10, perArea: 280 },
  /** An area weighs the best estimated on each witness, and the fastest of the nearest problems. */
  candidates: { byEstimate: 8, nearest: 16, fromEach: 3 },
  /** A region keeps the cheapest few on each witness, of the hopefuls that are so without caution. */
  hopefuls: 10,
  leaders: 5,
};

/** Trying a shipped selector's kernels on a visitor's device. */
export const shortlisting = {
  mostCandidates: 16,
  /** Of the selector's own ranking. Further down it holds mostly last resorts. */
  mostRanked: 6,
  /** Every problem gets this many trials before any gets more. */
  perTurn: 4,
  /** The final races are left the time that they need, up to this share of the budget. */
  greatestFinalsShare: 0.5,
};
