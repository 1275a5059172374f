import type { Phase, TuneOptions } from "@kernelpick/autotune";
import { note } from "../output.js";
import { progressBar } from "../progress.js";

/** What `tune` needs to show its progress and to hear Ctrl-C. */
export type Following = Pick<TuneOptions, "signal" | "onPhase" | "onTrial"> & { stop(): void };

/** Shows the time left. The first Ctrl-C ends the run early, and a second ends the process. */
export function follow(budgetSeconds: number): Following {
  const state = { phase: "starting" as Phase | "starting", trials: 0, left: "" };
  const elapsed = (): number => Math.min(budgetSeconds, process.uptime());
  const shown = (): typeof state => ({ ...state, left: clock(budgetSeconds - elapsed()) });
  const bar = progressBar(budgetSeconds, "{bar} {left} left, {phase}, {trials} trials", shown());
  const ticker = setInterval(() => bar.update(elapsed(), shown()), 250);
  const interruption = new AbortController();
  const signals = ["SIGINT", "SIGTERM"] as const;

  function stop(): void {
    clearInterval(ticker);
    bar.stop();
    for (const signal of signals) process.off(signal, interrupt);
  }
  function interrupt(): void {
    stop();
    note("Interrupted: finishing with the best so far.");
    interruption.abort();
  }
  for (const signal of signals) process.on(signal, interrupt);

  return {
    signal: interruption.signal,
    onPhase(phase): void {
      state.phase = phase;
    },
    onTrial(): void {
      state.trials++;
    },
    stop,
  };
}

function clock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
