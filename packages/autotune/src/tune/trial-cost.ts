import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Work } from "@kernelpick/kernels";
import { cacheMultiple, mostCopies } from "../measure/rotation.js";
import type { Job } from "../runner/runner.js";

/** Checking, sizing a sample and sampling take about this many runs of a kernel, or samples. */
const runsPerTrial = { quick: 5, slow: 3 };
/** A kernel that takes this long is sampled only once. */
const slowMicros = 30_000;
/** Checking goes over the operands about this many times, at a copy's speed. */
const passesPerTrial = 8;
const overheadMilliseconds = 4;
/** Until measured, a kernel is taken to be this far from its floor. */
const assumedGap = 2;

/** What the cost of a problem's trials depends on. */
export interface Load {
  readonly work: Work;
  readonly floorMicros: number;
  readonly bestMicros: number | undefined;
}

/** Forecasts how long a trial takes, from a simple model that the trials so far correct. */
export class TrialCost {
  readonly #sampleMicros: number;
  readonly #bytesPerMicro: number;
  readonly #rotatedBytes: number;
  /** Quick trials are mostly overhead, whose error says nothing about slow ones. */
  readonly #errors = { quick: { logSum: 0, weight: 1 }, slow: { logSum: 0, weight: 1 } };

  constructor(device: DeviceInfo, { bytesPerMicro }: Ceilings, cache: Job["cache"]) {
    const { runsOnHost, sampleMicros } = traitsOf(device);
    // On a processor, a sample need not go through all the copies.
    this.#rotatedBytes = cache === "cold" && !runsOnHost ? cacheMultiple * device.cacheBytes : 0;
    this.#sampleMicros = sampleMicros.search;
    this.#bytesPerMicro = bytesPerMicro;
  }

  trialMilliseconds(load: Load): number {
    const { kind, milliseconds } = this.#model(load);
    const { logSum, weight } = this.#errors[kind];
    return milliseconds * Math.exp(logSum / weight);
  }

  observe(load: Load, observedMilliseconds: number): void {
    const { kind, milliseconds } = this.#model(load);
    this.#errors[kind].logSum += Math.log(observedMilliseconds / milliseconds);
    this.#errors[kind].weight++;
  }

  #model({ work, floorMicros, bestMicros = assumedGap * floorMicros }: Load): {
    kind: "quick" | "slow";
    milliseconds: number;
  } {
    const rotationMicros =
      Math.min(this.#rotatedBytes, mostCopies * work.bytes) / this.#bytesPerMicro;
    const runMicros = Math.max(bestMicros, this.#sampleMicros, rotationMicros);
    const checkMicros = (passesPerTrial * work.bytes) / this.#bytesPerMicro;
    const kind = runMicros > slowMicros ? "slow" : "quick";
    const micros = runsPerTrial[kind] * runMicros + checkMicros;
    return { kind, milliseconds: overheadMilliseconds + micros / 1000 };
  }
}
