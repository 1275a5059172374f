import { create, toBinary } from "@bufbuild/protobuf";
import { AttributeProto_AttributeType, ModelProtoSchema, TensorProto_DataType } from "onnx-buf";

const elementTypes = { float32: TensorProto_DataType.FLOAT, uint8: TensorProto_DataType.UINT8 };

/**
 * A model of one operator, whose f32 output is `c`. `inputs` maps each name, in order, to its `type`
 * and `dims`; one with `data` is stored in the model, as weights are.
 */
export function singleNodeModel({ operator, domain = "", attributes = {}, inputs }) {
  const tensors = Object.entries(inputs).map(([name, tensor]) => ({ name, ...tensor }));
  const declare = ({ name, type, dims }) => {
    const shape = dims && {
      dim: dims.map((size) => ({ value: { case: "dimValue", value: BigInt(size) } })),
    };
    return {
      name,
      type: { value: { case: "tensorType", value: { elemType: elementTypes[type], shape } } },
    };
  };
  const store = ({ name, type, dims, data }) => ({
    name,
    dataType: elementTypes[type],
    dims: dims.map(BigInt),
    rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
  });
  const attribute = Object.entries(attributes).map(([name, value]) => ({
    name,
    type: AttributeProto_AttributeType.INT,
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
      node: [{ opType: operator, domain, attribute, input: Object.keys(inputs), output: ["c"] }],
      input: tensors.filter(({ data }) => !data).map(declare),
      initializer: tensors.filter(({ data }) => data).map(store),
      output: [declare({ name: "c", type: "float32" })],
    },
  });
  return toBinary(ModelProtoSchema, model);
}
