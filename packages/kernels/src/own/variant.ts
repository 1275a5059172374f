import type { Triple } from "@kernelpick/gpu-backend";
import { and, evaluateExpression, satisfies, substitute } from "@kernelpick/predicates";
import type { Variant } from "../family.js";
import type { Configuration, Launch, LaunchArgument, Size } from "../kernel.js";
import type { KernelDefinition } from "./definition.js";
import { constraintsOnParameters } from "./validate.js";

/** The one variant of a user's own kernel. It is named after its language. */
export function ownVariant(definition: KernelDefinition): Variant {
  const { language, parameters, constraints = [], deterministic } = definition;
  const fixed = constraintsOnParameters(definition);
  const open = constraints.filter((constraint) => !fixed.includes(constraint));
  return {
    name: language,
    language,
    deterministic,
    tuned: Object.keys(parameters),
    space: (problem, device) => ({ parameters, constraints, constants: { ...problem, device } }),
    predicate: (chosen) => and(...open.map((text) => satisfies(substitute(text, chosen)))),
    emit: (chosen) => ({
      source: optionsLine(definition) + sourceOf(definition, chosen),
      launches: [launchOf(definition, chosen)],
    }),
  };
}

/** The CUDA compiler reads its options from the source, so that they are part of its hash. */
function optionsLine({ includes = [], compilerOptions = [] }: KernelDefinition): string {
  const options = [...compilerOptions, ...includes.map((folder) => `-I${folder}`)];
  return options.length > 0 ? `// NVRTC: ${JSON.stringify(options)}\n#line 1\n` : "";
}

function sourceOf({ source, language }: KernelDefinition, chosen: Configuration): string {
  if (typeof source === "function") return source(chosen);
  const values = Object.entries(chosen);
  if (language === "cuda") {
    const macros = values.map(([name, value]) => `#define ${name} ${value}\n`);
    return `${macros.join("")}#line 1\n${source}`;
  }
  // Directives must come first in WGSL, but declarations may come last. Line numbers then hold too.
  const declarations = values.map(
    ([name, value]) => `${typeof value === "string" ? "alias" : "const"} ${name} = ${value};\n`,
  );
  return `${source}\n${declarations.join("")}`;
}

function launchOf(definition: KernelDefinition, chosen: Configuration): Launch {
  const { name, entry = name, buffers, scalars = {}, launch } = definition;
  const sized = (size: Size): Size => (typeof size === "number" ? size : substitute(size, chosen));
  const threads = (size: Size): number => Number(evaluateExpression(String(size), chosen));
  const scalarArguments = Object.entries(scalars).map(([field, scalar]): LaunchArgument => {
    const { type, value } = typeof scalar === "string" ? { type: scalar, value: field } : scalar;
    return { scalar: type, value: sized(value) };
  });
  return {
    entry,
    arguments: [...Object.keys(buffers).map((buffer) => ({ buffer })), ...scalarArguments],
    grid: launch && threeOf(launch.grid, sized),
    block: launch?.block && threeOf(launch.block, threads),
    sharedBytes: launch?.sharedBytes && sized(launch.sharedBytes),
  };
}

function threeOf<Result>(
  [x = 1, y = 1, z = 1]: readonly Size[],
  each: (size: Size) => Result,
): Triple<Result> {
  return [each(x), each(y), each(z)];
}
