import type { Size } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { pairFunctions } from "../../../toolkit/wgsl/arrays.js";
import {
  type Binding,
  fieldsNamed,
  type ShaderInterface,
  type ShaderPart,
  shaderInterface,
} from "../../../toolkit/wgsl/bindings.js";
import { builtins, groupIndex } from "../../../toolkit/wgsl/grid.js";
import { resultWriter } from "./result.js";
import type { Signature } from "./signature.js";

/** A GEMM shader but for its entry points, which all take the same arguments. */
export interface Shader extends ShaderInterface {
  readonly bindings: readonly Binding[];
}

/** As in BLAS, the factors are not read when alpha is 0. */
export const depth = "(k if alpha else 0)";

const offsetSizes = fieldsNamed("offsetA offsetB offsetC");
const problemSizes = {
  ...fieldsNamed("m n k batch lda ldb ldc strideA strideB strideC"),
  k: depth,
};

/** `sizes` are further fields of the `problem` uniform. */
export function assembleShader(
  signature: Signature,
  variantPieces: readonly ShaderPart[],
  { sizes = {}, subgroups = false }: { sizes?: Record<string, Size>; subgroups?: boolean } = {},
): Shader {
  const pieces = [...variantPieces, resultWriter(signature)];
  const bindings = pieces.flatMap((piece) => piece.bindings);
  const uniforms = {
    u32: { ...problemSizes, ...(signature.offsets && offsetSizes), ...sizes },
    f32: fieldsNamed("alpha beta"),
  };
  const head = shaderInterface(bindings, uniforms, { f16: signature.shaderF16, subgroups });
  const declarations = code`
    ${head.declarations}

    // Which product of the batch this thread works on.
    var<private> matrix: u32;

    ${groupIndex}

    ${pairFunctions(signature)}

    ${pieces.map(({ source }) => source).join("\n\n")}`;
  return { declarations, bindings, launch: head.launch };
}

/** An entry point with a thread for every four rows of each column of C, and its number of groups. */
export function quadEntry(
  name: string,
  threads: number,
  body: string,
): { source: string; groups: string } {
  const source = code`
    @compute @workgroup_size(${threads})
    fn ${name}(
      ${builtins}
    ) {
      let quads = (problem.m + 3) / 4;
      let quad = groupIndex(group, groups) * ${threads} + thread;
      let row = quad % quads * 4;
      let column = quad / quads % problem.n;
      matrix = quad / quads / problem.n;
      if (matrix >= problem.batch) { return; }

      var sums = vec4f();
      ${body}
      finish(row, column, sums);
    }`;
  return { source, groups: `ceil(ceil(m / 4) * n * batch / ${threads})` };
}
