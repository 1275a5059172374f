import { type BenchRow, openTestbed } from "@kernelpick/autotune";
import type { Device } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Family, Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { copy } from "../peers/copy.js";
import { inProcessorTime, mediansInTurns } from "../timing.js";
import { type Contender, enterKernel, type OpenPeer, type Race } from "./peer.js";

/** How calls are timed, on every side alike. */
export interface Timing {
  /** Whether operands are rotated past the memory cache (the default) or left in it. */
  readonly cache?: "cold" | "warm";
  /** Whether a foreign kernel runs between calls, with its own time subtracted. */
  readonly between?: boolean;
  readonly rounds?: number;
  readonly sampleMicros?: number;
  /** Counts only the time in which this process had the processor. */
  readonly processorTime?: boolean;
}

export interface Standing {
  readonly name: string;
  readonly micros: number;
  readonly relativeError: number | null;
}

/** What a race adds to a row. The row's `peerMicros` is that of the fastest of `peers`. */
export interface RaceTimes extends Pick<BenchRow, "micros" | "relativeError"> {
  readonly peer?: string;
  readonly peerMicros?: number;
  readonly peerRelativeError?: number | null;
  readonly peers?: readonly Standing[];
  readonly copyMicros?: number;
}

/** Our side of a race. */
export interface Entry {
  readonly device: Device;
  readonly family: Family;
  readonly problem: Problem;
  readonly kernel: Kernel;
}

/** As in the tuner's finals. */
const defaultRounds = 9;

/** Verifies our kernel and every peer on one problem, and times them all in turns. */
export async function runRace(
  { device, family, problem, kernel }: Entry,
  { peers, withCopy }: { readonly peers: readonly OpenPeer[]; readonly withCopy?: boolean },
  timing: Timing,
): Promise<RaceTimes> {
  const { cache = "cold", between = false, rounds = defaultRounds } = timing;
  const { sampleMicros = traitsOf(device.info).sampleMicros.final } = timing;
  const testbed = await openTestbed(device, { family, problem, cache, between });
  const operands = family.operands(problem);
  const race: Race = { device, problem, operands, testbed, cache, between, sampleMicros };
  const contenders: Contender[] = [];
  try {
    contenders.push(await enterKernel(race, kernel));
    for (const peer of peers) contenders.push(...(await peer.enter(race)));
    const firstCopy = contenders.length;
    if (peers.length > 0 && firstCopy === 1) throw new Error("no peer takes this problem");
    if (withCopy) contenders.push(...(await (await copy.open([problem])).enter(race)));

    const samplers = contenders.map(({ sample }) =>
      timing.processorTime ? inProcessorTime(sample) : sample,
    );
    const medians = await mediansInTurns(samplers, rounds);
    const standings = contenders.map(({ name, relativeError }, index): Standing => {
      return { name, micros: medians[index] as number, relativeError };
    });
    const { micros, relativeError } = standings[0] as Standing;
    return {
      micros,
      relativeError,
      ...fastestOf(standings.slice(1, firstCopy)),
      ...(withCopy && { copyMicros: Math.min(...medians.slice(firstCopy)) }),
    };
  } finally {
    for (const contender of contenders) await contender.dispose?.();
    testbed.dispose();
  }
}

function fastestOf(peers: readonly Standing[]): Partial<RaceTimes> {
  const [best] = peers.toSorted((first, second) => first.micros - second.micros);
  if (!best) return {};
  return { peer: best.name, peerMicros: best.micros, peerRelativeError: best.relativeError, peers };
}
