/** What a shader is given, declared together with the launch arguments that give it. */
import type { BufferArgument, Launch, LaunchArgument, Size } from "../../kernel.js";
import { code } from "../../source-text.js";
import { foldedGrid } from "./grid.js";

/** A storage variable, and the launch argument that fills it. */
export interface Binding {
  readonly name: string;
  readonly element: string;
  readonly writable?: boolean;
  readonly argument: BufferArgument;
}

/** A part of a shader: the variables that it binds, and its declarations. */
export interface ShaderPart {
  readonly bindings: readonly Binding[];
  readonly source: string;
}

/** The fields of the uniform `problem`, each with its value. */
export interface Uniforms {
  readonly u32?: Readonly<Record<string, Size>>;
  readonly i32?: Readonly<Record<string, Size>>;
  readonly f32?: Readonly<Record<string, Size>>;
}

/** Uniforms that hold the problem's fields, or the derived sizes, of the same names. */
export function fieldsNamed(names: string): Record<string, Size> {
  return Object.fromEntries(names.split(" ").map((name) => [name, name]));
}

/** The head of a shader. Every entry point takes the same arguments, and must use each binding. */
export interface ShaderInterface {
  readonly declarations: string;
  /** A launch of an entry point over a number of groups, which `groupIndex` counts. */
  launch(entry: string, groups: string): Launch;
}

export function shaderInterface(
  bindings: readonly Binding[],
  uniforms: Uniforms,
  enable: { readonly f16?: boolean; readonly subgroups?: boolean } = {},
): ShaderInterface {
  const fields = (["u32", "i32", "f32"] as const).flatMap((scalar) =>
    Object.entries(uniforms[scalar] ?? {}).map(([name, value]) => ({ name, scalar, value })),
  );
  const launchArguments: LaunchArgument[] = [
    ...bindings.map(({ argument }) => argument),
    ...fields.map(({ scalar, value }) => ({ scalar, value })),
  ];
  return {
    declarations: code`
      ${enable.f16 && "enable f16;"}
      ${enable.subgroups && "enable subgroups;"}

      struct Problem {
        ${fields.map(({ name, scalar }) => `${name}: ${scalar},`)}
      }

      ${bindings.map(declare)}
      @group(0) @binding(${bindings.length}) var<uniform> problem: Problem;`,
    launch: (entry, groups) => ({ entry, arguments: launchArguments, grid: foldedGrid(groups) }),
  };
}

function declare({ name, element, writable }: Binding, binding: number): string {
  const space = writable ? "storage, read_write" : "storage";
  return `@group(0) @binding(${binding}) var<${space}> ${name}: array<${element}>;`;
}
