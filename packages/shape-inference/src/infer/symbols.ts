import { attempt, ModelError } from "../errors.js";
import { substitute, symbolsOf } from "../extent/evaluate.js";
import { type Extent, symbol } from "../extent/expression.js";
import { parseExtent } from "../extent/parse.js";
import type { Declaration, Model } from "../graph.js";
import { limits } from "../limits.js";

/** The inputs that a caller supplies, with a name made up for each extent that was left open. */
export function freeInputs({ graph }: Model): Declaration[] {
  return graph.inputs
    .filter(({ name }) => !graph.constants?.has(name))
    .map((input) => {
      if (input.sequence) return input;
      const stem = input.name.replace(/\W/g, "_");
      return {
        ...input,
        shape: input.shape?.map((extent, axis) => extent ?? `${stem}_dim${axis}`),
      };
    });
}

/** The model with other shapes for some of its inputs. */
export function withInputShapes(
  model: Model,
  shapes: Readonly<Record<string, readonly (number | string)[]>>,
): Model {
  const names = freeInputs(model).map(({ name }) => name);
  const isExtent = (extent: unknown): boolean =>
    typeof extent === "string"
      ? /^\D/.test(extent)
      : Number.isSafeInteger(extent) && Number(extent) >= 0;
  for (const [name, shape] of Object.entries(shapes)) {
    if (!names.includes(name))
      throw new ModelError(`"${name}" is not an input; the inputs are ${names.join(", ")}`);
    if (!Array.isArray(shape) || !shape.every(isExtent))
      throw new ModelError(`the shape of "${name}" must be a list of whole numbers and symbols`);
  }
  const inputs = model.graph.inputs.map((input) =>
    Object.hasOwn(shapes, input.name) ? { ...input, shape: shapes[input.name] } : input,
  );
  return { ...model, graph: { ...model.graph, inputs } };
}

/**
 * The symbols in the shapes of a model's inputs. An unnamed extent is called `INPUT_dimAXIS`.
 *
 * @param model - The model, from `decodeModel`.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { modelSymbols } from "@kernelpick/shape-inference";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * console.log(modelSymbols(decodeModel(readFileSync("relu.onnx")))); // → [ 'n' ]
 * ```
 */
export function modelSymbols(model: Model): string[] {
  const extents = freeInputs(model).flatMap((input) => (input.sequence ? [] : (input.shape ?? [])));
  return [...new Set(extents.filter((extent) => typeof extent === "string"))];
}

const describeSymbols = (names: readonly string[]): string =>
  names.length > 0 ? `the model's symbols are ${names.join(", ")}` : "the model has no symbols";

/** What a symbol such as `past + 1` says of itself, if that is in terms of the model's others. */
function impliedTie(name: string, names: ReadonlySet<string>): Extent | undefined {
  try {
    const tie = parseExtent(name);
    return symbolsOf(tie).every((other) => other !== name && names.has(other)) ? tie : undefined;
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}

/**
 * What each of a model's symbols stands for, given numbers for some and expressions over the
 * others for some. One named by an expression follows it once that comes to a number.
 *
 * @param model - The model whose inputs have the symbols.
 * @param dims - A number, or an expression over the others, for some of them.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { bindSymbols } from "@kernelpick/shape-inference";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const model = decodeModel(readFileSync("relu.onnx"));
 * console.log(bindSymbols(model, { n: 8 }).get("n")); // → 8
 * ```
 */
export function bindSymbols(
  model: Model,
  dims: Readonly<Record<string, number | string>>,
): Map<string, Extent> {
  const names = new Set(modelSymbols(model));
  const given = new Map(Object.entries(dims));
  const bound = new Map<string, Extent>();

  function resolve(name: string, path: readonly string[]): Extent {
    if (!names.has(name)) {
      throw new ModelError(`"${name}" is not a symbol; ${describeSymbols([...names])}`);
    }
    if (path.includes(name) || path.length > limits.nesting) {
      throw new ModelError(`symbols are tied in a circle: ${[...path, name].join(" → ")}`);
    }
    const value = bound.get(name) ?? resolveAfresh(name, path);
    bound.set(name, value);
    return value;
  }

  function resolveAfresh(name: string, path: readonly string[]): Extent {
    const follow = (tie: Extent): Extent | undefined =>
      attempt(() => substitute(tie, (other) => resolve(other, [...path, name])));
    const binding = given.get(name);
    if (binding === undefined) {
      const tie = impliedTie(name, names);
      const implied = tie === undefined ? undefined : follow(tie);
      return typeof implied === "number" && implied >= 0 ? implied : symbol(name);
    }
    const value = follow(typeof binding === "string" ? parseExtent(binding) : Number(binding));
    if (typeof value === "object") return value;
    if (value === undefined || !Number.isInteger(value) || value < 0 || value > limits.symbol) {
      throw new ModelError(
        `${name} must be a whole number from 0 to ${limits.symbol}, not ${value ?? binding}`,
      );
    }
    return value;
  }

  for (const name of given.keys()) resolve(name, []);
  return new Map([...names].map((name) => [name, resolve(name, [])]));
}
