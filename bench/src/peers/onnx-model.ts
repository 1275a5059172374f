import { importPeer } from "./installed.js";

/** An input of a node. One with `data` is stored in the model, as weights are. */
export interface NodeInput {
  readonly type: "float32" | "uint8" | "int8" | "int32";
  readonly dims: number[];
  readonly data?: ArrayBufferView;
  /** What is fed to an input that is no operand, where the result depends on it. */
  readonly table?: ArrayBufferView;
  /** The operand holds this matrix of bytes transposed. */
  readonly isTransposed?: boolean;
}

/** One operator, whose inputs and output are named as our operands are. */
export interface OnnxNode {
  readonly operator: string;
  readonly domain?: string;
  readonly attributes?: Readonly<Record<string, number | readonly number[]>>;
  /** In the operator's order. */
  readonly inputs: Readonly<Record<string, NodeInput>>;
  readonly output: string;
  /** float32 by default. */
  readonly outputType?: NodeInput["type"];
  /** Further outputs, each a cache that the operator extends, with the operand that it stands for. */
  readonly caches?: Readonly<Record<string, string>>;
  /**
   * The first input and the output are images with their channels last. A transpose stands on each
   * side of the operator, and a runtime that prefers this layout cancels both.
   */
  readonly channelsLast?: boolean;
}

interface Protobuf {
  create(schema: object, fields: object): object;
  toBinary(schema: object, message: object): Uint8Array;
}

export const onnxPackages: string[] = ["@bufbuild/protobuf", "onnx-buf"];

/** From onnx.proto. */
const elementTypes = { float32: 1, uint8: 2, int8: 3, int32: 6 };
const attributeTypes = { integer: 2, integers: 7 };

function declare(name: string, type: NodeInput["type"], dims?: number[]): object {
  const dim = dims?.map((size) => ({ value: { case: "dimValue", value: BigInt(size) } }));
  const tensor = { elemType: elementTypes[type], shape: dim && { dim } };
  return { name, type: { value: { case: "tensorType", value: tensor } } };
}

function store(name: string, { type, dims }: NodeInput, data: ArrayBufferView): object {
  const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return { name, dataType: elementTypes[type], dims: dims.map(BigInt), rawData };
}

function attributesOf(attributes: OnnxNode["attributes"] = {}): object[] {
  return Object.entries(attributes).map(([name, value]) =>
    typeof value === "number"
      ? { name, type: attributeTypes.integer, i: BigInt(value) }
      : { name, type: attributeTypes.integers, ints: value.map(BigInt) },
  );
}

function nodesOf(node: OnnxNode, outputs: readonly string[]): object[] {
  const { operator: opType, domain = "", attributes, inputs, output } = node;
  const own = { opType, domain, attribute: attributesOf(attributes) };
  const [first, ...rest] = Object.keys(inputs);
  if (!node.channelsLast) return [{ ...own, input: [first, ...rest], output: outputs }];
  const transpose = { opType: "Transpose" };
  return [
    {
      ...transpose,
      attribute: attributesOf({ perm: [0, 3, 1, 2] }),
      input: [first],
      output: ["before"],
    },
    { ...own, input: ["before", ...rest], output: ["after"] },
    {
      ...transpose,
      attribute: attributesOf({ perm: [0, 2, 3, 1] }),
      input: ["after"],
      output: [output],
    },
  ];
}

export async function singleNodeModel(node: OnnxNode): Promise<Uint8Array> {
  const { create, toBinary } = await importPeer<Protobuf>("@bufbuild/protobuf");
  const { ModelProtoSchema } = await importPeer<{ ModelProtoSchema: object }>("onnx-buf");
  const { operator, inputs, output, caches = {} } = node;
  const outputs = [output, ...Object.keys(caches)];
  const tensors = Object.entries(inputs);
  const model = create(ModelProtoSchema, {
    irVersion: 9n,
    opsetImport: [
      { domain: "", version: 17n },
      { domain: "com.microsoft", version: 1n },
    ],
    graph: {
      name: operator,
      node: nodesOf(node, outputs),
      input: tensors.flatMap(([name, { type, dims, data }]) =>
        data ? [] : declare(name, type, dims),
      ),
      initializer: tensors.flatMap(([name, input]) =>
        input.data ? store(name, input, input.data) : [],
      ),
      output: outputs.map((name) => declare(name, node.outputType ?? "float32")),
    },
  });
  return toBinary(ModelProtoSchema, model);
}
