import type { Problem } from "@kernelpick/problem-key";
import { numberOption, refuseTextFlags } from "../arguments.js";
import { KernelSpace, type Setting } from "../kernel-space.js";
import { Learner } from "../learn/learner.js";
import { ShapeSampler } from "../learn/shape-sampler.js";
import { sparingUnreached, untunedSelector } from "../learn/untuned-rows.js";
import { withdrawLosers } from "../learn/withdraw.js";
import { neverPassed } from "../standings.js";
import { withTimeLimit } from "../time-limit.js";
import { compareWinners, tryVendorKernels } from "./phases/compare.js";
import { confirmWinners, type Final } from "./phases/confirm.js";
import { sampleShapes } from "./phases/sample.js";
import { searchProblems } from "./phases/search.js";
import { validateSelector } from "./phases/validate.js";
import { tasksOf, weightiestFirst } from "./priorities.js";
import { type Run, startRun } from "./run.js";
import { type Learnt, summarise, summariseValidation } from "./summary.js";
import type { Task } from "./task.js";
import { Timetable } from "./timetable.js";
import type { TuneOptions, Tuning } from "./tuning.js";

/**
 * Finds the fastest kernel for each problem, and learns a selector that answers for other shapes
 * too. Every kernel is verified on the problem that it is timed on.
 *
 * @param options - The problems, the runners that measure them, the store for the trials, and the
 * budget.
 * @example
 * ```js
 * import { tune } from "@kernelpick/autotune";
 * import { startRunner } from "@kernelpick/autotune/node";
 * import { memoryStore } from "@kernelpick/kernel-cache-nearest";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const runner = await startRunner({ backend: "wasm" });
 * const { problems, selector } = await tune({
 *   problems: [{ problem: gemm({ m: 128, n: 64, k: 96 }), count: 12 }],
 *   runners: [runner],
 *   store: memoryStore(),
 *   budgetSeconds: 5,
 * });
 * runner.close();
 * console.log(problems[0].kernel, problems[0].micros, selector?.kernels.length);
 * ```
 */
export async function tune(options: TuneOptions): Promise<Tuning> {
  refuseTextFlags({ deterministic: options.deterministic, vendor: options.vendor });
  const budgetSeconds = numberOption("budgetSeconds", options.budgetSeconds);
  return withTimeLimit(1000 * budgetSeconds, options.signal, async (signal) => {
    const run = await startRun(options, signal);
    const { tasks, unsupported } = tasksOf(run, options.problems);
    const timetable = new Timetable(run, tasks, Boolean(options.ranges?.length));
    const finals = await findWinners(run, tasks, timetable, options);
    const learnt = await learnSelector(run, tasks, timetable, options);
    const interrupted = Boolean(options.signal?.aborted);
    return { ...summarise(run, tasks, { finals, learnt, interrupted }), unsupported };
  });
}

async function findWinners(
  run: Run,
  tasks: readonly Task[],
  timetable: Timetable,
  { strategy = "default", onPhase }: TuneOptions,
): Promise<Map<Task, Final>> {
  onPhase?.("searching");
  const searched = await searchProblems(run, tasks, timetable, strategy);

  onPhase?.("comparing");
  if (run.vendorMayWin) await tryVendorKernels(run, searched, timetable.finalsEnd);
  await compareWinners(run, searched, timetable.finalsStart(searched));

  onPhase?.("confirming");
  return confirmWinners(run, searched, timetable.lastTrial);
}

/**
 * The problems whose neighbours a selector will be asked about, reached or not. Those of the store's
 * earlier workloads count too, but together for no more than this one's.
 */
function servedProblems({ history, catalog }: Run, tasks: readonly Task[]): { problem: Problem }[] {
  const raced = history.trials.filter(({ stage }) => stage === "final");
  const earlier = new Set(raced.map(({ problem }) => problem));
  for (const { key } of tasks) earlier.delete(key);
  const repeats = Math.max(1, Math.ceil(earlier.size / Math.max(1, tasks.length)));
  return [
    ...Array.from({ length: repeats }, () => tasks).flat(),
    ...[...earlier].map((key) => ({ problem: catalog.schemas.parseKey(key) })),
  ];
}

async function learnSelector(
  run: Run,
  tasks: readonly Task[],
  timetable: Timetable,
  options: TuneOptions,
): Promise<Learnt> {
  const { history, signal } = run;
  const barred = neverPassed(history.trials);
  const sound: Setting = {
    ...run,
    admits: (kernel) => run.admits(kernel) && !barred.has(kernel.name),
  };
  const untried = weightiestFirst(tasks)
    .filter(({ standings }) => standings.micros.size === 0)
    .map(({ problem }) => new KernelSpace(problem, sound));
  if (!history.trials.some(({ outcome }) => outcome.status === "measured")) {
    const selector = untunedSelector(run.device, untried);
    return {
      selector,
      heldOutEfficiency: null,
      heldOutShapes: 0,
      heldOutRace: null,
      portfolio: [],
    };
  }
  const tuned = tasks.filter(({ bestMicros }) => bestMicros !== undefined);
  const sampler = new ShapeSampler(run, tuned, options.ranges ?? []);
  const expecting = new ShapeSampler(run, servedProblems(run, tasks), options.ranges ?? []);
  const learner = new Learner(run, history.trials, { ...options, tasks, sampler: expecting });

  if (!signal.aborted) {
    options.onPhase?.("sampling");
    await sampleShapes(run, sampler, learner.doubt, tuned, timetable.samplingEnd());
  }
  const learnt = learner.within(signal.aborted ? 0 : timetable.learningMilliseconds());

  options.onPhase?.("validating");
  const validation = await validateSelector(
    run,
    sampler,
    learnt.selector,
    tuned,
    timetable.lastTrial,
  );
  const { selector, withdrawn } = withdrawLosers(
    learnt.selector,
    validation.contests,
    learner.expected,
    sound,
  );
  return {
    selector: sparingUnreached(selector, untried),
    portfolio: learnt.portfolio,
    ...summariseValidation(validation, withdrawn, learnt.heldOutEfficiency),
  };
}
