import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { ModelCases } from "./cases.js";
import type { ModelRow } from "./race-model.js";

/** One model's share of a suite. It is plain data, since it runs in a process or a page of its own. */
export interface Heat {
  readonly model: ModelCases;
  /** Where the model lies, with its weights. */
  readonly path: string;
  readonly rounds: number;
}

export interface HeatResult {
  readonly device?: DeviceInfo;
  /** With its version. */
  readonly peer?: string;
  readonly rows: readonly ModelRow[];
}
