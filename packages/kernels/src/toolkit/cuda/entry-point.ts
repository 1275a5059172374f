import type { ScalarType } from "@kernelpick/gpu-backend";
import type { LaunchArgument, Size } from "../../kernel.js";
import { code } from "../../source-text.js";

/** A kernel's parameter with what is passed for it, so that the two cannot drift apart. */
export interface Parameter {
  readonly declaration: string;
  readonly argument: LaunchArgument;
}

/** Parameters that belong together share a line of the declaration. */
export type ParameterLines = readonly (readonly Parameter[])[];

const scalarTypes = {
  int: "i32",
  "long long": "i64",
  float: "f32",
  double: "f64",
} as const satisfies Record<string, ScalarType>;

/** The type of sizes and positions. Offsets into memory always have 64 bits. */
export type IndexType = "int" | "long long";

export function scalar(
  type: keyof typeof scalarTypes,
  name: string,
  value: Size = name,
): Parameter {
  return { declaration: `${type} ${name}`, argument: { scalar: scalarTypes[type], value } };
}

/** A number that depends on whether the launcher fits the tensor maps' boxes to the problem. */
export function boxScalar(name: string, sizes: { whole: Size; fitted: Size }): Parameter {
  const argument = { scalar: "i32", value: sizes.whole, withBoxLines: sizes.fitted } as const;
  return { declaration: `int ${name}`, argument };
}

export function buffer(type: string, name: string, source: string = name): Parameter {
  return { declaration: `${type} ${name}`, argument: { buffer: source } };
}

export function argumentsOf(lines: ParameterLines): LaunchArgument[] {
  return lines.flat().map(({ argument }) => argument);
}

export function entryPoint(
  name: string,
  bounds: string,
  lines: ParameterLines,
  body: string,
): string {
  const declarations = lines.map((line) => line.map(({ declaration }) => declaration).join(", "));
  return code`
    extern "C" __global__ void __launch_bounds__(${bounds}) ${name}(
        ${declarations.join(",\n")}) {
      ${body}
    }`;
}

/** Declares compile-time constants, a line for each record. */
export function constants(...lines: readonly Readonly<Record<string, number>>[]): string {
  const declare = (line: Readonly<Record<string, number>>): string =>
    Object.entries(line)
      .map(([name, value]) => `${name} = ${value}`)
      .join(", ");
  return lines.map((line) => `constexpr int ${declare(line)};`).join("\n");
}
