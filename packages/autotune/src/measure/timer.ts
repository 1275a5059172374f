import type { Command, Device, Recording } from "@kernelpick/gpu-backend";
import type { Resources } from "../resources.js";
import { roundUp } from "../round-up.js";

/** Repeated calls of one candidate, timed together. */
export interface Timer {
  /** The time of one call, from the sample that sized the recording. */
  readonly firstMicros: number;
  /** The time of one call in a fresh sample. */
  sample(): Promise<number>;
}

/** What to time, and how long one sample should last. */
export interface TimerOptions {
  /** The commands of one call on each set of operands. */
  readonly call: (set: number) => readonly Command[];
  readonly sets: number;
  readonly sampleMicros: number;
  /** A guess at the time of one call. A good one saves the samples that would find it out. */
  readonly expectedMicros?: number;
}

const mostCalls = 4096;
/** A kernel that takes longer than this to go through every set hardly notices the cache. */
const longestRotationMicros = 20_000;
/** A search needs no further round once two have given ratios this close. */
const agreement = 1.01;

/**
 * Records more and more calls until a sample is long enough that neither the clock's step nor the
 * cost of starting it matters. A coarse clock may well read 0 at first.
 */
export async function startTimer(
  device: Device,
  { call, sets, sampleMicros, expectedMicros }: TimerOptions,
  resources: Resources,
): Promise<Timer> {
  const commands: (readonly Command[])[] = [];
  const commandsOf = (index: number): readonly Command[] => {
    commands[index % sets] ??= call(index % sets);
    return commands[index % sets] ?? [];
  };
  const guessed = expectedMicros && callsWanted(1, expectedMicros, sets, sampleMicros);
  for (let calls = guessed || 1; ; ) {
    const recorded = Array.from({ length: calls }, (_, index) => commandsOf(index)).flat();
    if (recorded.length === 0) return { firstMicros: 0, sample: async () => 0 };
    const recording: Recording = resources.hold(await device.record(recorded));
    const elapsed = await recording.measureMicros();
    const wanted = callsWanted(calls, elapsed, sets, sampleMicros);
    if (wanted <= calls) {
      const sample = async (): Promise<number> => (await recording.measureMicros()) / calls;
      return { firstMicros: elapsed / calls, sample };
    }
    calls = wanted;
  }
}

/** The time of a command that runs by itself again and again, when least disturbed. */
export async function fastestMicros(
  device: Device,
  command: Command,
  sampleMicros: number,
  resources: Resources,
): Promise<number> {
  const timer = await startTimer(
    device,
    { call: () => [command], sets: 1, sampleMicros },
    resources,
  );
  const samples = [await timer.sample(), await timer.sample(), await timer.sample()];
  return Math.max(1e-3, Math.min(...plausible(samples)));
}

/** How many calls make a sample long enough, given that `calls` of them took `elapsed`. */
export function callsFilling(sampleMicros: number, calls: number, elapsed: number): number {
  if (elapsed >= 0.7 * sampleMicros) return calls;
  return Math.min(
    mostCalls,
    Math.ceil((calls * sampleMicros) / Math.max(elapsed, sampleMicros / 64)),
  );
}

function callsWanted(calls: number, elapsed: number, sets: number, sampleMicros: number): number {
  const enough = callsFilling(sampleMicros, calls, elapsed);
  const each = Math.max(elapsed, sampleMicros / 64) / calls;
  return sets * each <= longestRotationMicros ? roundUp(enough, sets) : enough;
}

/** How the samples of a race are taken. */
export interface Sampling {
  readonly rounds: number;
  /** After this long, or once a candidate is seen to be slower than `cutoffMicros`, stop early. */
  readonly patienceMicros: number;
  readonly cutoffMicros?: number;
}

/**
 * Samples the timers in turn, round after round, so that a passing slowdown falls on all alike.
 * The order changes from round to round, since each leaves the clocks and caches to the next.
 */
export async function interleave(
  timers: readonly Timer[],
  { rounds, patienceMicros, cutoffMicros = Number.POSITIVE_INFINITY }: Sampling,
): Promise<number[][]> {
  // A lone candidate's first sample counts when it is so slow that a second would only cost time.
  const [only] = timers;
  if (
    only &&
    timers.length === 1 &&
    only.firstMicros > Math.min(2 * cutoffMicros, patienceMicros)
  ) {
    return [[only.firstMicros]];
  }
  const lanes = timers.map((timer) => ({ timer, samples: [] as number[] }));
  const start = performance.now();
  for (let round = 0; round < rounds; round++) {
    for (const { timer, samples } of round % 2 === 0 ? lanes : lanes.toReversed()) {
      samples.push(await timer.sample());
    }
    const outOfPatience = 1000 * (performance.now() - start) > patienceMicros;
    const hopeless = lanes.every(({ samples }) => Math.min(...samples) > cutoffMicros);
    if (hopeless || (outOfPatience && round + 1 >= Math.min(3, lanes.length))) break;
  }
  return lanes.map(({ samples }) => samples);
}

/**
 * Samples candidates in turns with a reference, whose samples come last. A candidate stops early if
 * it is `cutoffRatio` times slower, or if two rounds agree.
 */
export async function beside(
  candidates: readonly Timer[],
  reference: Timer,
  { rounds, patienceMicros, cutoffRatio }: Sampling & { readonly cutoffRatio: number },
): Promise<number[][]> {
  const end = performance.now() + (candidates.length * patienceMicros) / 1000;
  const lanes = candidates.map((timer) => ({ timer, samples: [] as number[] }));
  const theirs: number[] = [];
  // A first sample counts when the kernel is so slow that a second would only cost time.
  const isSlow = ({ firstMicros }: Timer): boolean => firstMicros > patienceMicros;
  const isDecided = (ours: readonly number[]): boolean => {
    const ratios = ours.map((micros, round) => micros / (theirs[round] as number));
    const agree = ratios.length > 1 && Math.max(...ratios) <= agreement * Math.min(...ratios);
    return agree || Math.min(...ours) > cutoffRatio * Math.max(...theirs);
  };
  for (let open = lanes; open.length > 0; ) {
    for (const { timer, samples } of open) {
      samples.push(isSlow(timer) ? timer.firstMicros : await timer.sample());
    }
    theirs.push(await reference.sample());
    if (theirs.length >= rounds || performance.now() > end) break;
    open = open.filter(({ timer, samples }) => !isSlow(timer) && !isDecided(samples)).reverse();
  }
  return [...lanes.map(({ samples }) => samples), theirs];
}

/** Leaves out what no clock should have said: a counter that wrapped, was reset or stood still. */
export function plausible(samples: readonly number[]): number[] {
  const sorted = samples.filter((micros) => micros > 0 && micros < 1e10).sort((a, b) => a - b);
  const middle = sorted[sorted.length >> 1];
  // Only a kernel with nothing to do takes no time.
  if (middle === undefined) return samples.filter((micros) => micros === 0);
  return samples.filter((micros) => micros > middle / 4 && micros < 1e10);
}
