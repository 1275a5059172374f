/** Scores shape inference on ONNX's conformance cases, and on whole models. */
import { readdirSync, readFileSync } from "node:fs";
import { evaluateExtent, inferShapes, type Model, type Tensor } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { dataPath } from "../../paths.js";
import { readJson, readText } from "../data.js";

type Dims = Record<string, number>;

interface Expected {
  readonly dtype: string;
  readonly shape: readonly number[];
}

interface NodeCase {
  readonly model: string;
  readonly inputs: readonly { readonly name: string; readonly values?: readonly unknown[] }[];
  readonly outputs: readonly (Expected & { readonly name: string })[];
  readonly contentDependent: boolean;
}

interface ModelRuns {
  readonly runs: readonly { readonly dims: Dims; readonly tensors: Record<string, Expected> }[];
  readonly contentDependent: readonly string[];
}

/** The shares of a model's tensors that are exact, with its symbols bound and left open. */
export interface ModelScore {
  readonly name: string;
  readonly nodes: number;
  readonly bound: number;
  readonly symbolic: number;
}

export function modelPath(name: string): string {
  return dataPath("onnx/models", `${name}.onnx`);
}

export function modelNames(): string[] {
  return readdirSync(dataPath("onnx/models")).flatMap(
    (file) => /(.*)\.onnx$/.exec(file)?.[1] ?? [],
  );
}

/** `allowOpen` lets an extent that depends on data be unknown. */
function matches(
  found: Tensor | undefined,
  expected: Expected,
  dims: Dims,
  allowOpen: boolean,
): boolean {
  const extents = found?.shape?.map((extent) => evaluateExtent(extent, dims));
  return (
    found?.dtype === expected.dtype &&
    extents?.length === expected.shape.length &&
    extents.every(
      (extent, axis) => extent === expected.shape[axis] || (allowOpen && extent === undefined),
    )
  );
}

export function scoreNodeCases(): { cases: number; exact: number } {
  const lines = readText("onnx/node-cases.jsonl.gz").trim().split("\n");
  const exact = lines.filter((line) => {
    const { model, inputs, outputs, contentDependent }: NodeCase = JSON.parse(line);
    const given = inputs.flatMap(({ name, values }) =>
      values ? [[name, values.map(Number)]] : [],
    );
    const decoded = decodeModel(Buffer.from(model, "base64"));
    const { tensors } = inferShapes(decoded, { values: Object.fromEntries(given) });
    return outputs.every((output) =>
      matches(tensors.get(output.name), output, {}, contentDependent),
    );
  });
  return { cases: lines.length, exact: exact.length };
}

export function scoreModel(name: string): ModelScore {
  const model: Model = decodeModel(readFileSync(modelPath(name)));
  const { runs, contentDependent } = readJson<ModelRuns>(`onnx/models/${name}.expected.json.gz`);
  function share(isBound: boolean): number {
    const verdicts = runs.flatMap(({ dims, tensors }) => {
      const found = inferShapes(model, { dims: isBound ? dims : {}, ignoreDeclared: true }).tensors;
      return Object.entries(tensors)
        .filter(([tensor]) => !contentDependent.includes(tensor))
        .map(([tensor, expected]) => matches(found.get(tensor), expected, dims, false));
    });
    return verdicts.filter(Boolean).length / verdicts.length;
  }
  return { name, nodes: model.graph.nodes.length, bound: share(true), symbolic: share(false) };
}
