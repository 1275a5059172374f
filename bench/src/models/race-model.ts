/** Runs one model in a session of ours and in a peer's, checks that they agree, and times them in turns. */
import type { Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { createSession, type Feeds, type Session } from "@kernelpick/inference";
import type { ComparedRow } from "../comparison.js";
import { mediansInTurns } from "../timing.js";
import { fedBackAs, keyOf, type ModelCases } from "./cases.js";
import { type Lane, type Run, startLane, type Task } from "./lanes.js";
import { type ProfileSummary, summariseProfile } from "./profile.js";

export interface LoadedModel {
  start(task: Task): Promise<Lane>;
  release(): unknown;
}

/** Loads a model, whose outputs have these names. */
export type Side = (model: Uint8Array, outputs: readonly string[]) => Promise<LoadedModel>;

export interface ModelRow extends ComparedRow, Partial<ProfileSummary>, Captured {
  readonly kernel: "";
  /** The relative L2 distance between the two sides' outputs. */
  readonly relativeError?: number;
  /** From the model's bytes to its first result. Only a session's first case has them. */
  readonly startMillis?: number;
  readonly peerStartMillis?: number;
}

interface Captured {
  /** The peer's time with its graph capture, or else why that does not work. */
  readonly capturedMicros?: number;
  readonly captureFailure?: string;
}

export interface ModelRace {
  /** Its time counts towards our start, as a peer's own set-up does towards its own. */
  openDevice(): Promise<Device>;
  readonly model: ModelCases;
  readonly bytes: Uint8Array;
  readonly peer: Side;
  /** Starts the peer again with graph capture. */
  readonly capture?: (task: Task) => Promise<Lane>;
  readonly rounds: number;
}

function distanceBetween(found: Float32Array, wanted: Float32Array): number {
  if (found.length !== wanted.length) return Number.POSITIVE_INFINITY;
  let [error, size] = [0, 0];
  for (let at = 0; at < wanted.length; at++) {
    error += ((found[at] as number) - (wanted[at] as number)) ** 2;
    size += (wanted[at] as number) ** 2;
  }
  // Outputs that are all zero or NaN prove nothing, and give NaN.
  return Math.sqrt(error / size);
}

async function requireAgreement(
  ours: Lane,
  theirs: Lane,
  { allowedError = 1e-3 }: ModelCases,
): Promise<number> {
  const distance = distanceBetween(await ours.latest(), await theirs.latest());
  if (distance <= allowedError) return distance;
  throw new Error(`the two sides' outputs are ${distance.toExponential(1)} apart`);
}

async function withMillis<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function cachesOf({ outputs }: Session): string[] {
  return outputs.map(({ name }) => name).filter(fedBackAs);
}

export function runOf(session: Session): Run {
  const keepOnDevice = cachesOf(session);
  return (feeds) => session.run(feeds as Feeds, { keepOnDevice });
}

async function raceCase(
  { model, capture }: ModelRace,
  device: Device,
  task: Task,
  session: Session,
  peer: LoadedModel,
): Promise<ModelRow & { startMillis: number; peerStartMillis: number }> {
  const ours = await startLane(runOf(session), task);
  const theirs = await peer.start(task);
  const lanes = [ours, theirs];
  try {
    const first = await requireAgreement(ours, theirs, model);
    let captureFailure: string | undefined;
    try {
      const captured = cachesOf(session).length === 0 ? await capture?.(task) : undefined;
      if (captured) await requireAgreement(captured, theirs, model);
      if (captured) lanes.push(captured);
    } catch (error) {
      captureFailure = messageOf(error);
    }
    const [micros = null, peerMicros = null, capturedMicros] = await mediansInTurns(
      lanes.map(({ sample }) => sample),
      task.rounds,
    );
    for (const captured of lanes.slice(2)) await requireAgreement(captured, theirs, model);
    const relativeError = Math.max(first, await requireAgreement(ours, theirs, model));
    // A profile repeats each step, which on a processor takes longer than the race.
    const isQuick = device.info.backend !== "wasm" && !device.info.software;
    const profile = isQuick && summariseProfile(await session.profile(ours.nextFeeds() as Feeds));
    return {
      ...{
        key: keyOf(model, task),
        kernel: "",
        micros,
        peerMicros,
        relativeError,
        capturedMicros,
        captureFailure,
      },
      ...{ startMillis: ours.firstMillis, peerStartMillis: theirs.firstMillis, ...profile },
    };
  } finally {
    for (const lane of lanes) await lane.dispose();
  }
}

export function failedRows(model: ModelCases, error: unknown): ModelRow[] {
  const failure = messageOf(error);
  return model.cases.map((one) => ({
    key: keyOf(model, one),
    kernel: "",
    micros: null,
    peerMicros: null,
    failure,
  }));
}

export async function raceModel(
  race: ModelRace,
): Promise<{ device: DeviceInfo; rows: ModelRow[] }> {
  const { model, bytes, rounds } = race;
  const [device, openMillis] = await withMillis(race.openDevice);
  const [session, loadMillis] = await withMillis(() => createSession(device, bytes));
  const [peer, peerLoadMillis] = await withMillis(() =>
    race.peer(
      bytes,
      session.outputs.map(({ name }) => name),
    ),
  );
  const rows: ModelRow[] = [];
  for (const one of model.cases) {
    const task = { ...one, inputs: session.inputs, output: model.output, rounds };
    try {
      const { startMillis, peerStartMillis, ...row } = await raceCase(
        race,
        device,
        task,
        session,
        peer,
      );
      const starts = {
        startMillis: openMillis + loadMillis + startMillis,
        peerStartMillis: peerLoadMillis + peerStartMillis,
      };
      rows.push({ ...row, ...(rows.length === 0 && starts) });
    } catch (error) {
      rows.push(...failedRows({ ...model, cases: [one] }, error));
    }
  }
  await Promise.all([session.release(), peer.release()]);
  return { device: device.info, rows };
}
