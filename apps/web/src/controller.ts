import type { Results } from "@kernelpick/report";
import { proxy, type Remote } from "comlink";
import { type Offer, offeredDevices } from "./devices.js";
import type { Download, Engine, Outline, Progress, Settings } from "./engine/engine.js";
import type { ModelTime } from "./engine/time-model.js";
import { type Inputs, noInputs, servedInputs } from "./inputs.js";

/** All that the page shows. */
export interface State {
  readonly inputs: Inputs;
  readonly outline?: Outline;
  readonly inputError?: string;
  readonly offers: readonly Offer[];
  readonly settings: Settings;
  readonly activity: "idle" | "reading" | "tuning" | "stopping" | "timing";
  readonly modelTimes?: readonly ModelTime[];
  readonly progress?: Progress;
  readonly results?: Results;
  readonly runError?: string;
  readonly keptTrials: number;
}

const noRun = {
  progress: undefined,
  results: undefined,
  modelTimes: undefined,
  runError: undefined,
};

/** What the user can do. Each change of the state is drawn at once. */
export class Controller {
  state: State = {
    inputs: noInputs,
    offers: [],
    settings: { backend: "wasm", budgetSeconds: 60 },
    activity: "reading",
    keptTrials: 0,
  };
  readonly #engine: Remote<Engine>;
  readonly #draw: (controller: Controller) => void;

  constructor(engine: Remote<Engine>, draw: (controller: Controller) => void) {
    this.#engine = engine;
    this.#draw = draw;
  }

  get isRunning(): boolean {
    return this.state.activity === "tuning" || this.state.activity === "stopping";
  }

  async open(): Promise<void> {
    this.#update({});
    const offers = await offeredDevices();
    this.#update({ offers });
    this.configure({ backend: offers[0].backend });
    await this.#reporting(async () => this.edit(await servedInputs()));
  }

  configure(changes: Partial<Settings>): void {
    this.#update({ settings: { ...this.state.settings, ...changes } });
  }

  async addFiles(added: readonly File[]): Promise<void> {
    if (this.isRunning) return;
    const others = this.state.inputs.files.filter(
      ({ name }) => !added.some((file) => file.name === name),
    );
    await this.edit({ files: [...others, ...added] });
  }

  /** Changes the workload and reads it again. A later change overtakes an earlier one's reading. */
  async edit(changes: Partial<Inputs>): Promise<void> {
    let inputs = { ...this.state.inputs, ...changes };
    const isLatest = (): boolean => this.state.inputs === inputs;
    this.#update({ inputs, activity: "reading", ...noRun });
    try {
      if (changes.files) {
        const symbols = await this.#engine.symbolsOf(inputs.files);
        if (!isLatest()) return;
        const dims = new Map(symbols.map((symbol) => [symbol, inputs.dims.get(symbol) ?? ""]));
        inputs = { ...inputs, dims, cases: dims.size > 0 ? inputs.cases : "" };
        this.#update({ inputs });
      }
      const outline = await this.#engine.outline(inputs);
      if (isLatest()) this.#update({ activity: "idle", outline, inputError: undefined });
    } catch (error) {
      if (isLatest())
        this.#update({ activity: "idle", outline: undefined, inputError: messageOf(error) });
    }
  }

  async tune(): Promise<void> {
    const { inputs, settings } = this.state;
    const show = proxy((progress: Progress): void => this.#update({ progress }));
    this.#update({ activity: "tuning", ...noRun });
    await this.#reporting(async () =>
      this.#update({ results: await this.#engine.tune(inputs, settings, show) }),
    );
    this.#update({ activity: "idle" });
  }

  async timeModels(): Promise<void> {
    const { inputs, settings, results } = this.state;
    const isLatest = (): boolean => this.state.inputs === inputs;
    this.#update({ activity: "timing", runError: undefined });
    await this.#reporting(async () => {
      const modelTimes = await this.#engine.timeModels(inputs, settings, results !== undefined);
      if (isLatest()) this.#update({ modelTimes });
    });
    if (isLatest()) this.#update({ activity: "idle" });
  }

  async stop(): Promise<void> {
    this.#update({ activity: "stopping" });
    await this.#engine.stop();
  }

  async startOver(): Promise<void> {
    if (!confirm("Delete the trials that this browser has kept?")) return;
    this.#update(noRun);
    await this.#reporting(() => this.#engine.forgetTrials());
  }

  download(name: Download): Promise<void> {
    return this.#reporting(async () => {
      const href = URL.createObjectURL(new Blob([await this.#engine.contentOf(name)]));
      Object.assign(document.createElement("a"), { href, download: name }).click();
    });
  }

  fail(error: unknown): void {
    this.#update({ runError: messageOf(error) });
  }

  /** Shows what went wrong with some work, and then how many trials are kept. */
  async #reporting(work: () => Promise<void>): Promise<void> {
    const fail = (error: unknown): void => this.fail(error);
    await work().catch(fail);
    await this.#engine.countTrials().then((keptTrials) => this.#update({ keptTrials }), fail);
  }

  #update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    this.#draw(this);
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
