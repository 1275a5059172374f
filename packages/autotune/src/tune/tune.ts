import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, seededRandom } from "@kernelpick/kernels";
import { formatProblem } from "@kernelpick/problem-key";
import { learnSelector } from "@kernelpick/selector";
import { Catalog } from "../catalog.js";
import { refusalOn } from "../refusal.js";
import { vendorPeerFor } from "../runner/peer.js";
import { tablesOf } from "../timing-tables.js";
import { type Final, finalsMilliseconds, type Rival, runFinals } from "./finals.js";
import { explore, validate } from "./generalise.js";
import { Logbook } from "./logbook.js";
import { Pace } from "./pace.js";
import { spreadWinners } from "./portfolio.js";
import type { Run } from "./run.js";
import { ShapeSampler } from "./sampling.js";
import { searchPhase } from "./search-phase.js";
import { geometricMean, isBarelySearched, summariseFailures, summariseProblem } from "./summary.js";
import { Target } from "./target.js";
import type { TuneOptions, Tuning } from "./tuning.js";
import { tryVendorKernels } from "./vendor-trials.js";

/** Shares of the budget. The search has what these and the final races leave. */
const shares = {
  comparing: 0.1,
  sampling: 0.12,
  validating: 0.07,
  closing: 0.03,
  leastSearch: 0.3,
};
/** Shapes to sample, however much time is left: a few for each tuned problem, and at least this. */
const sampling = { perProblem: 8, least: 64, validating: 60 };
/** Fewer fresh shapes than this say less than cross-validation does. */
const leastValidated = 3;

type Learnt = ReturnType<typeof learnSelector>;

/**
 * Finds the fastest kernel for each problem, and learns a selector that answers for other shapes
 * too. Every kernel is verified on the problem that it is timed on.
 */
export async function tune(options: TuneOptions): Promise<Tuning> {
  const trials: Trial[] = [];
  const run = await startRun(options, trials);
  const { targets, unsupported } = sortOut(run, options.problems);
  for (const op of new Set(targets.map(({ problem }) => problem.op))) {
    await run.logbook.load(op, run.catalog, run.admits);
  }
  const counts = new Map(targets.map(({ key, count }) => [key, count]));
  const reused = run.logbook.trials.filter(({ problem }) => counts.has(problem)).length;

  const span = run.deadline - performance.now();
  const generalises = targets.some(({ family }) => !family.exactOnly);
  const share = (phase: keyof typeof shares): number =>
    generalises || phase === "closing" || phase === "leastSearch" ? shares[phase] * span : 0;
  const lastTrial = run.deadline - share("closing");
  const finalsEnd = lastTrial - share("sampling") - share("validating");
  const finals = await findWinners(run, targets, options, { finalsEnd, share });

  const learn = (): Learnt | undefined => {
    const tables = tablesOf(run.logbook.trials, run.catalog, counts);
    const measured = tables.some(({ rows }) =>
      rows.some((row) => Object.values(row.micros).some(Number.isFinite)),
    );
    return measured
      ? learnSelector(tables, { maxKernels: options.maxKernels, seed: options.seed })
      : undefined;
  };
  const { learnt, efficiencies } = await generalise(
    run,
    [...finals.keys()],
    options,
    learn,
    lastTrial,
  );

  const problems = targets.map((target) =>
    summariseProblem(target, finals.get(target), learnt?.selector ?? null),
  );
  const failures = summariseFailures(trials);
  const failed = failures.reduce((sum, { count }) => sum + count, 0);
  const validated = efficiencies.length >= leastValidated;
  return {
    device: run.device,
    ceilings: run.ceilings,
    cache: run.cache,
    partial:
      Boolean(options.signal?.aborted) ||
      targets.some((target) => !finals.has(target) || isBarelySearched(target)),
    trials: { measured: trials.length - failed, reused, failed },
    failures,
    problems,
    unsupported,
    heldOutEfficiency: validated
      ? geometricMean(efficiencies)
      : (learnt?.heldOutEfficiency ?? null),
    heldOutShapes: validated ? efficiencies.length : 0,
    portfolio: learnt?.portfolio ?? [],
    selector: learnt?.selector ?? null,
  };
}

async function startRun(options: TuneOptions, trials: Trial[]): Promise<Run> {
  const { runners, store, cache = "cold", deterministic = false } = options;
  const milliseconds = Math.min(Math.max(0, Math.ceil(1000 * options.budgetSeconds)), 2 ** 31 - 1);
  const deadline = performance.now() + milliseconds;
  const signals = [AbortSignal.timeout(milliseconds), ...(options.signal ? [options.signal] : [])];
  const { device } = runners[0];
  const ceilings = await runners[0].ceilings();
  return {
    runners,
    device,
    ceilings,
    catalog: new Catalog(options.families ?? builtInFamilies),
    logbook: new Logbook(store, device, cache),
    pace: new Pace(device.backend, ceilings),
    cache,
    random: seededRandom(options.seed ?? 1),
    deadline,
    signal: AbortSignal.any(signals),
    admits: (entrant) => !deterministic || ("source" in entrant && entrant.deterministic),
    onTrials(recorded): void {
      trials.push(...recorded);
      for (const trial of recorded) options.onTrial?.(trial);
    },
  };
}

function sortOut(
  run: Run,
  problems: TuneOptions["problems"],
): { targets: Target[]; unsupported: Tuning["unsupported"] } {
  const targets: Target[] = [];
  const unsupported: { key: string; reason: string }[] = [];
  for (const { problem, count = 1 } of problems) {
    const reason = refusalOn(run.device, problem, run.catalog.families);
    if (reason) unsupported.push({ key: formatProblem(problem), reason });
    else targets.push(new Target(run, problem, count));
  }
  return { targets, unsupported };
}

async function findWinners(
  run: Run,
  targets: readonly Target[],
  { strategy = "default", vendor, deterministic, onPhase }: TuneOptions,
  { finalsEnd, share }: { finalsEnd: number; share(phase: keyof typeof shares): number },
): Promise<Map<Target, Final>> {
  const start = performance.now();
  const rival: Rival = {
    peerFor: (op) => vendorPeerFor(run.device, op),
    mayWin: Boolean(vendor) && !deterministic,
  };
  const comparing =
    targets.length > 1 || rival.mayWin ? share("comparing") * (rival.mayWin ? 2 : 1) : 0;
  const finalsStart = (admitted: readonly Target[]): number =>
    finalsEnd - finalsMilliseconds(admitted) / run.runners.length;

  onPhase?.("searching");
  const searched = await searchPhase(run, targets, {
    milliseconds: finalsEnd - start - comparing,
    end: (admitted) => Math.max(start + share("leastSearch"), finalsStart(admitted) - comparing),
    strategy,
  });
  onPhase?.("comparing");
  if (rival.mayWin) await tryVendorKernels(run, searched, rival, finalsEnd);
  await spreadWinners(run, searched, finalsStart(searched));
  onPhase?.("confirming");
  return runFinals(run, searched, rival, run.deadline - share("closing"));
}

/** Learns a selector, improves it on sampled shapes, and measures it on further ones. */
async function generalise(
  run: Run,
  tuned: readonly Target[],
  { ranges = [], onPhase }: TuneOptions,
  learn: () => Learnt | undefined,
  end: number,
): Promise<{ learnt?: Learnt; efficiencies: number[] }> {
  const start = performance.now();
  const first = learn();
  const learning = performance.now() - start;
  if (!first || run.signal.aborted) return { learnt: first, efficiencies: [] };
  const sampler = new ShapeSampler(run, tuned, ranges);

  // Learning again takes longer, on more shapes, and must leave time to validate.
  const spare = end - performance.now() - 2 * learning;
  let learnt = first;
  if (spare > 0) {
    onPhase?.("sampling");
    await explore(run, sampler, first.doubt, {
      shapes: Math.max(sampling.least, sampling.perProblem * tuned.length),
      end: performance.now() + (spare * shares.sampling) / (shares.sampling + shares.validating),
    });
    learnt = learn() ?? first;
  }
  onPhase?.("validating");
  const allowance = { shapes: sampling.validating, end };
  return { learnt, efficiencies: await validate(run, sampler, learnt.selector, allowance) };
}
