/**
 * Kernels that show the best a device can do. `multiply(out, turns, factor)` only computes, and
 * `copy(to, from, vectors)` only moves memory, 16 bytes a thread.
 */
export interface CeilingKernels {
  readonly source: string;
  /** In each group of both kernels. */
  readonly threads: number;
  /** With `turns`, enough work for `multiply` to fill the device. */
  readonly groups: number;
  readonly turns: number;
  /** What one thread does in one turn. */
  readonly flopsPerTurn: number;
  /** The size of a copy that the cache cannot hold. */
  readonly copyBytes: number;
}

/** Independent chains of multiply-adds, enough of them to hide each one's latency. */
export const chains: readonly string[] = Array.from({ length: 12 }, (_, index) => `x${index}`);
const stepsPerTurn = 8;

/** The flops of one turn, where each chain is one number wide. */
export const scalarFlopsPerTurn: number = 2 * chains.length * stepsPerTurn;

/** A line of source for each chain. */
export function forEachChain(line: (chain: string, index: number) => string): string {
  return `${chains.map(line).join("\n")}\n`;
}

/** The source of one turn, given that of one chain's step. */
export function turnOf(step: (chain: string) => string): string {
  return forEachChain(step).repeat(stepsPerTurn);
}
