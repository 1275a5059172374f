import { ModelError } from "../errors.js";
import type { Extent } from "../extent/expression.js";
import type { Model } from "../graph.js";
import type { Rules } from "../rule.js";
import { builtInRules, newestOpset } from "../rules/index.js";
import type { Tensor } from "../tensor.js";
import type { Frame } from "./frame.js";
import { type InferredNode, inferredNodes } from "./inferred-node.js";
import { withValues } from "./input-values.js";
import { sortedNodes } from "./node-order.js";
import { Session } from "./session.js";
import { bindSymbols, freeInputs, modelSymbols, withInputShapes } from "./symbols.js";
import { MissingTensorError, walkGraph } from "./walk.js";

/** What a caller may add to a model. */
export interface InferenceOptions {
  /** A number for a symbol, or an expression over the others, such as `"past + seq"`. */
  readonly dims?: Readonly<Record<string, number | string>>;
  /**
   * Shapes that replace those which inputs declare, fixed ones included. A string is a symbol. The
   * model's other declared shapes no longer hold then, so they are ignored.
   */
  readonly inputShapes?: Readonly<Record<string, readonly (number | string)[]>>;
  /** The elements of inputs, in row-major order, which makes them constants. */
  readonly values?: Readonly<Record<string, readonly (number | string)[]>>;
  /** Rules for further operators. They replace built-in ones of the same name. */
  readonly rules?: Rules;
  /** Leaves an unknown operator's outputs unknown, whatever the model declares. */
  readonly ignoreDeclared?: boolean;
}

/** What inference found. */
export interface Inference {
  /** Every input, constant and node output of the main graph. */
  readonly tensors: ReadonlyMap<string, Tensor>;
  /** In the order of execution, with the nodes of subgraphs and functions among them. */
  readonly nodes: readonly InferredNode[];
  /** For each symbol that stands for an extent not known before the model runs, its node's name. */
  readonly freshSymbols: ReadonlyMap<string, string>;
  /** Unknown operators, and constants that were needed but could not be read. */
  readonly warnings: readonly string[];
}

/**
 * Infers the type and shape of every tensor. Symbols that are not bound stay in the result, whose
 * expressions then hold for each binding at which the model runs.
 *
 * @param given - The model, from `decodeModel` or written as a plain graph.
 * @param options - Values for symbols and inputs, other shapes for inputs, and rules of your own.
 * @throws {@link ShapeError} where a node's inputs contradict its operator.
 * @throws {@link ModelError} for a malformed graph, or options that do not fit it.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { inferShapes } from "@kernelpick/shape-inference";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { tensors } = inferShapes(decodeModel(readFileSync("relu.onnx")), { dims: { n: 8 } });
 * console.log(tensors.get("y")?.shape); // → [ 8 ]
 * ```
 */
export function inferShapes(given: Model, options: InferenceOptions = {}): Inference {
  checkArguments(given, options);
  const model = options.inputShapes ? withInputShapes(given, options.inputShapes) : given;
  try {
    return inferInOrder(model, options, (graph) => graph.nodes);
  } catch (error) {
    if (!(error instanceof MissingTensorError)) throw error;
    // ONNX demands that producers come first, but some optimisers do not write them so.
    return inferInOrder(model, options, sortedNodes);
  }
}

function checkArguments(model: Model, options: InferenceOptions): void {
  if (!model?.graph) throw new ModelError("inferShapes takes a model, such as decodeModel gives");
  for (const [name, value] of Object.entries(options)) {
    if (value instanceof Map) throw new ModelError(`${name} must be a plain object, not a Map`);
    if (modelSymbols(model).includes(name) && typeof value === "number")
      throw new ModelError(`"${name}" is a symbol, not an option; write { dims: { ${name}: … } }`);
  }
}

function inferInOrder(model: Model, options: InferenceOptions, order: Frame["order"]): Inference {
  const rules = options.rules
    ? new Map([...builtInRules, ...Object.entries(options.rules)])
    : builtInRules;
  const symbols = bindSymbols(model, options.dims ?? {});
  const session = new Session(
    model,
    rules,
    symbols,
    options.ignoreDeclared ?? options.inputShapes !== undefined,
  );
  const frame: Frame = {
    session,
    tensors: startingTensors(model, session, options.values ?? {}),
    opset: model.opsets?.[""] ?? newestOpset,
    order,
    depth: 0,
    unrolled: 1,
    steps: [],
    warnings: new Set(),
  };
  if (frame.opset > newestOpset) {
    frame.warnings.add(`opset ${frame.opset} is read as ${newestOpset}, the newest that is known`);
  }
  walkGraph(model.graph, frame);
  let nodes: readonly InferredNode[] | undefined;
  return {
    tensors: frame.tensors,
    // Built on demand, as keeping objects for every node makes a large graph slow to collect.
    get nodes(): readonly InferredNode[] {
      nodes ??= inferredNodes(frame);
      return nodes;
    },
    freshSymbols: session.freshSymbols,
    warnings: [...frame.warnings],
  };
}

export function startingTensors(
  model: Model,
  session: Session,
  values: Readonly<Record<string, readonly (number | string)[]>>,
): Map<string, Tensor> {
  const tensors = new Map<string, Tensor>();
  for (const input of freeInputs(model)) {
    const fresh = (): Extent => session.freshSymbol(input.name);
    tensors.set(input.name, session.declaredTensor(input, { fresh }));
  }
  for (const [name, constant] of model.graph.constants ?? []) tensors.set(name, constant);
  const inputNames = model.graph.inputs.map((input) => input.name);
  for (const [name, given] of Object.entries(values)) {
    const input = inputNames.includes(name) ? tensors.get(name) : undefined;
    if (!input) {
      throw new ModelError(`"${name}" is not an input; the inputs are ${inputNames.join(", ")}`);
    }
    tensors.set(name, withValues(name, input, given));
  }
  return tensors;
}
