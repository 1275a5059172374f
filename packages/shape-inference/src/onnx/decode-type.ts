import { dataTypeOf } from "../data-type.js";
import { ModelError } from "../errors.js";
import type { Declaration, DeclaredType } from "../graph.js";
import { limits } from "../limits.js";
import { fields } from "./fields.js";
import type { Message } from "./message.js";

/** Converters write -1, "?" or nothing for an extent that is open. */
function decodeDimension(message: Message): number | string | null {
  if (message.has(fields.dimension.value)) {
    const value = message.integer(fields.dimension.value);
    return Number.isSafeInteger(value) && value >= 0 ? value : null;
  }
  const name = message.string(fields.dimension.name);
  if (name.length > limits.symbolCharacters) {
    throw new ModelError(
      `a symbol's name is over the limit of ${limits.symbolCharacters} characters`,
    );
  }
  return ["", "?", "-1", "None"].includes(name) ? null : name;
}

function decodeTensorType(type: Message | undefined): DeclaredType {
  const tensor = type?.message(fields.type.tensor) ?? type?.message(fields.type.sparse);
  const dtype = dataTypeOf(tensor?.integer(fields.tensorType.dataType) ?? 0);
  const shape = tensor
    ?.message(fields.tensorType.shape)
    ?.messages(fields.shape.dimensions, decodeDimension);
  if (shape && shape.length > limits.rank) {
    throw new ModelError(`a tensor has rank ${shape.length}, over the limit of ${limits.rank}`);
  }
  return { dtype, shape };
}

const contents = (type: Message | undefined, container: number): Message | undefined =>
  type?.message(container)?.message(fields.container.element);

/** An optional is described by what it holds. A map, which only ai.onnx.ml uses, is unknown. */
export function decodeType(message: Message | undefined): DeclaredType {
  const type = contents(message, fields.type.optional) ?? message;
  if (!type?.has(fields.type.sequence)) return decodeTensorType(type);
  return { ...decodeTensorType(contents(type, fields.type.sequence)), sequence: true };
}

export const decodeDeclaration = (message: Message): Declaration => ({
  name: message.string(fields.valueInfo.name),
  ...decodeType(message.message(fields.valueInfo.type)),
});
