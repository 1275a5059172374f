import { type Phase, refusalOn, type Tuning } from "@kernelpick/autotune";
import { tuneInBrowser } from "@kernelpick/autotune/browser";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies } from "@kernelpick/kernels";
import { type Results, renderReport, resultsOf } from "@kernelpick/report";
import { exportSelector, formatSelector, type Selector } from "@kernelpick/selector";
import { mergeCases } from "@kernelpick/workloads";
import type { Inputs } from "../inputs.js";
import { type Assignment, modelsAmong, readAssignment, symbolsOf } from "./assignment.js";
import { type Backend, describeDevice } from "./device.js";
import { countTrials, database, forgetTrials, trialsAsText, withStore } from "./kept-trials.js";
import { LiveChart } from "./live-chart.js";
import type { ModelTime } from "./time-model.js";

/** What a workload holds, for the page to list. */
export interface Outline {
  readonly problems: readonly { key: string; count: number; refusal: string | undefined }[];
  readonly skipped: number;
  readonly hasModel: boolean;
  readonly warnings: readonly string[];
}

export interface Settings {
  readonly backend: Backend;
  readonly budgetSeconds: number;
}

export interface Progress {
  readonly phase: Phase | "starting";
  readonly seconds: number;
  readonly trials: number;
  /** SVG, or nothing before the first time is in. */
  readonly chart: string;
}

export type Download = "selector.json" | "selector.ts" | "report.html" | "trials.jsonl";

const progressMilliseconds = 1000;

/** All the page's work, done in a worker so that the page itself never stalls. */
export class Engine {
  readonly symbolsOf = symbolsOf;
  readonly countTrials = countTrials;
  readonly forgetTrials = forgetTrials;
  #stop = new AbortController();
  #last: { selector: Selector; report: () => Promise<string> } | undefined;

  async outline(inputs: Inputs, backend: Backend): Promise<Outline> {
    const warnings: string[] = [];
    const { workload, families } = await readAssignment(inputs, (text) => warnings.push(text));
    const device = await describeDevice(backend);
    const problems = mergeCases(workload).entries.map(({ problem, count }) => ({
      key: workload.schemas.format(problem),
      count,
      refusal: refusalOn(device, problem, [...families, ...builtInFamilies]),
    }));
    const hasModel = (await modelsAmong(inputs.files)).length > 0;
    return { problems, skipped: workload.skipped.length, hasModel, warnings };
  }

  /** `isTuned` says whether the last tuning was of these inputs. */
  async timeModels(inputs: Inputs, { backend }: Settings, isTuned: boolean): Promise<ModelTime[]> {
    const { timeModels } = await import("./time-model.js");
    const selector = isTuned ? this.#last?.selector : undefined;
    const isForDevice = selector?.devices.some((device) => device.backend === backend);
    return timeModels(inputs, backend, isForDevice ? selector : undefined);
  }

  async tune(
    inputs: Inputs,
    settings: Settings,
    show: (progress: Progress) => void,
  ): Promise<Results> {
    this.#stop = new AbortController();
    const start = performance.now();
    const seconds = (): number => Math.round((performance.now() - start) / 100) / 10;
    const assignment = await readAssignment(inputs, () => undefined);
    const { workload, families } = assignment;
    const problems = mergeCases(workload).entries;
    const counts = new Map(
      problems.map(({ problem, count }) => [workload.schemas.format(problem), count]),
    );
    const live = new LiveChart(await withStore((store) => store.find()), counts);
    let phase: Progress["phase"] = "starting";
    const tell = async (): Promise<void> =>
      show({ chart: await live.draw(), phase, seconds: seconds(), trials: live.fresh.length });

    const ticker = setInterval(tell, progressMilliseconds);
    const { selector, ...tuning } = await tuneInBrowser({
      ...settings,
      problems,
      ranges: workload.ranges,
      families,
      database,
      worker: () => trialWorker(assignment),
      signal: this.#stop.signal,
      onPhase: (next) => {
        phase = next;
      },
      onTrial: (trial) => live.fresh.push(trial),
    }).finally(() => clearInterval(ticker));
    await tell();
    if (!selector) throw new Error(whyNothingWasTuned(tuning, live.trialsOn(tuning.device)));

    const { partial, cache, device } = tuning;
    const tuningSeconds = seconds();
    const results = resultsOf(tuning, workload, tuningSeconds);
    this.#last = {
      selector: { ...selector, tuningSeconds, partial, cache },
      report: () => renderReport(results, { trials: live.trialsOn(device), selector }),
    };
    return results;
  }

  stop(): void {
    this.#stop.abort();
  }

  async contentOf(name: Download): Promise<string> {
    if (name === "trials.jsonl") return trialsAsText();
    if (!this.#last) throw new Error("nothing has been tuned yet");
    const { selector, report } = this.#last;
    if (name === "report.html") return report();
    return name === "selector.ts" ? exportSelector(selector, "ts") : formatSelector(selector);
  }
}

function trialWorker({ modules }: Assignment): Worker {
  const worker = new Worker(new URL("./trial-worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(modules);
  return worker;
}

/** A resumed run may try nothing, since kept trials already speak against every kernel. */
function whyNothingWasTuned(
  { problems, unsupported, failures: [failure] }: Omit<Tuning, "selector">,
  trials: readonly Trial[],
): string {
  if (failure) return `No kernel passed. The first was ${failure.cause}: ${failure.reason}`;
  if (problems.length === 0) {
    const reasons = unsupported.slice(0, 1).map(({ key, reason }) => `${key}: ${reason}`);
    return ["This device can run none of the problems.", ...reasons].join(" ");
  }
  const keys = new Set(problems.map(({ key }) => key));
  const verdicts = trials.flatMap(({ problem, outcome }) =>
    keys.has(problem) && outcome.status !== "measured"
      ? `The last was ${outcome.status}: ${outcome.reason}`
      : [],
  );
  return [
    "Every kernel failed in an earlier run. Correct it and drop it again, or start over to repeat the trials.",
    ...verdicts.slice(-1),
  ].join(" ");
}
