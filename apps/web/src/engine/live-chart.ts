import { sameDevice, type Trial } from "@kernelpick/kernel-cache-nearest";
import { renderProgress } from "@kernelpick/report";

/** Follows a run's trials, and draws them after the kept ones that the run goes on from. */
export class LiveChart {
  readonly fresh: Trial[] = [];
  readonly #kept: readonly Trial[];
  readonly #counts: ReadonlyMap<string, number>;
  #drawn = { trials: 0, svg: "" };

  constructor(kept: readonly Trial[], counts: ReadonlyMap<string, number>) {
    this.#kept = kept;
    this.#counts = counts;
  }

  /** All trials of the run on a device, oldest first. */
  trialsOn(device: Trial["device"]): Trial[] {
    return [...this.#kept.filter((trial) => sameDevice(trial.device, device)), ...this.fresh];
  }

  async draw(): Promise<string> {
    const [first] = this.fresh;
    const trials = this.fresh.length;
    if (first && trials > this.#drawn.trials) {
      this.#drawn = {
        trials,
        svg: await renderProgress(this.trialsOn(first.device), this.#counts),
      };
    }
    return this.#drawn.svg;
  }
}
