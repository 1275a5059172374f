import type { Family } from "@kernelpick/kernels";
import type { Engine } from "./engine.js";
import type { Plan } from "./plan/plan.js";
import type { RuntimeOptions } from "./runtime.js";

/** Asks the caller about each kernel once, and keeps those that it refuses from being chosen. */
export class Vetting {
  readonly #engine: Engine;
  readonly #trusts: RuntimeOptions["trusts"];
  readonly #verdicts = new Map<string, Promise<boolean>>();

  constructor(engine: Engine, trusts: RuntimeOptions["trusts"]) {
    this.#engine = engine;
    this.#trusts = trusts;
  }

  /** If the answer is no, planning again gives another kernel. */
  passes({ origin: { family, kernel, problem } }: Plan): Promise<boolean> {
    const ask = async (): Promise<boolean> => {
      if ((await this.#trusts?.({ family: family as Family, kernel, problem })) ?? true)
        return true;
      this.#engine.distrust(kernel.name);
      return false;
    };
    const verdict = this.#verdicts.get(kernel.name) ?? ask();
    this.#verdicts.set(kernel.name, verdict);
    // A check that could not be made is tried again.
    return verdict.catch((error: unknown) => {
      this.#verdicts.delete(kernel.name);
      throw error;
    });
  }
}
