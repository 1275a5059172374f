import { ModelError } from "../errors.js";
import type { Attribute, Attributes, Graph, GraphNode, LocalFunction, Model } from "../graph.js";
import { limits } from "../limits.js";
import { decodePlainAttribute } from "./decode-attribute.js";
import { decodeSparseTensor, decodeTensor, type ExternalReader } from "./decode-tensor.js";
import { decodeDeclaration, decodeType } from "./decode-type.js";
import { fields } from "./fields.js";
import { Message } from "./message.js";

/** How to read a model. */
export interface DecodeOptions {
  /** Fetches small constants that are stored outside the model. Weights are never asked for. */
  readonly readExternal?: ExternalReader;
  /** Gives every constant its `data`, which is a view of the model's bytes where it can be. */
  readonly keepData?: boolean;
}

interface Context extends DecodeOptions {
  readonly depth: number;
}

/**
 * Reads an ONNX file's bytes as a plain model. Without `keepData`, the result keeps no reference
 * to them.
 *
 * @param bytes - The whole file.
 * @param options - A reader of external data, and whether to keep each constant's bytes.
 * @throws `ModelError` if the bytes are not a whole model.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { graph } = decodeModel(readFileSync("relu.onnx"));
 * console.log(graph.nodes[0].operator); // → Relu
 * ```
 */
export function decodeModel(bytes: Uint8Array, options?: DecodeOptions): Model;
/**
 * The same, from a buffer or any view of one.
 *
 * @param file - The whole file.
 * @param options - A reader of external data, and whether to keep each constant's bytes.
 */
export function decodeModel(
  file: ArrayBufferLike | ArrayBufferView,
  options?: DecodeOptions,
): Model;
export function decodeModel(
  file: ArrayBufferLike | ArrayBufferView,
  options: DecodeOptions = {},
): Model {
  const bytes = bytesOf(file);
  if (bytes.length > limits.modelBytes) throw new ModelError("an ONNX file cannot exceed 2 GiB");
  const message = Message.of(bytes);
  const graph = message.message(fields.model.graph);
  if (!graph) throw new ModelError("not an ONNX model: it holds no graph");
  const context = { ...options, depth: 0 };
  const opsets = decodeOpsets(message, fields.model.opsets);
  // They follow the graph, so a file cut just there would otherwise pass for whole.
  if (!message.has(fields.model.opsets) && message.integer(fields.model.version) >= 3) {
    throw new ModelError("the model names no operator set; it may be cut short");
  }
  return {
    graph: decodeGraph(graph, context),
    opsets: message.has(fields.model.opsets) ? opsets : { "": 1 },
    functions: message.messages(fields.model.functions, (local) => decodeFunction(local, context)),
  };
}

function bytesOf(file: ArrayBufferLike | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(file))
    return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (Array.isArray(file) || file?.byteLength !== undefined) return new Uint8Array(file);
  throw new ModelError(
    "decodeModel takes a file's bytes; read a path with readFile, and a Blob or a response with arrayBuffer()",
  );
}

const shortDomain = (domain: string): string => (domain === "ai.onnx" ? "" : domain);

const qualified = (domain: string, name: string): string =>
  shortDomain(domain) ? `${domain}.${name}` : name;

const decodeOpsets = (message: Message, field: number): Record<string, number> =>
  Object.fromEntries(
    message.messages(field, (opset) => [
      shortDomain(opset.string(fields.opset.domain)),
      opset.integer(fields.opset.version),
    ]),
  );

function decodeGraph(message: Message, context: Context): Graph {
  if (context.depth > limits.nesting) {
    throw new ModelError(`subgraphs nest deeper than ${limits.nesting}, the limit`);
  }
  const { graph } = fields;
  const outputs = message.messages(graph.outputs, decodeDeclaration);
  return {
    inputs: message.messages(graph.inputs, decodeDeclaration),
    nodes: message.messages(graph.nodes, (node) => decodeNode(node, context)),
    outputs: outputs.map((output) => output.name),
    constants: new Map([
      ...message.messages(graph.initializers, (data) => decodeTensor(data, context)),
      ...message.messages(graph.sparse, decodeSparseTensor),
    ]),
    declared: [
      ...message.messages(graph.declared, decodeDeclaration),
      ...outputs.filter((output) => output.dtype),
    ],
  };
}

function decodeFunction(message: Message, context: Context): LocalFunction {
  const local = fields.function;
  return {
    operator: qualified(message.string(local.domain), message.string(local.name)),
    overload: message.string(local.overload),
    body: {
      inputs: message.strings(local.inputs).map((name) => ({ name })),
      nodes: message.messages(local.nodes, (node) => decodeNode(node, context)),
      outputs: message.strings(local.outputs),
      declared: message.messages(local.declared, decodeDeclaration),
    },
    defaults: decodeAttributes(message, local.defaults, "", context),
    opsets: decodeOpsets(message, local.opsets),
  };
}

function decodeNode(message: Message, context: Context): GraphNode {
  const { node } = fields;
  const outputs = message.strings(node.outputs);
  return {
    operator: qualified(message.string(node.domain), message.string(node.operator)),
    name: message.string(node.name),
    inputs: message.strings(node.inputs),
    outputs,
    attributes: decodeAttributes(message, node.attributes, outputs[0] ?? "", context),
    overload: message.string(node.overload),
  };
}

function decodeAttributes(
  message: Message,
  field: number,
  owner: string,
  context: Context,
): Attributes | undefined {
  if (!message.has(field)) return undefined;
  return Object.fromEntries(
    message.messages(field, (attribute) => [
      attribute.string(fields.attribute.name),
      decodeAttribute(attribute, owner, context),
    ]),
  );
}

function decodeAttribute(message: Message, owner: string, context: Context): Attribute | undefined {
  const { attribute } = fields;
  const reference = message.string(attribute.reference);
  if (reference) return { reference };
  const tensor = message.message(attribute.tensor);
  if (tensor) return { tensor: decodeTensor(tensor, context, owner)[1] };
  const sparse = message.message(attribute.sparse);
  if (sparse) return { tensor: decodeSparseTensor(sparse)[1] };
  const graph = message.message(attribute.graph);
  if (graph) return { graph: decodeGraph(graph, { ...context, depth: context.depth + 1 }) };
  if (message.has(attribute.typeValue)) {
    return { type: decodeType(message.message(attribute.typeValue)) };
  }
  return decodePlainAttribute(message);
}
