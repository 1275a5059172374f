import type { Profile } from "@kernelpick/inference";

interface Cost {
  readonly problem: string;
  readonly kernel?: string;
  readonly calls: number;
  /** Of all those calls. */
  readonly micros: number;
}

/** Where our side's time goes, for whoever would shorten it. */
export interface ProfileSummary {
  readonly dispatches: number;
  /** The sum of the steps' times, each by itself. */
  readonly stepMicros: number;
  readonly peakBytes: number;
  readonly costliest: readonly Cost[];
}

const listed = 10;

export function summariseProfile({ steps, peakBytes }: Profile): ProfileSummary {
  const costs = new Map<string, Cost>();
  for (const { op, problem = op, kernel, micros } of steps) {
    const cost = costs.get(problem) ?? { problem, kernel, calls: 0, micros: 0 };
    costs.set(problem, { ...cost, calls: cost.calls + 1, micros: cost.micros + micros });
  }
  return {
    dispatches: steps.reduce((sum, { dispatches }) => sum + dispatches, 0),
    stepMicros: steps.reduce((sum, { micros }) => sum + micros, 0),
    peakBytes,
    costliest: [...costs.values()]
      .sort((first, second) => second.micros - first.micros)
      .slice(0, listed),
  };
}
