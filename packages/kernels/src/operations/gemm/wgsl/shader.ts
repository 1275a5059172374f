import type { Size } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { pairFunctions } from "../../../toolkit/wgsl/arrays.js";
import {
  type Binding,
  type ShaderInterface,
  type ShaderPart,
  shaderInterface,
} from "../../../toolkit/wgsl/bindings.js";
import { builtins, groupIndex } from "../../../toolkit/wgsl/grid.js";
import type { Product } from "./product.js";

/** A GEMM shader but for its entry points, which all take the same arguments. */
export interface Shader extends ShaderInterface {
  readonly bindings: readonly Binding[];
}

/** `sizes` are further fields of the `problem` uniform. */
export function assembleShader(
  { encoding, uniforms, writer }: Product,
  variantPieces: readonly ShaderPart[],
  { sizes = {}, subgroups = false }: { sizes?: Record<string, Size>; subgroups?: boolean } = {},
): Shader {
  const pieces = [...variantPieces, writer];
  const bindings = pieces.flatMap((piece) => piece.bindings);
  const u32 = { ...uniforms.u32, ...sizes };
  const head = shaderInterface(
    bindings,
    { ...uniforms, u32 },
    { f16: encoding.shaderF16, subgroups },
  );
  const declarations = code`
    ${head.declarations}

    // Which product of the batch this thread works on.
    var<private> matrix: u32;

    ${groupIndex}

    ${pairFunctions(encoding)}

    ${pieces.map(({ source }) => source).join("\n\n")}`;
  return { declarations, bindings, launch: head.launch };
}

/** An entry point with a thread for every four rows of each column of C, and its number of groups. */
export function quadEntry(
  name: string,
  threads: number,
  body: string,
  batch: Size = "batch",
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
  return { source, groups: `ceil(ceil(m / 4) * n * ${batch} / ${threads})` };
}
