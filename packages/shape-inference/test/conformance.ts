import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { evaluateExtent, inferShapes } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { dataPath, lacksData } from "../../../test/data.js";

const unzip = (path) => gunzipSync(readFileSync(path)).toString();

export const modelNames = lacksData
  ? []
  : readdirSync(dataPath("onnx/models"))
      .filter((file) => file.endsWith(".onnx"))
      .map((file) => file.slice(0, -".onnx".length));

export const modelBytes = (name) => readFileSync(dataPath("onnx/models", `${name}.onnx`));

export const recordedRuns = (name) =>
  JSON.parse(unzip(dataPath("onnx/models", `${name}.expected.json.gz`)));

export const nodeCases = () =>
  unzip(dataPath("onnx/node-cases.jsonl.gz"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A node case's model, and the values of its small inputs. */
export function openCase({ model, inputs }) {
  const values = inputs
    .filter((input) => input.values)
    .map(({ name, values }) => [name, values.map(Number)]);
  return { model: decodeModel(Buffer.from(model, "base64")), values: Object.fromEntries(values) };
}

export function inferCase(nodeCase) {
  const { model, values } = openCase(nodeCase);
  return inferShapes(model, { values, ignoreDeclared: true });
}

/** "exact", "partial" where something is unknown and nothing false, or "wrong". */
export function verdict(tensor, expected, dims = {}) {
  const shape = tensor.shape?.map((extent) => evaluateExtent(extent, dims));
  const isWrong =
    (tensor.dtype && tensor.dtype !== expected.dtype) ||
    (shape && shape.length !== expected.shape.length) ||
    shape?.some((extent, axis) => extent !== undefined && extent !== expected.shape[axis]);
  if (isWrong) return "wrong";
  return tensor.dtype && shape && !shape.includes(undefined) ? "exact" : "partial";
}
