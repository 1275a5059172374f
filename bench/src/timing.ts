import { median } from "./statistics.js";

/** Takes one sample, and resolves to the time of one call in µs. */
export type Sampler = () => Promise<number>;

export interface Elapsed {
  readonly wallMicros: number;
  /** Of all this process's threads, garbage collection included. */
  readonly cpuMicros: number;
}

/** Starts a stopwatch, and returns the function that reads it. */
export function stopwatch(): () => Elapsed {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  return () => {
    const wallMicros = 1000 * (performance.now() - start);
    const { user, system } = process.cpuUsage(usage);
    return { wallMicros, cpuMicros: user + system };
  };
}

/**
 * Node 20 has no clock for one thread's CPU time. Wall time adds other processes' turns to it, and
 * the process's CPU time adds V8's compiler threads, so this is the lesser of the two.
 */
export function threadMicrosOf({ wallMicros, cpuMicros }: Elapsed): number {
  return Math.min(wallMicros, cpuMicros);
}

export function cpuMicrosOf(work: () => unknown): number {
  const elapsed = stopwatch();
  work();
  return elapsed().cpuMicros;
}

/** Times a function on the host, in samples of about `sampleMicros`. */
export async function hostSampler(call: () => unknown, sampleMicros: number): Promise<Sampler> {
  let calls = 1;
  async function sample(): Promise<number> {
    const start = performance.now();
    for (let done = 0; done < calls; done++) {
      const result = call();
      // An await would cost a synchronous peer a share of its shortest calls.
      if (result instanceof Promise) await result;
    }
    return (1000 * (performance.now() - start)) / calls;
  }
  for (let micros = await sample(); calls * micros < sampleMicros / 2; micros = await sample()) {
    calls = Math.ceil(sampleMicros / Math.max(micros, sampleMicros / 64 / calls));
  }
  return sample;
}

/** Leaves out of each sample the share of the time in which other programs had the processor. */
export function inProcessorTime(sample: Sampler): Sampler {
  return async () => {
    const elapsed = stopwatch();
    const micros = await sample();
    const { cpuMicros, wallMicros } = elapsed();
    return (micros * cpuMicros) / wallMicros;
  };
}

/**
 * Samples each side in turn, so that a passing slowdown falls on all alike, and resolves to their
 * medians. Every other round runs backwards, since each side leaves its caches to the next.
 */
export async function mediansInTurns(
  samplers: readonly Sampler[],
  rounds: number,
): Promise<number[]> {
  const sides = samplers.map((sample) => ({ sample, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { sample, samples } of round % 2 === 0 ? sides : sides.toReversed()) {
      samples.push(await sample());
    }
  }
  return sides.map(({ samples }) => median(samples));
}
