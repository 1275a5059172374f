import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Work } from "@kernelpick/kernels";
import { cacheMultiple, mostCopies } from "../measure/rotation.js";
import type { Job } from "../runner/runner.js";

/** Checking, sizing a sample and sampling take about this many runs of a kernel, or samples. */
const runsPerTrial = 5;
/** Checking goes over the operands about this many times, at a copy's speed. */
const passesPerTrial = 8;
const overheadMilliseconds = 4;
/** Until measured, a kernel is taken to be this far from its floor. */
const assumedGap = 2;

/** What the cost of a problem's trials depends on. */
export interface Load {
  readonly work: Work;
  readonly floorMicros: number;
}

/** Forecasts how long a trial takes, from a simple model that the trials so far correct. */
export class TrialCost {
  readonly #sampleMicros: number;
  readonly #bytesPerMicro: number;
  readonly #rotatedBytes: number;
  #logErrors = 0;
  #weight = 1;

  constructor(device: DeviceInfo, { bytesPerMicro }: Ceilings, cache: Job["cache"]) {
    const { runsOnHost, sampleMicros } = traitsOf(device);
    // On a processor, a sample need not go through all the copies.
    this.#rotatedBytes = cache === "cold" && !runsOnHost ? cacheMultiple * device.cacheBytes : 0;
    this.#sampleMicros = sampleMicros.search;
    this.#bytesPerMicro = bytesPerMicro;
  }

  trialMilliseconds(load: Load): number {
    return this.#model(load) * Math.exp(this.#logErrors / this.#weight);
  }

  observe(load: Load, milliseconds: number): void {
    this.#logErrors += Math.log(milliseconds / this.#model(load));
    this.#weight++;
  }

  #model({ work, floorMicros }: Load): number {
    const rotationMicros =
      Math.min(this.#rotatedBytes, mostCopies * work.bytes) / this.#bytesPerMicro;
    const runMicros = Math.max(assumedGap * floorMicros, this.#sampleMicros, rotationMicros);
    const checkMicros = (passesPerTrial * work.bytes) / this.#bytesPerMicro;
    return overheadMilliseconds + (runsPerTrial * runMicros + checkMicros) / 1000;
  }
}
