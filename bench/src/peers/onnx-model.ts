import { importPeer } from "./installed.js";

/** An input of a node. One with `data` is stored in the model, as weights are. */
export interface NodeInput {
  readonly type: "float32" | "uint8" | "int32";
  readonly dims: number[];
  readonly data?: ArrayBufferView;
  /** What is fed to an input that is no operand, where the result depends on it. */
  readonly table?: ArrayBufferView;
}

/** One operator in f32, whose inputs and output are named as our operands are. */
export interface OnnxNode {
  readonly operator: string;
  readonly domain?: string;
  readonly attributes?: Readonly<Record<string, number>>;
  /** In the operator's order. */
  readonly inputs: Readonly<Record<string, NodeInput>>;
  readonly output: string;
  /** Further outputs, each a cache that the operator extends, with the operand that it stands for. */
  readonly caches?: Readonly<Record<string, string>>;
}

interface Protobuf {
  create(schema: object, fields: object): object;
  toBinary(schema: object, message: object): Uint8Array;
}

export const onnxPackages: string[] = ["@bufbuild/protobuf", "onnx-buf"];

/** From onnx.proto. */
const elementTypes = { float32: 1, uint8: 2, int32: 6 };
const integerAttribute = 2;

function declare(name: string, type: NodeInput["type"], dims?: number[]): object {
  const dim = dims?.map((size) => ({ value: { case: "dimValue", value: BigInt(size) } }));
  const tensor = { elemType: elementTypes[type], shape: dim && { dim } };
  return { name, type: { value: { case: "tensorType", value: tensor } } };
}

function store(name: string, { type, dims }: NodeInput, data: ArrayBufferView): object {
  const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return { name, dataType: elementTypes[type], dims: dims.map(BigInt), rawData };
}

export async function singleNodeModel(node: OnnxNode): Promise<Uint8Array> {
  const { create, toBinary } = await importPeer<Protobuf>("@bufbuild/protobuf");
  const { ModelProtoSchema } = await importPeer<{ ModelProtoSchema: object }>("onnx-buf");
  const { operator, domain = "", attributes = {}, inputs, output, caches = {} } = node;
  const outputs = [output, ...Object.keys(caches)];
  const tensors = Object.entries(inputs);
  const attribute = Object.entries(attributes).map(([name, value]) => ({
    name,
    type: integerAttribute,
    i: BigInt(value),
  }));
  const model = create(ModelProtoSchema, {
    irVersion: 9n,
    opsetImport: [
      { domain: "", version: 17n },
      { domain: "com.microsoft", version: 1n },
    ],
    graph: {
      name: operator,
      node: [{ opType: operator, domain, attribute, input: Object.keys(inputs), output: outputs }],
      input: tensors.flatMap(([name, { type, dims, data }]) =>
        data ? [] : declare(name, type, dims),
      ),
      initializer: tensors.flatMap(([name, input]) =>
        input.data ? store(name, input, input.data) : [],
      ),
      output: outputs.map((name) => declare(name, "float32")),
    },
  });
  return toBinary(ModelProtoSchema, model);
}
