/** The suites that race a PyTorch model with `enable(model)` against itself without. */
import type { SelectorDevice } from "@kernelpick/selector";
import {
  type ComparedRow,
  failuresOf,
  formatRow,
  speedupFigures,
  summarise,
  type Target,
} from "../comparison.js";
import type { PythonProcess } from "../peers/python-process.js";
import { isWanted, type Settings, type Suite } from "../suite.js";
import { mediansInTurns } from "../timing.js";
import { keyOf, type Manner, type TorchCase } from "./cases.js";
import { exportTuned, isOnGpu, startRace } from "./tuning.js";

export interface TorchSuite {
  readonly name: string;
  readonly manner: Manner;
  readonly cases: readonly TorchCase[];
  /** The cases whose calls are tuned. */
  readonly tunedOn: readonly TorchCase[];
  readonly targets: readonly Target[];
}

interface TorchRow extends ComparedRow {
  /** Each side's relative L2 error, against the same model in a wider type. */
  readonly relativeError?: number | null;
  readonly peerRelativeError?: number | null;
  /** The calls in one step that our kernels ran. */
  readonly servedCalls?: number;
}

interface TorchResult {
  readonly device: SelectorDevice | null;
  readonly peer: string;
  readonly tuningSeconds: number;
  readonly speedup: ReturnType<typeof summarise>;
  readonly rows: readonly TorchRow[];
}

type Started = Record<"ours" | "theirs", { error: number | null; servedCalls: number }>;

const rounds = 8;
/** Rounding errors grow through a model's layers, so ours are judged by PyTorch's own. */
const allowedError = (peerError: number): number => Math.max(2 * peerError, 1e-5);

async function raceCase(
  python: PythonProcess,
  one: TorchCase,
  manner: Manner,
  settings: Settings,
): Promise<TorchRow> {
  const graphs = manner.graphs && isOnGpu(settings);
  const { ours, theirs } = await python.ask<Started>("start", { case: one, ...manner, graphs });
  if (ours.error === null || theirs.error === null || ours.error > allowedError(theirs.error)) {
    throw new Error(`our relative error is ${ours.error}, and PyTorch's is ${theirs.error}`);
  }
  const samplers = ["ours", "theirs"].map((side) => () => python.ask<number>("sample", { side }));
  const [micros = null, peerMicros = null] = await mediansInTurns(
    samplers,
    settings.smoke ? 1 : rounds,
  );
  const errors = { relativeError: ours.error, peerRelativeError: theirs.error };
  return { key: keyOf(one), micros, peerMicros, ...errors, servedCalls: ours.servedCalls };
}

async function measure(
  { cases, manner, tunedOn }: TorchSuite,
  settings: Settings,
): Promise<TorchResult> {
  const chosen = cases.filter((one) => isWanted(keyOf(one), settings));
  if (chosen.length === 0) throw new Error(`no case matches ${settings.only}`);
  const selector = await exportTuned(tunedOn, settings);
  const [python, { peer }] = await startRace(settings, selector !== undefined);
  const rows: TorchRow[] = [];
  for (const one of chosen) {
    const row = await raceCase(python, one, manner, settings).catch(
      ({ message }: Error): TorchRow => ({
        key: keyOf(one),
        micros: null,
        peerMicros: null,
        failure: message,
      }),
    );
    console.log(formatRow(row));
    rows.push(row);
  }
  python.close();
  const { devices: [device = null] = [], tuningSeconds = 0 } = selector ?? {};
  return { device, peer, tuningSeconds, speedup: summarise(rows), rows };
}

export function torchSuite(suite: TorchSuite): Suite<TorchResult> {
  return {
    name: suite.name,
    measure: (settings) => measure(suite, settings),
    figures: ({ rows }) => speedupFigures(rows, suite.targets),
    failures: ({ rows }) => failuresOf(rows),
  };
}
