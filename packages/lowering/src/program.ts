import type { TensorType } from "@kernelpick/problem-key";
import { type InferenceOptions, type Model, type Shape, symbol } from "@kernelpick/shape-inference";
import { NodeInference, newestOpset } from "@kernelpick/shape-inference/stepwise";
import type { Target } from "./plan.js";
import { Context, storedType } from "./stages/context.js";
import { tasksOf } from "./stages/inline.js";
import { Stage } from "./stages/stage.js";
import type { Slot } from "./stages/state.js";
import { requireSupport } from "./stages/support.js";

/** An input or an output of a model. */
export interface ProgramTensor {
  /** Its name. */
  readonly name: string;
  /** The type of its elements. */
  readonly type: TensorType;
  /** Its extents, as the model states them; none if it does not even state the rank. */
  readonly shape: Shape;
  /** Whether the model states the rank. */
  readonly hasRank: boolean;
}

/** A lowered model. */
export interface Program {
  /** What the caller supplies. */
  readonly inputs: readonly ProgramTensor[];
  /** What it gives. */
  readonly outputs: readonly ProgramTensor[];
  /** Where a run starts. */
  readonly first: Stage;
}

/** What a caller may fix beforehand, as for `inferShapes`. */
export type LoweringOptions = Pick<InferenceOptions, "dims" | "values">;

/**
 * Lowers a model to the kernel calls that run it. It reads no weight, and the sizes that are not
 * fixed stay symbols.
 *
 * @param model - From `decodeModel`, with `keepData` if it is to be run.
 * @param target - What the device has kernels for.
 * @param options - Sizes and values to fix.
 * @throws {@link UnsupportedError} for an operator, an attribute or a type that cannot be run.
 * @throws `ModelError` for a model that contradicts itself or the options.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { lower } from "@kernelpick/lowering";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { first } = lower(decodeModel(readFileSync("relu.onnx")));
 * for (const step of first.plan.steps) console.log(step.op); // → elementwise
 * ```
 */
export function lower(model: Model, target: Target = {}, options: LoweringOptions = {}): Program {
  requireSupport(model);
  const { graph } = model;
  const slots = new Map<string, Slot>();
  const inputs: ProgramTensor[] = [];
  for (const [name, tensor] of new NodeInference(model, options.dims).startingTensors(
    options.values,
  )) {
    const type = graph.constants?.has(name) ? undefined : storedType(name, tensor);
    slots.set(name, { tensor, held: type && { type } });
    if (type)
      inputs.push({ name, type, shape: tensor.shape ?? [], hasRank: tensor.shape !== undefined });
  }
  const tasks = tasksOf(graph, model.opsets?.[""] ?? newestOpset);
  const first = new Stage(new Context(model, target), {
    tasks,
    slots,
    known: new Map(),
    outputs: graph.outputs,
  });
  // Whatever is refused in a stage that every run reaches is refused now.
  const stages = [first];
  for (const { successor } of stages) if (successor) stages.push(successor);

  const outputs = graph.outputs.map((name): ProgramTensor => {
    const declared = graph.declared?.findLast((each) => each.name === name);
    const found = [...stages.flatMap(({ plan }) => plan.outputs), ...inputs].find(
      (each) => each.name === name,
    );
    const stated = declared?.shape?.map((extent, axis) =>
      typeof extent === "number" ? extent : symbol(extent ?? `${name}_dim${axis}`),
    );
    const shape = stated ?? found?.shape;
    const type = found && ("type" in found ? found.type : found.storage.type);
    return {
      name,
      type: type ?? storedType(name, { dtype: declared?.dtype }),
      shape: shape ?? [],
      hasRank: shape !== undefined,
    };
  });
  return { inputs, outputs, first };
}
