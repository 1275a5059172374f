/* Finds what stays true of a loop's carried values, however often its body runs. */
import type { NodeContext } from "../infer/node-context.js";
import type { Pass } from "../infer/walk.js";
import {
  commonPattern,
  commonSequence,
  instantiate,
  itemPattern,
  type Pattern,
  type Sequence,
  type Tensor,
} from "../tensor.js";
import { entry } from "./common.js";

type Invariant = Pattern & { readonly sequence?: Sequence };

function weaken(invariant: Invariant, next: Tensor): Invariant {
  if (!invariant.sequence && !next.sequence) return commonPattern(invariant, next);
  return { sequence: commonSequence(invariant.sequence ?? {}, next.sequence ?? {}) };
}

/** Counts what is known. Weakening only lowers it, so an equal count means a fixed point. */
function knowledge({ shape, sequence }: Invariant): number {
  if (!sequence) return shape ? 1 + shape.filter((extent) => extent !== null).length : 0;
  const pattern = itemPattern(sequence);
  if (!pattern) return Infinity;
  const isCounted = sequence.items !== undefined || sequence.length !== undefined;
  return knowledge(pattern) + Number(isCounted);
}

/**
 * Runs the body on ever weaker descriptions of the state until it gives back no more than it got.
 * Returns that last pass, and the state after any number of iterations.
 */
export function settle(
  node: NodeContext,
  initial: readonly Tensor[],
  run: (state: readonly Tensor[]) => { pass: Pass; state: readonly Tensor[] },
): { pass: Pass; state: Tensor[] } {
  const sample = (invariant: Invariant): Tensor =>
    invariant.sequence ? { sequence: invariant.sequence } : instantiate(invariant, node);
  for (let invariants: readonly Invariant[] = initial; ; ) {
    const { pass, state } = run(invariants.map(sample));
    const weaker = invariants.map((invariant, index) => weaken(invariant, entry(state, index)));
    const isSettled = invariants.every(
      (invariant, index) => knowledge(invariant) === knowledge(entry(weaker, index)),
    );
    if (isSettled) return { pass, state: weaker.map(sample) };
    invariants = weaker;
  }
}
