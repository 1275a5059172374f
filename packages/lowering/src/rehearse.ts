import type { TensorType } from "@kernelpick/problem-key";
import { evaluateExtent } from "@kernelpick/shape-inference";
import type { Sizes } from "./plan.js";
import type { Program } from "./program.js";
import type { Stage } from "./stages/stage.js";

/** What a run would do, as far as that follows from sizes alone. */
export interface Rehearsal {
  /** The stages that it goes through. */
  readonly stages: readonly Stage[];
  /** Whether they reach the end of the model. Otherwise the rest depends on data. */
  readonly isWhole: boolean;
}

/**
 * Follows a program through its stages without running anything.
 *
 * @param program - From {@link lower}.
 * @param sizes - A value for each symbol of the program's inputs.
 * @throws `ShapeError` if the model cannot take those sizes.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { lower, rehearse } from "@kernelpick/lowering";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { stages } = rehearse(lower(decodeModel(readFileSync("relu.onnx"))), { n: 8 });
 * console.log(stages.flatMap((stage) => stage.plan.steps).length); // → 1
 * ```
 */
export function rehearse({ first }: Program, sizes: Sizes): Rehearsal {
  const stages: Stage[] = [];
  for (let next: Stage | undefined = first; next; ) {
    const held = new Map<string, { type: TensorType; dims: number[] }>();
    for (const { name, type, shape } of next.held) {
      const dims = shape?.map((extent) => evaluateExtent(extent, sizes));
      if (!type || !dims?.every((extent) => extent !== undefined))
        return { stages, isWhole: false };
      held.set(name, { type, dims });
    }
    const stage: Stage = next.fit(
      (name) => held.get(name) as { type: TensorType; dims: number[] },
      { ...sizes },
    );
    stages.push(stage);
    if (stage.needs.length > 0) return { stages, isWhole: false };
    next = stage.next(new Map(), { ...sizes });
  }
  return { stages, isWhole: true };
}
