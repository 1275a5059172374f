/** What the CUDA kernels are given. */

import { type Predicate, satisfies } from "@kernelpick/predicates";
import { code } from "../../../source-text.js";
import {
  buffer,
  type Parameter,
  type ParameterLines,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { tensorMapParameter } from "../../../toolkit/cuda/tma.js";
import { extentFields, type Tensor } from "../operands.js";
import {
  maskPlacement,
  placementKinds,
  type Signature,
  scoreFactors,
  visibility,
} from "../signature.js";

export const maskElements = {
  f32: "float",
  f16: "Input",
  bf16: "Input",
  u8: "unsigned char",
  i32: "int",
};

export function tensorParameter(name: Tensor): Parameter {
  return buffer(name === "o" ? "Output*" : "const Input*", name);
}

/** The operands that a problem has only with some options. */
export function optionalParameters({ mask, maskType, lengths }: Signature): Parameter[] {
  return [
    ...(mask === "none" ? [] : [buffer(`const ${maskElements[maskType]}*`, "mask")]),
    ...(lengths ? [buffer("const int*", "lengths")] : []),
  ];
}

/** A tensor's address, and where its rows lie from there. */
export function placedTensor(name: Tensor): Parameter[] {
  return [
    tensorParameter(name),
    ...placementKinds.map((kind) => scalar("long long", `${name}${kind}`)),
  ];
}

/** A tensor's offset is a coordinate along its rows, so that a row's end is still the map's edge. */
export function mapOf(name: Tensor, lines: number): Parameter {
  const { width, token, head } = extentFields[name];
  return tensorMapParameter(name, {
    tensorMap: name,
    elementBytes: 2,
    extents: [`${name}Offset + ${width}`, token, head, "batch"],
    strideBytes: ["Token", "Head", "Batch"].map((axis) => `2 * ${name}${axis}Stride`),
    box: [64, lines, 1, 1],
    swizzleBytes: 128,
  });
}

/** A tensor map cannot be empty, and its coordinates have 32 bits. */
export const isMappable: Predicate = satisfies(
  `keys > 0 and max(qOffset, kOffset, vOffset) < ${2 ** 30}`,
);

/** What the matrix kernels all take, besides q, k and v and the way that they share out the work. */
export function commonParameters(signature: Signature): ParameterLines {
  const ofMask = signature.mask === "none" ? [] : maskPlacement;
  const lines = [
    placedTensor("o"),
    [...optionalParameters(signature), ...ofMask.map((name) => scalar("long long", name))],
    ["group", "queries", "keys"].map((name) => scalar("int", name)),
    Object.entries(visibility).map(([name, value]) => scalar("int", name, value)),
    Object.entries(scoreFactors(signature)).map(([name, value]) => scalar("float", name, value)),
  ];
  return lines.filter((line) => line.length > 0);
}

/** A struct with a member for each of some parameters, and the braces that make one from them. */
export function gathered(
  name: string,
  lines: ParameterLines,
): { definition: string; value: string } {
  const names = lines.map((line) => line.map(({ declaration }) => declaration.split(" ").at(-1)));
  return {
    definition: code`
      struct ${name} {
        ${lines.flat().map(({ declaration }) => `${declaration};`)}
      };`,
    value: `{${names.map((line) => line.join(", ")).join(",\n    ")}}`,
  };
}
