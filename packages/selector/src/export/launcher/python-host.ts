import type { Lines } from "../dialect.js";
import { fill, indent, paragraphs } from "../text.js";
import { cudaTargetOf } from "./cuda-target.js";
import { type Host, type Launcher, linesOf, type Operation } from "./host.js";
import { launcherModules } from "./python.embedded.js";

const level = "    ";

const opening = `
"""
Runs the selected kernels on CUDA 12 or later, and is safe under graph capture.

A call returns False, having done nothing, for a problem that is not covered. Buffers are
addresses or tensors, aligned to 256 bytes. The workspace is a tensor or (address, bytes), for
one stream's calls: zero it once, and lend it to nothing else.
A kernel is compiled when it is first needed, or by warm_up(), and is kept on disk. One that
cannot be built warns once, and its calls are not covered.
"""

def __init__(self, nvrtc=None):
    """For the current CUDA context, or else the first card. \`nvrtc\` is that library's file."""
    super().__init__(CATALOG, nvrtc)`;

/** Launches through CUDA's driver API, by ctypes. */
export const pythonHost: Host = {
  language: "cuda",
  step: (name, operands) => `run.${name}(${operands.join(", ")})`,
  // JSON's escapes mean the same in Python.
  text: (value) => JSON.stringify(value),
  live: (path) => (path.join() === "computeUnits" ? "run.units" : undefined),
  file(launcher: Launcher): Lines {
    const { sources, operations } = launcher;
    return paragraphs(
      [
        ...joinModules(launcherModules),
        ["_SOURCES = [", ...indent(sources.flatMap(sourceText), level), "]"],
        ...catalogText(launcher, "_SOURCES.__getitem__"),
        [
          "class Launcher(BaseLauncher):",
          ...indent(paragraphs([linesOf(opening), ...operations.map(methodsText)]), level),
        ],
        ['__all__ += ["Launcher"]'],
      ],
      2,
    );
  },
};

/** Modules as parts of one file: their imports of the standard library, and then each one's body. */
function joinModules(modules: readonly string[]): Lines[] {
  const isImport = (line: string): boolean => /^(import|from) /.test(line);
  const files = modules.map((module) => module.trimEnd().split(/\r?\n/));
  const imports = files.flat().filter((line) => /^(import|from) [a-z]/.test(line));
  const bodies = files.map((lines) => {
    const body = lines.slice(lines.findLastIndex(isImport) + 1);
    return body.slice(body.findIndex(Boolean));
  });
  return [[...new Set(imports)].sort(), ...bodies];
}

function sourceText(source: string): Lines {
  return [
    "(",
    ...indent(
      source.split("\n").map((line) => JSON.stringify(`${line}\n`)),
      level,
    ),
    "),",
  ];
}

/** The plans, and `CATALOG`, which ties them to the selector. `source` names a function. */
export function catalogText({ device, operations, usable }: Launcher, source: string): Lines[] {
  const { capability, target } = cudaTargetOf(device);
  const flags = fill(usable.map((flag) => String(Number(flag))));
  return [
    ["_LAUNCHABLE = [", ...indent(flags, level), "]"],
    ...operations.flatMap(({ name, plans }) =>
      plans.map((body, plan) => [
        `def _${name}_plan_${plan}(run, problem):`,
        ...indent(body, level),
      ]),
    ),
    [
      "_OPERATIONS = {",
      ...indent(operations.flatMap(operationText), level),
      "}",
      `CATALOG = Catalog(${capability}, "${target}", KERNELS, _OPERATIONS, ${source})`,
    ],
  ];
}

function operationText({ name, operands, kernels }: Operation): Lines {
  const recipes = kernels.map(
    ({ position, source, plan, deterministic }) =>
      `${position}: Recipe(${source}, _${name}_plan_${plan}, ${deterministic ? "True" : "False"})`,
  );
  const parts = [
    `[${operands.map(pythonHost.text).join(", ")}],`,
    `lambda problem: select_${name}(problem, TUNED_TARGET, _LAUNCHABLE),`,
    "{",
    ...indent(fill(recipes, 88), level),
    "},",
  ];
  return [`"${name}": Operation(`, ...indent(parts, level), "),"];
}

function methodsText({ name, buffers }: Operation): Lines {
  return linesOf(`
def ${name}(self, problem, ${buffers.map((buffer) => `${buffer}=None`).join(", ")}, workspace=None, stream=0):
    return self._run("${name}", problem, [${buffers.join(", ")}], workspace, stream)

def ${name}_workspace_bytes(self, problem):
    return self._workspace_bytes("${name}", problem)`);
}
