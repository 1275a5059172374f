import type { Results } from "@kernelpick/report";
import { proxy, type Remote } from "comlink";
import { type Offer, offeredDevices } from "./devices.js";
import type { Download, Engine, Outline, Progress, Settings } from "./engine/engine.js";
import type { ModelTime } from "./engine/time-model.js";
import { copyOf, outdatedAmong, withNumbered } from "./files.js";
import { type Inputs, noInputs, sameInputs, servedInputs } from "./inputs.js";
import { KeptForm } from "./kept-form.js";
import { isLeased, withLease } from "./tuning-lease.js";

/** All that the page shows. */
export interface State {
  readonly inputs: Inputs;
  /** The files that the latest ones replaced, by having their names. */
  readonly replaced: readonly File[];
  /** The files that had changed on disk when the last run began. */
  readonly outdated: readonly File[];
  /** Why a file was not taken, or the form not kept. */
  readonly formError?: string;
  readonly outline?: Outline;
  readonly inputError?: string;
  readonly offers: readonly Offer[];
  readonly settings: Settings;
  readonly activity: "idle" | "reading" | "tuning" | "stopping" | "timing";
  readonly modelTimes?: readonly ModelTime[];
  readonly progress?: Progress;
  readonly results?: Results;
  /** What the results are of. */
  readonly tunedInputs?: Inputs;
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
    replaced: [],
    outdated: [],
    offers: [],
    settings: { backend: "wasm", budgetSeconds: 60 },
    activity: "reading",
    keptTrials: 0,
  };
  readonly #engine: Remote<Engine>;
  readonly #draw: (controller: Controller) => void;
  #opening: Promise<void> | undefined;
  #form: KeptForm | undefined;

  constructor(engine: Remote<Engine>, draw: (controller: Controller) => void) {
    this.#engine = engine;
    this.#draw = draw;
  }

  get isRunning(): boolean {
    return this.state.activity === "tuning" || this.state.activity === "stopping";
  }

  /** Whether there are results, and the workload has not changed since. */
  get isTuned(): boolean {
    const { results, tunedInputs = noInputs, inputs } = this.state;
    return results !== undefined && sameInputs(tunedInputs, inputs);
  }

  async open(): Promise<void> {
    this.#update({});
    this.#opening = this.#restore();
    await this.#opening;
    await this.#reporting(() => this.edit({ files: this.state.inputs.files }));
  }

  async configure(changes: Partial<Settings>): Promise<void> {
    this.#update({ settings: { ...this.state.settings, ...changes } });
    // Another device refuses other problems.
    await (changes.backend ? this.edit({}) : this.#keepForm());
  }

  async addFiles(chosen: readonly File[]): Promise<void> {
    await this.#opening;
    if (this.isRunning) return;
    this.#update({ activity: "reading", formError: undefined });
    const added: File[] = [];
    for (const file of chosen) {
      await copyOf(file).then(
        (copy) => added.push(copy),
        (error: unknown) => this.#update({ formError: messageOf(error) }),
      );
    }
    if (this.isRunning) {
      return this.#update({
        formError: "The run began before your files were read. Give them again.",
      });
    }
    const { files } = this.state.inputs;
    const replaced = files.filter(({ name }) => added.some((file) => file.name === name));
    const others = files.filter((file) => !replaced.includes(file));
    await this.edit({ files: [...others, ...added] }, replaced);
  }

  keepReplaced(): Promise<void> {
    const { replaced, inputs } = this.state;
    return this.edit({ files: replaced.reduce(withNumbered, inputs.files) });
  }

  /** Changes the workload and reads it again. A later change overtakes an earlier one's reading. */
  async edit(changes: Partial<Inputs>, replaced: readonly File[] = []): Promise<void> {
    let inputs = { ...this.state.inputs, ...changes };
    const isLatest = (): boolean => this.state.inputs === inputs;
    this.#update({ inputs, activity: "reading", modelTimes: undefined, runError: undefined });
    if (changes.files) this.#update({ replaced });
    void this.#keepForm();
    try {
      if (changes.files) {
        const symbols = await this.#engine.symbolsOf(inputs.files);
        if (!isLatest()) return;
        const dims = new Map(symbols.map((symbol) => [symbol, inputs.dims.get(symbol) ?? ""]));
        inputs = { ...inputs, dims, cases: dims.size > 0 ? inputs.cases : "" };
        this.#update({ inputs });
      }
      const outline = await this.#engine.outline(inputs, this.state.settings.backend);
      if (isLatest()) this.#update({ activity: "idle", outline, inputError: undefined });
    } catch (error) {
      if (isLatest())
        this.#update({ activity: "idle", outline: undefined, inputError: messageOf(error) });
    }
  }

  async tune(): Promise<void> {
    if (isLeased()) {
      return this.fail("Another tab is tuning, and two runs would disturb each other's times.");
    }
    const { inputs, settings } = this.state;
    this.#update({ activity: "tuning", ...noRun, tunedInputs: inputs });
    void outdatedAmong(inputs.files).then((outdated) => this.#update({ outdated }));
    await this.#reporting(() =>
      withLease(async (renew) => {
        const show = proxy((progress: Progress): void => {
          renew();
          this.#update({ progress });
        });
        this.#update({ results: await this.#engine.tune(inputs, settings, show) });
      }),
    );
    this.#update({ activity: "idle" });
  }

  async timeModels(): Promise<void> {
    const { inputs, settings } = this.state;
    const isLatest = (): boolean => this.state.inputs === inputs;
    this.#update({ activity: "timing", runError: undefined });
    await this.#reporting(async () => {
      const modelTimes = await this.#engine.timeModels(inputs, settings, this.isTuned);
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
    if (isLeased()) return this.fail("Another tab is tuning with these trials. Stop it first.");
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

  /** Fills the form with what it last held, or else with what the server offers. */
  async #restore(): Promise<void> {
    const complain = (error: unknown): undefined => {
      this.#update({ formError: messageOf(error) });
    };
    const [offers, served = noInputs] = await Promise.all([
      offeredDevices(),
      servedInputs().catch(complain),
    ]);
    this.#form = new KeptForm(served);
    const { inputs = served, settings } = (await this.#form.load().catch(complain)) ?? {};
    const { backend } = offers.find((offer) => offer.backend === settings?.backend) ?? offers[0];
    this.#update({ offers, inputs, settings: { ...this.state.settings, ...settings, backend } });
  }

  async #keepForm(): Promise<void> {
    await this.#form?.save(this.state).catch((error: unknown) => {
      this.#update({ formError: `A reload will forget this workload. ${messageOf(error)}` });
    });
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
