import type { Launch, LaunchArgument, Size } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { type Binding, type Piece, pairFunctions } from "./arrays.js";
import { resultWriter } from "./result.js";
import type { Signature } from "./signature.js";

/** A GEMM shader but for its entry points, which all take the same arguments. */
export interface Shader {
  readonly declarations: string;
  readonly bindings: readonly Binding[];
  /** A launch of an entry point over a number of groups, which `groupIndex` counts. */
  launch(entry: string, groups: string): Launch;
}

/** As in BLAS, the factors are not read when alpha is 0. */
export const depth = "(k if alpha else 0)";

const layoutFields = ["lda", "ldb", "ldc", "strideA", "strideB", "strideC"];
const offsetSizes = { offsetA: "offsetA", offsetB: "offsetB", offsetC: "offsetC" };
const problemSizes = {
  ...{ m: "m", n: "n", k: depth, batch: "batch" },
  ...Object.fromEntries(layoutFields.map((field) => [field, field])),
};

/** The built-in values that `groupIndex` and most entry points need. */
export const builtins = code`
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,`;

/** `sizes` are further fields of the `problem` uniform. */
export function assembleShader(
  signature: Signature,
  variantPieces: readonly Piece[],
  { sizes = {}, subgroups = false }: { sizes?: Record<string, Size>; subgroups?: boolean } = {},
): Shader {
  const pieces = [...variantPieces, resultWriter(signature)];
  const bindings = pieces.flatMap((piece) => piece.bindings);
  const integers = Object.entries({
    ...problemSizes,
    ...(signature.offsets && offsetSizes),
    ...sizes,
  });
  const launchArguments: LaunchArgument[] = [
    ...bindings.map(({ argument }) => argument),
    ...integers.map(([, value]) => ({ scalar: "u32" as const, value })),
    { scalar: "f32", value: "alpha" },
    { scalar: "f32", value: "beta" },
  ];
  const declarations = code`
    ${signature.shaderF16 && "enable f16;"}
    ${subgroups && "enable subgroups;"}

    struct Problem {
      ${integers.map(([name]) => `${name}: u32,`)}
      alpha: f32,
      beta: f32,
    }

    ${bindings.map(declare)}
    @group(0) @binding(${bindings.length}) var<uniform> problem: Problem;

    // Which product of the batch this thread works on.
    var<private> matrix: u32;

    // An axis of the grid is too short for a large problem, so groups are counted row by row.
    fn groupIndex(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }

    ${pairFunctions(signature)}

    ${pieces.map(({ source }) => source).join("\n\n")}`;
  return {
    declarations,
    bindings,
    launch(entry: string, groups: string): Launch {
      const rows = `ceil(${groups} / device.limits.groupsX)`;
      return {
        entry,
        arguments: launchArguments,
        grid: [`ceil(${groups} / max(1, ${rows}))`, rows, 1],
      };
    },
  };
}

function declare({ name, element, writable }: Binding, binding: number): string {
  const space = writable ? "storage, read_write" : "storage";
  return `@group(0) @binding(${binding}) var<${space}> ${name}: array<${element}>;`;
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
